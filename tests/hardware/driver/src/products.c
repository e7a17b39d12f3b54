/* SPDX-License-Identifier: Apache-2.0 */

/* Products that succeed, and calls that are refused. */

#include <zephyr/irq_offload.h>

#include "fixture.h"

ZTEST(accel, test_the_id_tells_how_the_rtl_was_built)
{
	struct ntru_accel_info info;

	ntru_accel_get_info(ACCEL, &info);
	zassert_true(info.version == 1 && info.lanes == 32 && info.max_n == 1499);
	ntru_accel_get_info(SMALL, &info);
	zassert_true(info.version == 1 && info.lanes == 8 && info.max_n == 541);
}

ZTEST(accel, test_each_mode_multiplies_in_its_own_way)
{
	static const uint16_t shapes[][4] = {{11, 1}, {11, 5}, {541, 49}, {443, 9, 8, 5}};

	for (const struct mode *mode = modes; mode < modes + MODES; mode++) {
		const struct ntru_accel_stats before = stats_of(mode->dev);

		ARRAY_FOR_EACH(shapes, i) {
			pose(mode->problem, shapes[i][0], shapes[i][1], shapes[i][2], shapes[i][3]);
			zassert_ok(solve(mode->dev, mode->problem), "%s, shape %zu", mode->name, i);
		}

		const struct ntru_accel_stats now = stats_of(mode->dev);

		zassert_equal(now.products - before.products, 4);
		zassert_equal(now.dma_products - before.dma_products,
			      mode == &modes[BY_DMA] ? 4 : 0);
		zassert_equal(now.interrupts - before.interrupts,
			      mode == &modes[INTERRUPT] ? 4 : 0);
		zassert_equal(now.usage.asleep == before.usage.asleep, mode == &modes[POLLED]);
	}
}

/* While the CPU sleeps, nothing but emulated time can clock the RTL. */
ZTEST(accel, test_the_rtl_keeps_pace_with_emulated_time)
{
	struct problem *problem = modes[INTERRUPT].problem;
	int32_t slept[2];
	int32_t clocks[2];

	for (size_t i = 0; i < 2; i++) {
		struct ntru_accel_usage usage = {0};

		pose(problem, 541, i == 0 ? 64 : 32, 0, 0);
		k_sleep(K_TICKS(1));
		zassert_ok(
			ntru_accel_product(ACCEL, problem->out, problem->a, &problem->b, &usage));
		slept[i] = (int32_t)usage.asleep;
		clocks[i] = (int32_t)stats_of(ACCEL).last_clocks;
		TC_PRINT("%d clocks of the RTL, %d of SysTick\n", clocks[i], slept[i]);
	}
	zassert_true(clocks[0] - clocks[1] > 1000);
	zassert_within(slept[0] - slept[1], clocks[0] - clocks[1], 300);
}

ZTEST(accel, test_features_that_the_driver_does_not_know_are_ignored)
{
	struct ntru_accel_info info;

	force(&FAULTS[0], ID_OFFSET, 0, BIT(27));
	zassert_ok(solve(ACCEL, modes[INTERRUPT].problem));
	ntru_accel_get_info(ACCEL, &info);
	zassert_true((info.features & BIT(3)) != 0);
}

ZTEST(accel, test_bad_arguments_are_refused)
{
	struct problem *p = modes[INTERRUPT].problem;
	const struct ntru_sparse bad[] = {
		{NULL, 101, {9}},
		{p->positions + 1, 101, {9}},
		{p->positions, 7, {1}},
		{p->positions, 101, {0}},
		{p->positions, 101, {51}},
		{p->positions, 101, {9, 1, 0}},
		{p->positions, 101, {9, 1, UINT16_MAX}},
	};

	ARRAY_FOR_EACH(bad, i) {
		zassert_equal(ntru_accel_product(ACCEL, p->out, p->a, &bad[i], NULL), -EINVAL);
	}
	zassert_equal(ntru_accel_product(ACCEL, p->out, p->a, NULL, NULL), -EINVAL);
	zassert_equal(ntru_accel_product(ACCEL, NULL, p->a, &p->b, NULL), -EINVAL);
	zassert_equal(ntru_accel_product(ACCEL, p->out + 1, p->a, &p->b, NULL), -EINVAL);
	zassert_equal(ntru_accel_product(ACCEL, p->out, p->a + 1, &p->b, NULL), -EINVAL);
}

static void multiply_in_handler(const void *result)
{
	struct problem *p = modes[INTERRUPT].problem;

	*(int *)result = ntru_accel_product(ACCEL, p->out, p->a, &p->b, NULL);
}

ZTEST(accel, test_an_interrupt_handler_is_refused)
{
	int result = 0;

	irq_offload(multiply_in_handler, &result);
	zassert_equal(result, -EWOULDBLOCK);
}

#define THREADS 3
#define ROUNDS  6

static K_THREAD_STACK_ARRAY_DEFINE(stacks, THREADS, 1024);
static struct k_thread threads[THREADS];
static atomic_t inside;
static atomic_t overlaps;
static atomic_t solved;

static void solve_often(void *dev, void *problem, void *unused)
{
	ARG_UNUSED(unused);
	for (int round = 0; round < ROUNDS; round++) {
		atomic_add(&overlaps, atomic_inc(&inside) > 0);
		atomic_add(&solved, solve(dev, problem) == 0);
		atomic_dec(&inside);
		k_sleep(K_TICKS(1));
	}
}

/* Their priorities differ, so they preempt each other. On ACCEL, one of them goes by DMA. */
ZTEST(accel, test_threads_take_turns)
{
	const struct device *const devices[] = {ACCEL, SMALL};

	ARRAY_FOR_EACH(devices, which) {
		atomic_clear(&overlaps);
		atomic_clear(&solved);
		for (int i = 0; i < THREADS; i++) {
			pose(modes[i].problem, i == 1 ? 443 : 401, 20 - i, i == 1 ? 8 : 0,
			     i == 1 ? 5 : 0);
		}
		for (int i = 0; i < THREADS; i++) {
			k_thread_create(&threads[i], stacks[i], K_THREAD_STACK_SIZEOF(stacks[i]),
					solve_often, (void *)devices[which], modes[i].problem, NULL,
					K_PRIO_PREEMPT(1 + i), 0, K_NO_WAIT);
		}
		for (int i = 0; i < THREADS; i++) {
			zassert_ok(k_thread_join(&threads[i], K_SECONDS(5)));
		}
		zassert_equal(atomic_get(&solved), THREADS * ROUNDS);
		zassert_true(atomic_get(&overlaps) > 0);
	}
}
