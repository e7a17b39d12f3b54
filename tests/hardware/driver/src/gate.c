/* SPDX-License-Identifier: Apache-2.0 */

#define DT_DRV_COMPAT vnd_accel_gate

#include <zephyr/drivers/clock_control.h>

#include <ntru_compat/device.h>

#include "faults.h"

static int gate_on(const struct device *dev, clock_control_subsys_t which)
{
	ARG_UNUSED(dev);
	FAULTS[(uintptr_t)which].stop_clock = 0;
	return 0;
}

static int gate_off(const struct device *dev, clock_control_subsys_t which)
{
	ARG_UNUSED(dev);
	FAULTS[(uintptr_t)which].stop_clock = 1;
	return 0;
}

static DEVICE_API(clock_control, api) = {.on = gate_on, .off = gate_off};

DEVICE_DT_INST_DEFINE(0, NULL, NULL, NULL, NULL, PRE_KERNEL_1, 0, &api);
