/* SPDX-License-Identifier: Apache-2.0 */

/* Power management. The gate really stops the RTL's clock, and the fixture counts accesses then. */

#include <zephyr/pm/device.h>
#include <zephyr/pm/device_runtime.h>

#include "fixture.h"

#define STATUS_OF(label) sys_read32(DT_REG_ADDR(DT_NODELABEL(label)) + STATUS_OFFSET)

ZTEST(accel, test_runtime_pm_stops_the_clock_once_the_secret_is_wiped)
{
	zassert_true(FAULTS[1].stop_clock);
	zassert_ok(solve(SMALL, modes[POLLED].problem));
	zassert_true(FAULTS[1].stop_clock);

	zassert_ok(pm_device_runtime_get(SMALL));
	zassert_equal(STATUS_OF(small) & 1, 0, "it was stopped while busy");
	zassert_ok(solve(SMALL, modes[POLLED].problem));
	zassert_false(FAULTS[1].stop_clock);
	zassert_ok(pm_device_runtime_put(SMALL));
	zassert_true(FAULTS[1].stop_clock);
}

ZTEST(accel, test_runtime_pm_with_an_interrupt_and_with_dma)
{
	zassert_ok(pm_device_runtime_enable(ACCEL));
	for (const struct mode *mode = modes; mode < modes + MODES; mode++) {
		zassert_ok(solve(mode->dev, mode->problem), "%s", mode->name);
		zassert_true(mode->faults->stop_clock, "%s", mode->name);
	}
	zassert_ok(pm_device_runtime_disable(ACCEL));
}

ZTEST(accel, test_a_suspended_device_says_so)
{
	const uint32_t before = stats_of(ACCEL).suspended;

	zassert_ok(pm_device_action_run(ACCEL, PM_DEVICE_ACTION_SUSPEND));
	zassert_true(FAULTS[0].stop_clock);
	zassert_equal(solve(ACCEL, modes[INTERRUPT].problem), -EBUSY);
	zassert_equal(stats_of(ACCEL).suspended, before + 1);
	zassert_ok(pm_device_action_run(ACCEL, PM_DEVICE_ACTION_RESUME));
}

ZTEST(accel, test_a_key_that_is_given_up_in_suspension_is_wiped_afterwards)
{
	static struct letter letter;

	write_letter(&letter, 1);
	zassert_ok(ntru_accel_key_keep(ACCEL, &letter.key));
	zassert_ok(pm_device_action_run(ACCEL, PM_DEVICE_ACTION_SUSPEND));
	zassert_equal(ntru_accel_key_keep(ACCEL, NULL), -EBUSY);
	zassert_ok(pm_device_action_run(ACCEL, PM_DEVICE_ACTION_RESUME));
	zassert_not_equal(sys_read32(DT_REG_ADDR(DT_NODELABEL(accel)) + KEY_OFFSET), 0);
	zassert_ok(solve(ACCEL, modes[INTERRUPT].problem));
	zassert_equal(sys_read32(DT_REG_ADDR(DT_NODELABEL(accel)) + KEY_OFFSET), 0);
}

static bool was_busy;
static int suspension;

static void try_to_suspend(struct k_work *work)
{
	ARG_UNUSED(work);
	was_busy = pm_device_is_busy(ACCEL);
	suspension = pm_device_action_run(ACCEL, PM_DEVICE_ACTION_SUSPEND);
}

static K_WORK_DEFINE(suspender, try_to_suspend);

ZTEST(accel, test_a_product_cannot_be_suspended)
{
	/* This thread is cooperative, so the work runs when the product sleeps. */
	pose(modes[INTERRUPT].problem, 541, 49, 0, 0);
	k_work_submit(&suspender);
	zassert_ok(solve(ACCEL, modes[INTERRUPT].problem));
	zassert_true(was_busy);
	zassert_equal(suspension, -EBUSY);
	zassert_false(pm_device_is_busy(ACCEL));
}
