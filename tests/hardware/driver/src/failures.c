/* SPDX-License-Identifier: Apache-2.0 */

/* A device that is missing, hung or mismatched. After each test, the fixture checks recovery. */

#include "fixture.h"

#define STATUS_BUSY BIT(0)
#define STATUS_DONE BIT(1)

static uint32_t failures(const struct ntru_accel_stats *stats)
{
	return stats->missing + stats->mismatches + stats->timeouts + stats->faults +
	       stats->suspended;
}

/* The product fails with that error, in time, and only that counter grows. */
#define SHOULD_FAIL(dev, problem, error, counter)                                                  \
	should_fail(dev, problem, error, offsetof(struct ntru_accel_stats, counter))

static void should_fail(const struct device *dev, struct problem *problem, int error,
			size_t counter)
{
	const struct ntru_accel_stats before = stats_of(dev);
	const int64_t start = k_uptime_get();
	const int result = solve(dev, problem);
	const int64_t took = k_uptime_get() - start;
	const struct ntru_accel_stats now = stats_of(dev);

	zassert_equal(result, error, "%s gave %d", dev->name, result);
	zassert_equal(((const uint32_t *)&now)[counter / 4],
		      ((const uint32_t *)&before)[counter / 4] + 1);
	zassert_equal(failures(&now), failures(&before) + 1);
	zassert_equal(now.products, before.products);
	zassert_between_inclusive(took, error == -ETIMEDOUT ? CONFIG_NTRU_ACCEL_TIMEOUT_MS : 0,
				  CONFIG_NTRU_ACCEL_TIMEOUT_MS + 1);
}

ZTEST(accel, test_missing_at_boot)
{
	const struct device *dev = DEVICE_DT_GET(DT_NODELABEL(absent));

	zassert_false(device_is_ready(dev));
	SHOULD_FAIL(dev, modes[INTERRUPT].problem, -ENODEV, missing);
}

ZTEST(accel, test_a_newer_version_at_boot)
{
	const struct device *dev = DEVICE_DT_GET(DT_NODELABEL(newer));
	struct ntru_accel_info info;

	zassert_false(device_is_ready(dev));
	SHOULD_FAIL(dev, modes[INTERRUPT].problem, -ENOTSUP, mismatches);
	ntru_accel_get_info(dev, &info);
	zassert_equal(info.version, 2);
}

ZTEST(accel, test_missing_later)
{
	for (const struct mode *mode = modes; mode < modes + MODES; mode++) {
		mode->faults->absent = 1;
		SHOULD_FAIL(mode->dev, mode->problem, -ENODEV, missing);
		mode->faults->absent_value = UINT32_MAX;
		SHOULD_FAIL(mode->dev, mode->problem, -ENODEV, missing);
		mend(mode->faults);
	}
}

ZTEST(accel, test_a_newer_version_later)
{
	force(&FAULTS[0], ID_OFFSET, GENMASK(31, 28), BIT(29));
	SHOULD_FAIL(ACCEL, modes[INTERRUPT].problem, -ENOTSUP, mismatches);
}

ZTEST(accel, test_built_for_a_smaller_n)
{
	pose(modes[POLLED].problem, 543, 1, 0, 0);
	SHOULD_FAIL(SMALL, modes[POLLED].problem, -ERANGE, mismatches);
}

ZTEST(accel, test_never_idle)
{
	for (const struct mode *mode = modes; mode < modes + MODES; mode++) {
		force(mode->faults, STATUS_OFFSET, 0, STATUS_BUSY);
		SHOULD_FAIL(mode->dev, mode->problem, -ETIMEDOUT, timeouts);
		mend(mode->faults);
	}
}

ZTEST(accel, test_never_done)
{
	force(&FAULTS[1], STATUS_OFFSET, STATUS_DONE, 0);
	SHOULD_FAIL(SMALL, modes[POLLED].problem, -ETIMEDOUT, timeouts);
}

ZTEST(accel, test_an_interrupt_line_that_is_cut)
{
	FAULTS[0].cut_interrupt = 1;
	SHOULD_FAIL(ACCEL, modes[INTERRUPT].problem, -ETIMEDOUT, timeouts);
}

ZTEST(accel, test_an_interrupt_line_that_is_stuck)
{
	FAULTS[0].hold_interrupt = 1;
	SHOULD_FAIL(ACCEL, modes[INTERRUPT].problem, -ETIMEDOUT, timeouts);
}

ZTEST(accel, test_streams_that_stall)
{
	FAULTS[0].stall_streams = 1;
	SHOULD_FAIL(ACCEL, modes[BY_DMA].problem, -ETIMEDOUT, timeouts);

	/* Nothing arrives late. */
	mend(&FAULTS[0]);
	k_msleep(1);
	zassert_equal(modes[BY_DMA].problem->out[0], 0);
}

ZTEST(accel, test_a_position_out_of_range)
{
	for (const struct mode *mode = modes; mode < modes + MODES; mode++) {
		mode->problem->positions[3] = mode->problem->b.n;
		SHOULD_FAIL(mode->dev, mode->problem, -EIO, faults);
	}
}

/*
 * Puts one fault at each step of a product in turn, until the product is over before it comes. The
 * result is an error or the right answer, and the next product is right.
 */
static void at_every_step(size_t counter, uint32_t stride, uint32_t absent_value)
{
	for (const struct mode *mode = modes; mode < modes + MODES; mode++) {
		volatile uint32_t *countdown = (volatile uint32_t *)mode->faults + counter / 4;
		size_t errors = 0;
		bool came = true;

		pose(mode->problem, 11, 2, 0, 0);
		for (uint32_t step = 1; came; step += stride) {
			k_busy_wait(20); /* It wipes the last product first. */
			mode->faults->absent_value = absent_value;
			*countdown = step;

			const int result = solve(mode->dev, mode->problem);

			came = *countdown == 0;
			mend(mode->faults);
			zassert_true(result <= 0, "%s, step %u: a wrong answer", mode->name, step);
			errors += result != 0;
			zassert_ok(solve(mode->dev, mode->problem), "%s, after step %u", mode->name,
				   step);
			/* What is left is a long wait, of one like step after another. */
			came = came && step < 60 * stride;
		}
		zassert_true(errors > 0, "%s", mode->name);
	}
}

ZTEST(accel, test_a_reset_at_any_access)
{
	at_every_step(offsetof(struct faults, reset_in_accesses), 1, 0);
}

ZTEST(accel, test_a_reset_between_accesses)
{
	at_every_step(offsetof(struct faults, reset_in_clocks), 149, 0);
}

ZTEST(accel, test_going_missing_at_any_access)
{
	at_every_step(offsetof(struct faults, absent_in), 1, UINT32_MAX);
}

ZTEST(accel, test_any_write_being_lost)
{
	at_every_step(offsetof(struct faults, drop_write_in), 1, 0);
}
