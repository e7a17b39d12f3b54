/* SPDX-License-Identifier: Apache-2.0 */

/* The log on flash that works: its room, its wear and its format. */

#include "life.h"

#include "store/crc32.h"

#define TEN_YEARS 5259600 /* minutes */
#define RATING    10000

static const struct geometry *const all[] = {
	&stm32l0, &stm32l0_64k, &stm32f0,  &stm32f4, &stm32h7, &stm32l4,
	&stm32u5, &nrf52,       &nrf52_8k, &rram,    NULL,
};

static bool holds(unsigned int id, uint32_t version)
{
	uint8_t value[1200];

	value_of(id, version, value);
	return chip_holds(&chip, value + 16, 16) || chip_holds(&chip, value, 16);
}

enum way {
	STAYS_ON,
	SWITCHES_OFF,
	WITH_A_SEED,
};

static void minute(enum way way)
{
	if (way != STAYS_ON) {
		assert_int_equal(boot(), 0);
		assert_true(way != WITH_A_SEED || save(NTRU_KEPT_SEED) == 0);
		assert_int_equal(save(NTRU_KEPT_COUNTERS), 0);
	}
	(void)ntru_log_tidy(&life.log);
	assert_int_equal(push(), 0);
	if (way != STAYS_ON || life.numbered % 1440 == 0) {
		assert_int_equal(save(NTRU_KEPT_RESUMPTION), 0);
	}
	assert_int_equal(take(), 0);
}

/* Over whole rounds of the ring, with counts as large as those of the tenth year. */
static uint32_t erases_in_ten_years(const struct geometry *geometry, enum way way)
{
	uint32_t minutes = 0;

	begin(geometry);
	life.boots = way == STAYS_ON ? life.boots : TEN_YEARS;
	life.queue.sequence = TEN_YEARS;
	assert_int_equal(save(NTRU_KEPT_NAMES), 0);
	assert_int_equal(save(NTRU_KEPT_COUNTERS), 0);
	assert_int_equal(save(NTRU_KEPT_RESUMPTION), 0);
	assert_true(way == WITH_A_SEED || ntru_log_save(&life.log, NTRU_KEPT_SEED, NULL, 0) == 0);
	while (chip_most_erases(&chip) < 3) {
		minute(way);
	}
	do {
		minute(way);
		minutes++;
	} while (chip_most_erases(&chip) < 6);

	const uint32_t erases = 3 * TEN_YEARS / minutes;

	print_message("%s, %u KB, way %d: %u\n", geometry->name, chip.flash.size / KB(1), way,
		      erases);
	return erases;
}

TEST(the_documented_sizes_last_ten_years)
{
	static const struct {
		struct geometry geometry;
		enum way way;
	} rows[] = {
		{{"128 B, 4", {{128, 128}}, 4, 0x00, 1, false, false, 3}, STAYS_ON},
		{{"128 B, 4", {{128, 288}}, 4, 0x00, 1, false, false, 3}, SWITCHES_OFF},
		{{"4 KB, 4", {{KB(4), 4}}, 4, 0xff, 2, false, false, 0}, STAYS_ON},
		{{"4 KB, 4", {{KB(4), 16}}, 4, 0xff, 2, false, false, 0}, SWITCHES_OFF},
		{{"4 KB, 4", {{KB(4), 24}}, 4, 0xff, 2, false, false, 0}, WITH_A_SEED},
		{{"2 KB, 8", {{KB(2), 12}}, 8, 0xff, 1, true, true, 0}, STAYS_ON},
		{{"2 KB, 8", {{KB(2), 40}}, 8, 0xff, 1, true, true, 0}, SWITCHES_OFF},
		{{"8 KB, 16", {{KB(8), 4}}, 16, 0xff, 1, true, true, 0}, STAYS_ON},
		{{"8 KB, 16", {{KB(8), 12}}, 16, 0xff, 1, true, true, 0}, SWITCHES_OFF},
		{{"128 KB, 32", {{KB(128), 2}}, 32, 0xff, 1, true, false, 3}, STAYS_ON},
	};

	for (size_t i = 0; i < sizeof(rows) / sizeof(rows[0]); i++) {
		assert_in_range(erases_in_ten_years(&rows[i].geometry, rows[i].way), 1, RATING);
	}
}

TEST(a_boot_writes_nothing_and_reads_little)
{
	begin(&stm32l0_64k);
	for (int i = 0; i < 1000; i++) {
		minute(SWITCHES_OFF);

		const uint32_t steps = chip.steps;

		chip.bytes_read = 0;
		assert_int_equal(boot(), 0);
		assert_int_equal(chip.steps, steps);
		assert_in_range(chip.bytes_read, 1, KB(5));
	}
}

