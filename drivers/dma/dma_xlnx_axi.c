/* SPDX-License-Identifier: Apache-2.0 */

/* Xilinx's AXI DMA in direct register mode: one block at a time in each direction. */

#define DT_DRV_COMPAT ntru_xlnx_axi_dma

#include <errno.h>

#include <zephyr/drivers/dma.h>
#include <zephyr/irq.h>
#include <zephyr/kernel.h>

#include <ntru_compat/device.h>

enum {
	TO_STREAM,
	FROM_STREAM,
	CHANNELS
};

#define CHANNEL_SPACING 0x30

#define CONTROL       0x00
#define CONTROL_RUN   BIT(0)
#define CONTROL_RESET BIT(2)
#define STATUS        0x04
#define ADDRESS       0x18
#define LENGTH        0x28

/* In CONTROL these enable the interrupt. In STATUS they tell its cause, until written with 1. */
#define EVENT_DONE  BIT(12)
#define EVENT_ERROR BIT(14)
#define EVENTS      (EVENT_DONE | EVENT_ERROR)

/* The length register has 14 bits, unless the core was built with more. */
#define LENGTH_MAX 16383
#define RESET_US   1000

struct channel {
	uint32_t address;
	uint32_t length; /* 0 until it is configured. */
	dma_callback_t callback;
	void *user;
	bool busy;
	bool failed;
};

struct axi_dma_data {
	struct k_spinlock lock;
	struct channel channels[CHANNELS];
};

struct axi_dma_config {
	mem_addr_t base;
	void (*connect)(void);
};

static mem_addr_t registers(const struct device *dev, uint32_t index)
{
	const struct axi_dma_config *config = dev->config;

	return config->base + CHANNEL_SPACING * index;
}

static struct channel *channel_of(const struct device *dev, uint32_t index)
{
	struct axi_dma_data *data = dev->data;

	return index < CHANNELS ? &data->channels[index] : NULL;
}

/* The hardware resets both channels together. */
static int reset(const struct device *dev)
{
	const mem_addr_t control = registers(dev, TO_STREAM) + CONTROL;

	sys_write32(CONTROL_RESET, control);
	return WAIT_FOR((sys_read32(control) & CONTROL_RESET) == 0, RESET_US, k_busy_wait(1))
		       ? 0
		       : -ETIMEDOUT;
}

static int axi_dma_reload(const struct device *dev, uint32_t index, uint32_t source,
			  uint32_t destination, size_t size)
{
	struct channel *channel = channel_of(dev, index);
	const uint32_t address = index == TO_STREAM ? source : destination;

	if (channel == NULL || size == 0 || size > LENGTH_MAX || address % 4 != 0) {
		return -EINVAL;
	}
	if (channel->busy) {
		return -EBUSY;
	}
	channel->address = address;
	channel->length = size;
	return 0;
}

static int axi_dma_configure(const struct device *dev, uint32_t index, struct dma_config *config)
{
	const struct dma_block_config *block = config->head_block;
	const uint32_t direction = index == TO_STREAM ? MEMORY_TO_PERIPHERAL : PERIPHERAL_TO_MEMORY;

	if (block == NULL || config->channel_direction != direction) {
		return -EINVAL;
	}
	if (config->block_count != 1 || config->cyclic) {
		return -ENOTSUP;
	}

	const int err = axi_dma_reload(dev, index, block->source_address, block->dest_address,
				       block->block_size);

	if (err == 0) {
		channel_of(dev, index)->callback = config->dma_callback;
		channel_of(dev, index)->user = config->user_data;
	}
	return err;
}

static int axi_dma_start(const struct device *dev, uint32_t index)
{
	struct axi_dma_data *data = dev->data;
	struct channel *channel = channel_of(dev, index);

	if (channel == NULL || channel->length == 0) {
		return -EINVAL;
	}
	K_SPINLOCK(&data->lock)
	{
		if (!channel->busy) {
			channel->busy = true;
			sys_write32(CONTROL_RUN | EVENTS, registers(dev, index) + CONTROL);
			sys_write32(channel->address, registers(dev, index) + ADDRESS);
			sys_write32(channel->length, registers(dev, index) + LENGTH);
		}
	}
	return 0;
}

