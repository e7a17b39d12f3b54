/* SPDX-License-Identifier: Apache-2.0 */

/* What a thief finds in the flash: the ticket and the seed that are in use, and no others. */

#include "life.h"

#include "store/log_block.h"

#define PIECE 8

static const struct geometry large_sectors = {"ECC, 8 KB", {{KB(8), 2}}, 32,    0xff,
					      1,           true,         false, 3};
static const struct geometry *const all[] = {
	&stm32l0, &stm32f0, &stm32l4, &stm32u5, &large_sectors, &nrf52, &nrf52_8k, &rram, NULL,
};
static const unsigned int secrets[] = {NTRU_KEPT_RESUMPTION, NTRU_KEPT_SEED};

static bool holds_a_piece(unsigned int id, uint32_t version)
{
	uint8_t value[NTRU_LOG_SECRET_MAX];
	const size_t len = value_of(id, version, value);
	bool is_found = false;

	for (size_t at = 0; at + PIECE <= len; at += PIECE) {
		is_found |= chip_holds(&chip, value + at, PIECE);
	}
	return is_found;
}

static void replace(unsigned int id)
{
	assert_int_equal(save(id), 0);

	const uint32_t newest = life.saved[id];

	assert_true(holds_a_piece(id, newest));
	for (uint32_t version = newest > 3 ? newest - 3 : 1; version < newest; version++) {
		if (holds_a_piece(id, version)) {
			fail_msg("%s: version %u of %u", chip.geometry->name, version, id);
		}
	}
}

/* Waiting readings keep their blocks from being erased. */
TEST(a_replaced_secret_is_gone_at_once_on_any_flash)
{
	for (size_t i = 0; all[i] != NULL; i++) {
		begin(all[i]);
		life.reading_size = 64;
		while (life.log.generation < life.log.blocks + 2U) {
			assert_int_equal(boot(), 0);
			replace(NTRU_KEPT_SEED);
			assert_int_equal(push(), 0);
			replace(NTRU_KEPT_RESUMPTION);
			check_values();
		}
	}
}

/* Returns whether the power failed in it. */
static bool cut_and_go_on(unsigned int id, uint32_t step, enum tear tear)
{
	chip.cut_at = chip.steps + step;
	chip.tear = tear;
	chip.prng.state = step;
	(void)save(id);
	chip.cut_at = 0;

	const bool was_cut = chip.off;

	assert_int_equal(boot(), 0);
	check_values();
	replace(NTRU_KEPT_SEED);
	replace(NTRU_KEPT_RESUMPTION);
	return was_cut;
}

/* With `turns`, the cut save also starts a new block, and so copies the secrets. */
static uint32_t cut_each_step(const struct geometry *geometry, unsigned int id, bool turns)
{
	static struct chip chip_before;
	static struct life life_before;
	uint32_t cuts = 0;

	begin(geometry);
	replace(NTRU_KEPT_RESUMPTION);
	assert_int_equal(push(), 0);
	tidy_all();
	life.log.is_closed = turns;
	chip_copy(&chip_before, &chip);
	life_before = life;
	for (bool was_cut = true; was_cut; cuts++) {
		chip_copy(&chip, &chip_before);
		life = life_before;
		was_cut = cut_and_go_on(id, 1 + cuts / TEARS, (enum tear)(cuts % TEARS));
	}
	return cuts;
}

TEST(what_a_power_cut_leaves_goes_with_the_next_secret)
{
	for (size_t i = 0; all[i] != NULL; i++) {
		for (size_t k = 0; k < 3; k++) {
			assert_true(cut_each_step(all[i], secrets[k % 2], k == 2) > 3 * TEARS);
		}
	}
}

TEST(flash_that_could_not_destroy_a_secret_is_given_none)
{
	static const struct geometry bare = {"no vault", {{128, 128}}, 4, 0x00, 1, false, false, 0};
	uint8_t value[NTRU_LOG_SECRET_MAX];

	begin(&bare);
	for (size_t k = 0; k < 2; k++) {
		assert_int_equal(save(secrets[k]), -ENOTSUP);
		assert_int_equal(ntru_log_load(&life.log, secrets[k], value, sizeof(value)),
				 -ENOENT);
		assert_int_equal(ntru_log_save(&life.log, secrets[k], NULL, 0), 0);
		assert_false(holds_a_piece(secrets[k], 1) || holds_a_piece(secrets[k], 2));
	}
}

/* The old ticket gives the new one, so the node must shake hands. */
TEST(a_ticket_that_worn_flash_keeps_has_no_successor)
{
	const struct geometry *const both[] = {&stm32l0, &nrf52};
	uint8_t value[TICKET_SIZE];

	for (size_t i = 0; i < 2; i++) {
		uint32_t at = 0;

		begin(both[i]);
		replace(NTRU_KEPT_RESUMPTION);
		value_of(NTRU_KEPT_RESUMPTION, 1, value);
		while (memcmp(chip.cells + at, value, sizeof(value)) != 0) {
			at++;
		}
		chip.worn_from = at - ENTRY_HEAD - 1;
		chip.worn_to = at + TICKET_SIZE + 6;
		chip.ignores_writes = chip.ignores_erases = true;
		assert_int_equal(save(NTRU_KEPT_RESUMPTION), -EIO);
		assert_int_equal(boot(), 0);
		assert_int_equal(
			ntru_log_load(&life.log, NTRU_KEPT_RESUMPTION, value, sizeof(value)),
			-ENOENT);
		/* Round the vault, past the worn slot. */
		for (int count = 0; count < 20; count++) {
			assert_int_equal(save(NTRU_KEPT_RESUMPTION), 0);
			assert_int_equal(save(NTRU_KEPT_SEED), 0);
			check_values();
		}
	}
}

TEST(a_decayed_secret_is_not_given_out)
{
	uint8_t value[NTRU_LOG_SECRET_MAX];

	for (uint32_t at = 0; at < 1 + 32 + 4; at++) {
		begin(&stm32l0);
		chip_decay(&chip, chip.flash.size + life.log.unit + at, at % 8);
		assert_int_equal(ntru_log_load(&life.log, NTRU_KEPT_SEED, value, sizeof(value)),
				 -EBADMSG);
	}
}

/* So 526 slots bear a boot a minute for ten years, at 10,000 erases. */
TEST(each_secret_costs_one_erase_and_the_slots_wear_alike)
{
	const uint32_t slots = stm32l0_64k.slots;
	const uint32_t *erases = chip.erases + stm32l0_64k.sectors[0].count;

	for (uint32_t count = 1; count <= 2; count++) {
		begin(&stm32l0_64k);
		assert_true(count == 2 || ntru_log_save(&life.log, NTRU_KEPT_SEED, NULL, 0) == 0);
		for (uint32_t boots = 0; boots < 20 * slots; boots++) {
			assert_int_equal(boot(), 0);
			assert_true(count == 1 || save(NTRU_KEPT_SEED) == 0);
			assert_int_equal(save(NTRU_KEPT_RESUMPTION), 0);
		}
		for (uint32_t slot = 0; slot < slots; slot++) {
			assert_in_range(erases[slot], 1, 20 * count + 3);
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_replaced_secret_is_gone_at_once_on_any_flash),
		cmocka_unit_test(what_a_power_cut_leaves_goes_with_the_next_secret),
		cmocka_unit_test(flash_that_could_not_destroy_a_secret_is_given_none),
		cmocka_unit_test(a_ticket_that_worn_flash_keeps_has_no_successor),
		cmocka_unit_test(a_decayed_secret_is_not_given_out),
		cmocka_unit_test(each_secret_costs_one_erase_and_the_slots_wear_alike),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