TEST(nothing_is_dropped_below_the_capacity_and_the_newest_stay)
{
	for (size_t i = 0; all[i] != NULL; i++) {
		struct ntru_queue_status status = {0};
		uint32_t least = UINT32_MAX;

		begin(all[i]);
		assert_int_equal(save(NTRU_KEPT_RESUMPTION), 0);
		while (life.log.generation < 2U * life.log.blocks + 1) {
			const uint32_t dropped = life.log.dropped;

			assert_int_equal(push(), 0);
			least = life.log.dropped != dropped && life.log.waiting < least
					? life.log.waiting
					: least;
		}
		assert_int_equal(ntru_queue_status(&life.queue, &status), 0);
		assert_in_range(status.capacity, 20, least);
		print_message("%s: %u readings\n", all[i]->name, least);
		assert_int_equal(boot(), 0);
		assert_int_equal(check_readings(), status.dropped);
		assert_int_equal(take(), 0);
		assert_int_equal(life.last_removed, status.dropped + 1);
	}
}

TEST(provisioning_again_leaves_nothing_of_the_last_node)
{
	for (size_t i = 0; all[i] != NULL; i++) {
		begin(all[i]);
		for (int count = 0; count < 200; count++) {
			assert_true(count % 50 != 0 || save(NTRU_KEPT_RESUMPTION) == 0);
			assert_int_equal(push(), 0);
		}
		provision(1000);
		assert_int_equal(boot(), 0);
		tidy_all();
		check_values();
		assert_int_equal(check_readings(), 0);
		assert_false(holds(NTRU_KEPT_KEY, 1) || holds(NTRU_KEPT_IDENTITY, 1));
		assert_false(holds(NTRU_KEPT_RESUMPTION, 4) || holds(NTRU_KEPT_SEED, 1));
	}
}

/* Those of EES1499EP1 in 16 KB, and of EES743EP1 in 8 KB. */
TEST(names_never_take_the_room_that_the_largest_keys_need)
{
	static uint8_t bytes[2300];

	for (int i = 0; i < 2; i++) {
		const size_t identity = i == 0 ? 2103 : 1063;
		uint32_t at;

		begin(i == 0 ? &stm32l0 : &nrf52_8k);
		life.key_at = 0;
		assert_int_equal(
			ntru_log_save(&life.log, NTRU_KEPT_KEY, bytes, i == 0 ? 2229 : 1105), 0);
		assert_int_equal(ntru_log_save(&life.log, NTRU_KEPT_IDENTITY, bytes, identity), 0);
		assert_int_equal(save(NTRU_KEPT_NAMES), 0);
		for (unsigned int id = 1; id < 16; id++) {
			const int err = ntru_log_save(&life.log, id, bytes, 200);

			assert_true(err == -ENOSPC || (err == 0 && id < 15));
		}
		for (int count = 0; count < 3000; count++) {
			minute(WITH_A_SEED);
			assert_true(count % 37 != 0 || ntru_log_save(&life.log, NTRU_KEPT_IDENTITY,
								     bytes, identity) == 0);
		}
		assert_int_equal(ntru_log_find(&life.log, NTRU_KEPT_IDENTITY, &at), identity);
		assert_int_equal(check_readings(), 0);
	}
}

TEST(a_value_can_be_forgotten_and_must_fit_its_buffer)
{
	uint8_t value[TICKET_SIZE];

	begin(&nrf52);
	assert_int_equal(save(NTRU_KEPT_RESUMPTION), 0);
	assert_int_equal(ntru_log_load(&life.log, NTRU_KEPT_RESUMPTION, value, 37), -ENOBUFS);
	assert_int_equal(ntru_log_save(&life.log, NTRU_KEPT_RESUMPTION, NULL, 0), 0);
	assert_false(holds(NTRU_KEPT_RESUMPTION, 1));
	assert_int_equal(boot(), 0);
	assert_int_equal(ntru_log_load(&life.log, NTRU_KEPT_RESUMPTION, value, 38), -ENOENT);
	assert_int_equal(ntru_log_save(&life.log, NTRU_KEPT_COUNT, value, 1), -EINVAL);
}

/* Other bytes are another version of the format. */
TEST(the_stored_bytes_are_those_of_version_1)
{
	begin(&nrf52);
	for (int i = 0; i < 100; i++) {
		minute(i < 50 ? WITH_A_SEED : STAYS_ON);
		assert_int_equal(push(), 0);
	}
	assert_int_equal(ntru_crc32(0, chip.cells, chip.flash.size), 0x409b0d53);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_documented_sizes_last_ten_years),
		cmocka_unit_test(a_boot_writes_nothing_and_reads_little),
		cmocka_unit_test(nothing_is_dropped_below_the_capacity_and_the_newest_stay),
		cmocka_unit_test(provisioning_again_leaves_nothing_of_the_last_node),
		cmocka_unit_test(names_never_take_the_room_that_the_largest_keys_need),
		cmocka_unit_test(a_value_can_be_forgotten_and_must_fit_its_buffer),
		cmocka_unit_test(the_stored_bytes_are_those_of_version_1),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