/* Only a reset ends a transfer or an error, so this cancels the other channel's transfer too. */
static int axi_dma_stop(const struct device *dev, uint32_t index)
{
	struct axi_dma_data *data = dev->data;
	struct channel *channel = channel_of(dev, index);
	bool cancelled = false;
	int err = 0;

	if (channel == NULL) {
		return -EINVAL;
	}

	struct channel *other = channel_of(dev, index ^ 1);

	K_SPINLOCK(&data->lock)
	{
		if (channel->busy || channel->failed) {
			err = reset(dev);
			cancelled = other->busy;
			channel->busy = channel->failed = other->busy = other->failed = false;
		}
	}
	if (cancelled && other->callback != NULL) {
		other->callback(dev, other->user, index ^ 1, -ECANCELED);
	}
	return err;
}

static int axi_dma_get_status(const struct device *dev, uint32_t index, struct dma_status *status)
{
	const struct channel *channel = channel_of(dev, index);

	if (channel == NULL) {
		return -EINVAL;
	}
	/* The hardware does not tell how far it has come. */
	*status = (struct dma_status){
		.busy = channel->busy,
		.dir = index == TO_STREAM ? MEMORY_TO_PERIPHERAL : PERIPHERAL_TO_MEMORY,
		.pending_length = channel->busy ? channel->length : 0,
	};
	return 0;
}

static void axi_dma_isr(const struct device *dev)
{
	for (uint32_t index = 0; index < CHANNELS; index++) {
		struct channel *channel = channel_of(dev, index);
		const uint32_t events = sys_read32(registers(dev, index) + STATUS) & EVENTS;

		if (events == 0) {
			continue;
		}
		sys_write32(events, registers(dev, index) + STATUS);
		channel->busy = false;
		channel->failed = (events & EVENT_ERROR) != 0;
		if (channel->callback != NULL) {
			channel->callback(dev, channel->user, index,
					  channel->failed ? -EIO : DMA_STATUS_COMPLETE);
		}
	}
}

static int axi_dma_init(const struct device *dev)
{
	const struct axi_dma_config *config = dev->config;
	const int err = reset(dev);

	if (err == 0) {
		config->connect();
	}
	return err;
}

static DEVICE_API(dma, axi_dma_api) = {
	.config = axi_dma_configure,
	.reload = axi_dma_reload,
	.start = axi_dma_start,
	.stop = axi_dma_stop,
	.get_status = axi_dma_get_status,
};

#define CONNECT(inst, name)                                                                        \
	IRQ_CONNECT(DT_INST_IRQ_BY_NAME(inst, name, irq),                                          \
		    DT_INST_IRQ_BY_NAME(inst, name, priority), axi_dma_isr,                        \
		    DEVICE_DT_INST_GET(inst), 0);                                                  \
	irq_enable(DT_INST_IRQ_BY_NAME(inst, name, irq))

#define DEFINE(inst)                                                                               \
	BUILD_ASSERT(DT_INST_IRQ_BY_NAME(inst, mm2s, priority) ==                                  \
			     DT_INST_IRQ_BY_NAME(inst, s2mm, priority),                            \
		     "the two interrupts share a handler, and need the same priority");            \
	static void connect_##inst(void)                                                           \
	{                                                                                          \
		CONNECT(inst, mm2s);                                                               \
		CONNECT(inst, s2mm);                                                               \
	}                                                                                          \
	static struct axi_dma_data data_##inst;                                                    \
	static const struct axi_dma_config config_##inst = {                                       \
		.base = DT_INST_REG_ADDR(inst),                                                    \
		.connect = connect_##inst,                                                         \
	};                                                                                         \
	DEVICE_DT_INST_DEFINE(inst, axi_dma_init, NULL, &data_##inst, &config_##inst, POST_KERNEL, \
			      CONFIG_DMA_INIT_PRIORITY, &axi_dma_api);

DT_INST_FOREACH_STATUS_OKAY(DEFINE)
