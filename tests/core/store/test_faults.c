/* SPDX-License-Identifier: Apache-2.0 */

/* The log on flash that is worn, decays or cannot be read, and on layouts that are unfit. */

#include "life.h"

#include "store/crc32.h"
#include "store/log_block.h"

static struct chip chip_before;
static struct life life_before;

static void keep(void)
{
	chip_copy(&chip_before, &chip);
	life_before = life;
}

static void go_back(void)
{
	chip_copy(&chip, &chip_before);
	life = life_before;
}

static struct ntru_queue_status status(void)
{
	struct ntru_queue_status found;

	assert_int_equal(ntru_queue_status(&life.queue, &found), 0);
	return found;
}

static void push_many(uint32_t count)
{
	while (count-- > 0) {
		assert_int_equal(push(), 0);
	}
}

static void wear_out(uint32_t from, uint32_t to, int way)
{
	chip.worn_from = from;
	chip.worn_to = to;
	chip.ignores_writes = (way & 1) != 0;
	chip.ignores_erases = (way & 2) != 0;
}

TEST(any_one_worn_block_is_skipped)
{
	static const struct geometry *const all[] = {&stm32l0, &rram, &stm32l4};

	for (size_t i = 0; i < 3 * 3 * 2; i++) {
		const bool is_online = i / 9 == 0;

		for (uint32_t at = 0; at == 0 || at < chip.flash.size; at += KB(4)) {
			begin(all[i % 3]);
			life.reading_size = 60;
			push_many(chip.flash.size / 60);
			while (is_online && take() == 0) {
			}
			wear_out(at + KB(i % 2 * 2), at + KB(4), (int)(i / 3 % 3) + 1);
			/* What a refused write leaves, or a mark that does not take, is like a cut.
			 */
			life.cuts = 100;
			for (uint32_t count = 0; count < chip.flash.size / 25; count++) {
				assert_int_equal(push(), 0);
				assert_true(!is_online || take() == 0);
				assert_true(count % 16 != 0 || save(NTRU_KEPT_COUNTERS) == 0);
				(void)ntru_log_tidy(&life.log);
			}
			assert_int_equal(boot(), 0);
			check_values();
			life.cuts = 3;
			check_readings();
		}
	}
}

TEST(a_fault_of_the_whole_flash_spares_the_backlog_and_passes_new_readings_on)
{
	begin(&stm32l0);
	push_many(1000);
	tidy_all();

	const uint32_t waiting = status().waiting;
	const uint32_t erases = chip_most_erases(&chip);

	wear_out(0, chip.flash.size, 1);
	assert_int_equal(push(), -EIO);
	assert_int_equal(push(), -EIO);
	assert_int_equal(save(NTRU_KEPT_COUNTERS), -EIO);
	for (uint32_t i = 0; i < waiting + 2; i++) {
		assert_int_equal(take(), 0);
	}
	for (int i = 0; i < 5000; i++) {
		assert_int_equal(push(), -EIO);
		assert_int_equal(take(), 0);
		assert_int_equal(life.last_removed, life.numbered);
	}
	assert_in_range(chip_most_erases(&chip) - erases, 1, 20);

	wear_out(0, 0, 0);
	for (int i = 0; push() != 0; i++) {
		assert_true(i < 512 && take() == 0);
	}
	assert_int_equal(boot(), 0);
	check_values();
	assert_int_equal(status().waiting, 1);
}

static void check_no_wrong_value(uint32_t *damaged)
{
	uint8_t found[1200];
	uint8_t value[1200];

	for (unsigned int id = 0; id < NTRU_KEPT_COUNT; id++) {
		const int len = ntru_log_load(&life.log, id, found, sizeof(found));
		const size_t expected = value_of(id, life.saved[id], value);

		if (len == (int)expected && memcmp(found, value, expected) == 0) {
			continue;
		}
		if (life.saved[id] == 0) {
			assert_int_equal(len, -ENOENT);
			continue;
		}
		/* Only the counters have an earlier version here, and they say so. */
		assert_true(len == -EBADMSG ||
			    (id == NTRU_KEPT_COUNTERS && life.log.doubts_counters));
		++*damaged;
	}
}

TEST(a_decayed_bit_spoils_one_thing_and_never_unnoticed)
{
	static const struct geometry *const all[] = {&stm32l0, &stm32u5};

	for (size_t i = 0; i < 2; i++) {
		begin(all[i]);
		life.reading_size = 50;
		assert_int_equal(save(NTRU_KEPT_COUNTERS), 0);
		while (life.log.generation < 2) {
			assert_int_equal(push(), 0);
		}
		assert_int_equal(save(NTRU_KEPT_COUNTERS), 0);
		push_many(3);
		tidy_all();
		keep();
		for (uint32_t at = 0; at < chip.flash.size; at += 13) {
			const uint32_t dropped = life_before.log.dropped;
			uint32_t damaged = 0;
			uint32_t taken = 0;

			go_back();
			chip_decay(&chip, at, at % 8);
			assert_int_equal(boot(), 0);
			check_no_wrong_value(&damaged);
			for (; take() == 0; taken++) {
			}

			const uint32_t counted = status().dropped - dropped;
			/* With ECC, a mark that has decayed looks like one that was cut short. */
			const uint32_t unnoticed = chip.geometry->has_ecc;

			assert_true(damaged <= 1 && counted <= 1);
			assert_in_range(taken + counted, life_before.log.waiting - unnoticed,
					life_before.log.waiting + 1);
		}
	}
}

