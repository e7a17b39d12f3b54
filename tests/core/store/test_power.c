/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Cuts the power at each write and erase of a node's life, and once more during its recovery. With
 * EVERY_TEAR each step is torn in every way, and otherwise in one of them.
 */

#include "life.h"

#include <stdio.h>

#ifndef EVERY_TEAR
#define EVERY_TEAR 0
#endif

static struct chip chip_before;
static struct life life_before;
static uint32_t cuts;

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

/* The gateway is away for every other stretch of so many acts. */
static void act(uint32_t index, uint32_t stretch)
{
	const bool is_online = index / stretch % 2 == 0;

	(void)push();
	for (int i = 0; is_online && !chip.off && i < 8; i++) {
		(void)take();
	}
	if (index % 4 == 0) {
		(void)save(index % 12 == 0   ? NTRU_KEPT_COUNTERS
			   : index % 12 == 4 ? NTRU_KEPT_RESUMPTION
					     : NTRU_KEPT_SEED);
	}
	if (index % 97 == 5) {
		(void)save(index % 2 == 0 ? NTRU_KEPT_IDENTITY : NTRU_KEPT_NAMES);
	}
	(void)ntru_log_tidy(&life.log);
}

static void recover(uint32_t index, uint32_t stretch)
{
	assert_true(chip.off);
	for (int round = 0; round < 2; round++) {
		assert_int_equal(boot(), 0);
		check_values();

		const uint32_t dropped = check_readings();

		assert_true(index >= stretch || dropped <= life.cuts);
		if (round == 0) {
			chip.cut_at = chip.steps + 1 + prng_below(&chip.prng, 12);
			chip.tear = (enum tear)prng_below(&chip.prng, TEARS);
			act(index - index % 4, stretch);
			chip.cut_at = 0;
		}
	}
	assert_int_equal(save(NTRU_KEPT_COUNTERS), 0);
	assert_int_equal(push(), 0);
	cuts++;
}

static void cut(uint32_t step, enum tear tear)
{
	go_back();
	chip.cut_at = chip.steps + step;
	chip.tear = tear;
	chip.prng.state = cuts;
}

static bool is_tried(uint32_t step, enum tear tear, uint32_t index)
{
	return EVERY_TEAR || (step + index) % TEARS == tear;
}

/* Between turns, only one act in `stride` is cut. */
static void live(const struct geometry *geometry, uint32_t stride, uint32_t turns)
{
	begin(geometry);
	life.reading_size = 60;
	tidy_all();

	/* Long enough to overflow a small queue. */
	const uint32_t stretch = chip.flash.size <= KB(32) ? chip.flash.size / 100 : 40;

	cuts = 0;
	for (uint32_t index = 0; life.log.generation <= turns; index++) {
		const bool is_near_turn = life.log.starts[life.log.head + 1] - life.log.end < 900;

		if (!is_near_turn && index % stride != 0) {
			act(index, stretch);
			continue;
		}
		keep();
		act(index, stretch);

		const uint32_t steps = chip.steps - chip_before.steps;

		for (uint32_t step = 1; step <= steps; step++) {
			for (enum tear tear = 0; tear < TEARS; tear++) {
				if (is_tried(step, tear, index)) {
					cut(step, tear);
					act(index, stretch);
					recover(index, stretch);
				}
			}
		}
		go_back();
		act(index, stretch);
	}
	check_values();
	check_readings();
	print_message("%s: %u cuts\n", geometry->name, cuts);
}

TEST(small_sectors)
{
	const uint32_t stride = EVERY_TEAR ? 1 : 7;

	live(&stm32l0, stride, 8);
	live(&stm32f0, stride, 6);
	live(&nrf52, stride, 8);
	live(&nrf52_8k, stride, 7);
	live(&rram, stride, 8);
}

TEST(sectors_with_ecc)
{
	const uint32_t stride = EVERY_TEAR ? 1 : 7;

	live(&stm32l4, EVERY_TEAR ? 3 : 23, 12);
	live(&stm32u5, stride, 4);
	live(&stm32h7, EVERY_TEAR ? 41 : 301, 2);
}

TEST(large_and_mixed_sectors)
{
	live(&stm32f4, EVERY_TEAR ? 41 : 301, 3);
	live(&stm32f7, EVERY_TEAR ? 301 : 1501, 2);
}

/* Over the log of another node, with its readings and secrets. */
TEST(the_first_boot)
{
	const struct geometry *const all[] = {&stm32l0, &stm32f0, &nrf52_8k, &rram,    &stm32l4,
					      &stm32u5, &stm32f4, &stm32h7,  &stm32f7, NULL};

	cuts = 0;
	for (size_t i = 0; all[i] != NULL; i++) {
		begin(all[i]);
		for (uint32_t index = 0; index < 300; index++) {
			act(index, 100);
		}
		provision(1000);
		keep();
		assert_int_equal(boot(), 0);

		const uint32_t steps = chip.steps - chip_before.steps;

		for (uint32_t step = 1; step <= steps; step++) {
			for (enum tear tear = 0; tear < TEARS; tear++) {
				if (is_tried(step, tear, 0)) {
					cut(step, tear);
					assert_int_not_equal(boot(), 0);
					recover(0, 100);
				}
			}
		}
	}
	print_message("%u cuts\n", cuts);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(small_sectors),
		cmocka_unit_test(sectors_with_ecc),
		cmocka_unit_test(large_and_mixed_sectors),
		cmocka_unit_test(the_first_boot),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
