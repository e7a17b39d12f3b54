/* SPDX-License-Identifier: Apache-2.0 */

/* The DMA controller's driver by itself. The accelerator is idle, so no transfer completes. */

#include <zephyr/drivers/dma.h>

#include "fixture.h"

#define DMA DEVICE_DT_GET(DT_NODELABEL(dma))

static int outcomes[2];

static void note(const struct device *dev, void *user, uint32_t channel, int status)
{
	ARG_UNUSED(dev);
	ARG_UNUSED(user);
	outcomes[channel] = status;
}

static int configure(uint32_t channel, const void *buffer, size_t size)
{
	struct dma_block_config block = {
		.source_address = (uintptr_t)buffer,
		.dest_address = (uintptr_t)buffer,
		.block_size = size,
	};
	struct dma_config config = {
		.channel_direction = channel == 0 ? MEMORY_TO_PERIPHERAL : PERIPHERAL_TO_MEMORY,
		.block_count = 1,
		.head_block = &block,
		.dma_callback = note,
	};

	outcomes[channel % 2] = 1;
	return dma_config(DMA, channel, &config);
}

ZTEST(accel, test_dma_refuses_what_the_controller_cannot_do)
{
	const uint16_t *buffer = modes[BY_DMA].problem->a;

	zassert_equal(configure(2, buffer, 4), -EINVAL);
	zassert_equal(configure(0, buffer, 0), -EINVAL);
	zassert_equal(configure(0, buffer, 16384), -EINVAL);
	zassert_equal(configure(0, buffer + 1, 4), -EINVAL);
}

ZTEST(accel, test_dma_reports_a_bus_error_and_the_stop_that_follows)
{
	struct dma_status status;

	zassert_ok(configure(1, modes[BY_DMA].problem->out, 4));
	zassert_ok(dma_start(DMA, 1));
	zassert_ok(dma_get_status(DMA, 1, &status));
	zassert_true(status.busy);
	zassert_equal(configure(1, modes[BY_DMA].problem->out, 4), -EBUSY);

	zassert_ok(configure(0, modes[INTERRUPT].problem->a, 4));
	zassert_ok(dma_start(DMA, 0));
	k_msleep(1);
	zassert_equal(outcomes[0], -EIO);
	zassert_ok(dma_stop(DMA, 0));
	zassert_equal(outcomes[1], -ECANCELED);
}