TEST(a_damaged_key_stays_damaged_when_its_block_goes)
{
	uint32_t at;

	begin(&nrf52);
	chip_decay(&chip, life.key_at + 100, 0);
	push_many(1000);
	assert_int_equal(boot(), 0);
	assert_int_equal(ntru_log_find(&life.log, NTRU_KEPT_KEY, &at), -EBADMSG);
	assert_true(ntru_log_find(&life.log, NTRU_KEPT_IDENTITY, &at) > 0);
}

TEST(flash_that_stops_answering_loses_nothing)
{
	begin(&nrf52_8k);
	while (life.log.starts[life.log.head + 1] - life.log.end > 28) {
		assert_int_equal(push(), 0);
		assert_true(life.numbered % 8 == 0 || take() == 0);
	}
	life.cuts = 1;
	keep();
	for (uint32_t reads = 1; reads == 1 || chip.reads_left == 1; reads += 3) {
		go_back();
		chip.reads_left = reads;

		const int err = boot();

		assert_true(err == 0 || err == -EIO);
		if (err == 0) {
			(void)save(NTRU_KEPT_RESUMPTION);
			(void)ntru_log_tidy(&life.log);
		}

		const uint32_t left = chip.reads_left;

		chip.reads_left = 0;
		assert_int_equal(boot(), 0);
		check_values();
		assert_in_range(check_readings(), 0, 1);
		chip.reads_left = left;
	}
	assert_int_equal(life.log.generation, 2);
}

TEST(flash_with_no_log_is_left_alone)
{
	chip_start(&chip, &nrf52);
	assert_int_equal(boot(), -ENOENT);
	prng_fill(&chip.prng, chip.cells, chip.flash.size);
	assert_int_equal(boot(), -ENOENT);
	assert_int_equal(chip.steps, 0);

	provision(1);
	chip.steps = 0;
	chip_decay(&chip, 700, 3);
	assert_int_equal(boot(), -EBADMSG);
	assert_int_equal(chip.steps, 0);
	chip_decay(&chip, 700, 3);
	assert_int_equal(boot(), 0);
	check_values();
}

TEST(an_image_that_cannot_be_erased_is_not_used)
{
	chip_start(&chip, &nrf52);
	provision(1);
	wear_out(0, KB(4), 2);
	assert_int_equal(boot(), -EIO);
}

TEST(a_later_version_or_another_size_is_refused)
{
	begin(&stm32l4);
	chip.flash.size -= KB(4);
	assert_int_equal(boot(), -ENOTSUP);
	chip.flash.size += KB(4);
	assert_int_equal(boot(), 0);

	uint8_t *header = chip.cells + life.log.starts[life.log.head] + life.log.unit;

	header[HEADER_VERSION_AT]++;
	ntru_crc32_put(header + HEADER_CRC_AT, ntru_crc32(0, header, HEADER_CRC_AT));
	chip.steps = 0;
	assert_int_equal(boot(), -ENOTSUP);
	assert_int_equal(chip.steps, 0);
}

TEST(unfit_layouts_are_refused)
{
	static const struct geometry unfit[] = {
		{"one sector", {{KB(128), 1}}, 4, 0xff, 1, false, false, 0},
		{"two small ones", {{KB(2), 2}}, 4, 0xff, 1, false, false, 0},
		{"a long write", {{KB(8), 2}}, 64, 0xff, 1, false, false, 0},
		{"an odd write", {{KB(6), 2}}, 6, 0xff, 1, false, false, 0},
	};

	for (size_t i = 0; i < sizeof(unfit) / sizeof(unfit[0]); i++) {
		chip_start(&chip, &unfit[i]);
		assert_int_equal(boot(), -EINVAL);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_one_worn_block_is_skipped),
		cmocka_unit_test(
			a_fault_of_the_whole_flash_spares_the_backlog_and_passes_new_readings_on),
		cmocka_unit_test(a_decayed_bit_spoils_one_thing_and_never_unnoticed),
		cmocka_unit_test(a_damaged_key_stays_damaged_when_its_block_goes),
		cmocka_unit_test(flash_that_stops_answering_loses_nothing),
		cmocka_unit_test(flash_with_no_log_is_left_alone),
		cmocka_unit_test(an_image_that_cannot_be_erased_is_not_used),
		cmocka_unit_test(a_later_version_or_another_size_is_refused),
		cmocka_unit_test(unfit_layouts_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
