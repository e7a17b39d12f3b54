/* SPDX-License-Identifier: Apache-2.0 */

/* The accelerator as a Zephyr device: its instances, turns, power and counts. */

#define DT_DRV_COMPAT ntru_accel

#include <errno.h>

#include <zephyr/irq.h>
#include <zephyr/logging/log.h>
#include <zephyr/pm/device.h>
#include <zephyr/pm/device_runtime.h>
#include <zephyr/pm/policy.h>

#include "accel.h"
#include "os/supervisor.h"

LOG_MODULE_REGISTER(ntru_accel, CONFIG_NTRU_ACCEL_LOG_LEVEL);

#define MOST_ENTRIES 8
#define WIPE_READS   2048

static const char *reason(int err)
{
	switch (err) {
	case -ENODEV:
		return "no accelerator answers, or its clock or DMA controller is not ready";
	case -ENOTSUP:
		return "this driver does not know the hardware's version";
	case -ERANGE:
		return "the hardware's N_MAX is too small for this set";
	case -ETIMEDOUT:
		return "no answer in CONFIG_NTRU_ACCEL_TIMEOUT_MS";
	case -EBUSY:
		return "it is suspended";
	default:
		return "it or its DMA controller reported an error";
	}
}

static uint32_t *counter_of(struct ntru_accel_stats *stats, int err)
{
	switch (err) {
	case -ENODEV:
		return &stats->missing;
	case -ENOTSUP:
	case -ERANGE:
		return &stats->mismatches;
	case -ETIMEDOUT:
		return &stats->timeouts;
	case -EBUSY:
		return &stats->suspended;
	default:
		return &stats->faults;
	}
}

static void record(const struct device *dev, const struct accel_job *job, uint32_t active, int err)
{
	struct accel_data *data = dev->data;

	K_SPINLOCK(&data->lock)
	{
		data->stats.usage.active += active;
		data->stats.usage.asleep += job->asleep;
		if (err == 0) {
			data->stats.products += job->products;
			data->stats.dma_products += job->dma_products;
			data->stats.binary_products += job->binary_products;
			data->stats.operations += job->operations;
			data->stats.key_loads += job->key_loads;
			data->stats.last_clocks = job->clocks;
		} else {
			++*counter_of(&data->stats, err);
		}
	}
	/* A failure that lasts is told once. */
	if (err != 0 && err != data->last_error) {
		LOG_ERR("%s: %s (error %d)", dev->name, reason(err), err);
	}
	data->last_error = err;
	data->unsettled |= err != 0;
}

static int run_powered(const struct device *dev, struct accel_job *job)
{
	struct accel_data *data = dev->data;
	int err = -EBUSY;

	if (!device_is_ready(dev)) {
		return data->init_error != 0 ? data->init_error : -ENODEV;
	}
	if (pm_device_runtime_get(dev) != 0) {
		return -EBUSY;
	}
	pm_device_busy_set(dev);
	pm_policy_device_power_lock_get(dev);
	if (atomic_cas(&data->owner, FREE, WORKING)) {
		err = job->run(dev, job);
		atomic_set(&data->owner, FREE);
	}
	pm_policy_device_power_lock_put(dev);
	pm_device_busy_clear(dev);
	pm_device_runtime_put(dev);
	return err;
}

int ntru_accel_submit(const struct device *dev, struct accel_job *job,
		      struct ntru_accel_usage *usage)
{
	if (k_is_user_context()) {
		return -EPERM;
	}
	if (k_is_in_isr()) {
		return -EWOULDBLOCK;
	}

	struct accel_data *data = dev->data;

	/* Every wait of the holder has a timeout, so this one needs none. */
	k_mutex_lock(&data->turn, K_FOREVER);

	const uint32_t start = k_cycle_get_32();
	const int err = run_powered(dev, job);
	const uint32_t active = k_cycle_get_32() - start;

	/* Hardware that has no engine has not failed. */
	if (err != -ENOSYS) {
		record(dev, job, active, err);
	}
	k_mutex_unlock(&data->turn);

	if (usage != NULL) {
		usage->active += active;
		usage->asleep += job->asleep;
	}
	return err;
}

static void accel_get_info(const struct device *dev, struct ntru_accel_info *info)
{
	NTRU_SUPERVISOR_ONLY();

	const struct accel_config *config = dev->config;
	const struct accel_data *data = dev->data;
	const uint32_t id = data->id;

	*info = (struct ntru_accel_info){
		.version = FIELD_GET(ID_VERSION, id),
		.features = FIELD_GET(ID_FEATURES, id),
		.lanes = FIELD_GET(ID_LANES, id),
		.max_n = FIELD_GET(ID_MAX_N, id),
		.active_microwatt = config->active_microwatt,
	};
}

static void accel_get_stats(const struct device *dev, struct ntru_accel_stats *stats)
{
	NTRU_SUPERVISOR_ONLY();

	struct accel_data *data = dev->data;

	K_SPINLOCK(&data->lock)
	{
		*stats = data->stats;
	}
}

/* STATUS stays as it is, for the thread to judge. */
static __maybe_unused void accel_isr(const struct device *dev)
{
	const struct accel_config *config = dev->config;
	struct accel_data *data = dev->data;

	/* A line that is stuck would starve every thread. The next job tries it again. */
	if (++data->entries > MOST_ENTRIES) {
		irq_disable(config->irq);
	}
	/* A line that is late to fall can enter this twice, perhaps after the clock has stopped. */
	if (atomic_get(&data->owner) == SUSPENDED || accel_read(dev, ACCEL_IRQ_ENABLE) == 0) {
		return;
	}
	accel_write(dev, ACCEL_IRQ_ENABLE, 0);
	K_SPINLOCK(&data->lock)
	{
		data->stats.interrupts++;
	}
	ntru_accel_wake(dev, EVENT_ACCEL);
}

static int gate(const struct device *dev, bool open)
{
	const struct accel_config *config = dev->config;

	if (config->clock == NULL) {
		return 0;
	}
	return open ? clock_control_on(config->clock, config->clock_subsys)
		    : clock_control_off(config->clock, config->clock_subsys);
}

/* The hardware wipes the last secret in N_MAX clocks or so, and each read takes three of them. */
static void wait_for_wipe(const struct device *dev)
{
	for (int left = WIPE_READS; left > 0; left--) {
		if ((accel_read(dev, ACCEL_STATUS) & STATUS_BUSY) == 0) {
			break;
		}
	}
}

static int suspend(const struct device *dev)
{
	struct accel_data *data = dev->data;
	const k_spinlock_key_t key = k_spin_lock(&data->lock); /* Another CPU may be hashing. */
	const bool was_free = atomic_cas(&data->owner, FREE, SUSPENDED);

	k_spin_unlock(&data->lock, key);
	if (!was_free) {
		return -EBUSY;
	}
	wait_for_wipe(dev);
	/* A clock that cannot be stopped costs power, and no more. */
	gate(dev, false);
	return 0;
}

static int accel_pm_action(const struct device *dev, enum pm_device_action action)
{
	struct accel_data *data = dev->data;
	int err;

	switch (action) {
	case PM_DEVICE_ACTION_SUSPEND:
		return suspend(dev);
	case PM_DEVICE_ACTION_RESUME:
		err = gate(dev, true);
		if (err == 0) {
			atomic_set(&data->owner, FREE);
		}
		return err;
	case PM_DEVICE_ACTION_TURN_ON:
	case PM_DEVICE_ACTION_TURN_OFF:
		return 0; /* Each job sets every register that it needs. */
	default:
		return -ENOTSUP;
	}
}

static bool controllers_are_ready(const struct accel_config *config)
{
#ifdef CONFIG_NTRU_ACCEL_DMA
	if (config->tx.controller != NULL &&
	    !(device_is_ready(config->tx.controller) && device_is_ready(config->rx.controller))) {
		return false;
	}
#endif
	return config->clock == NULL || device_is_ready(config->clock);
}

/* After a reset of the CPU alone, the hardware may still hold a secret. */
static int probe(const struct device *dev)
{
	if (gate(dev, true) != 0) {
		return -ENODEV;
	}

	const int err = ntru_accel_identify(dev);

	if (err == 0) {
		accel_write(dev, ACCEL_IRQ_ENABLE, 0);
		ntru_accel_abort(dev);
		ntru_accel_clear_units(dev);
		wait_for_wipe(dev);
	}
	gate(dev, false);
	return err;
}

static int accel_init(const struct device *dev)
{
	const struct accel_config *config = dev->config;
	struct accel_data *data = dev->data;
	int err = controllers_are_ready(config) ? 0 : -ENODEV;

	DEVICE_MMIO_MAP(dev, K_MEM_CACHE_NONE);
	/* In a power domain that is off, the first job finds out what is there. */
	if (err == 0 && pm_device_is_powered(dev)) {
		err = probe(dev);
	}
	if (err != 0) {
		LOG_ERR("%s: %s (error %d)", dev->name, reason(err), err);
		data->init_error = data->last_error = err;
		return err;
	}
	if (config->connect != NULL) {
		config->connect();
	}
	return pm_device_driver_init(dev, accel_pm_action);
}

static const struct ntru_accel_driver_api accel_api = {
	.product = ntru_accel_multiply,
#ifdef CONFIG_NTRU_ACCEL_ENGINE
	.key_keep = ntru_accel_keep,
#endif
	.get_info = accel_get_info,
	.get_stats = accel_get_stats,
};

/* clang-format off */

#define USES_INTERRUPT(inst)                                                                       \
	UTIL_AND(IS_ENABLED(CONFIG_NTRU_ACCEL_INTERRUPT), DT_INST_IRQ_HAS_IDX(inst, 0))

#define USES_DMA(inst)                                                                             \
	UTIL_AND(IS_ENABLED(CONFIG_NTRU_ACCEL_DMA), DT_INST_NODE_HAS_PROP(inst, dmas))

#define DEFINE_CONNECT(inst)                                                                       \
	static void connect_##inst(void)                                                           \
	{                                                                                          \
		IRQ_CONNECT(DT_INST_IRQN(inst), DT_INST_IRQ(inst, priority), accel_isr,            \
			    DEVICE_DT_INST_GET(inst), 0);                                          \
	}

/* A fixed clock has no gate, and may have no driver. */
#define HAS_GATE(inst)                                                                             \
	UTIL_AND(DT_INST_NODE_HAS_PROP(inst, clocks),                                              \
		 UTIL_NOT(DT_NODE_HAS_COMPAT(DT_INST_CLOCKS_CTLR(inst), fixed_clock)))

#define CLOCK(inst)                                                                                \
	.clock = DEVICE_DT_GET(DT_INST_CLOCKS_CTLR(inst)),                                         \
	.clock_subsys = (clock_control_subsys_t)DT_INST_PHA_OR(inst, clocks, id, 0),

#define CHANNEL(inst, name)                                                                        \
	{                                                                                          \
		.controller = DEVICE_DT_GET(DT_INST_DMAS_CTLR_BY_NAME(inst, name)),                \
		.number = DT_INST_DMAS_CELL_BY_NAME(inst, name, channel),                          \
		.slot = DT_PHA_BY_NAME_OR(DT_DRV_INST(inst), dmas, name, slot, 0),                 \
	}

#define DMA_MEMORY(node)                                                                           \
	.dma_first = DT_REG_ADDR(node), .dma_last = DT_REG_ADDR(node) + DT_REG_SIZE(node) - 1,

#define DMA(inst)                                                                                  \
	.tx = CHANNEL(inst, tx), .rx = CHANNEL(inst, rx),                                          \
	COND_CODE_1(DT_INST_NODE_HAS_PROP(inst, dma_memory),                                       \
		    (DMA_MEMORY(DT_INST_PHANDLE(inst, dma_memory))), (.dma_last = UINTPTR_MAX,))

#define DEFINE(inst)                                                                               \
	BUILD_ASSERT(!DT_INST_NODE_HAS_PROP(inst, active_microwatt) ||                             \
		     DT_INST_NODE_HAS_PROP(inst, power_source),                                    \
		     "ntru,accel: active-microwatt needs a power-source");                         \
	BUILD_ASSERT(!USES_DMA(inst) || !IS_ENABLED(CONFIG_DCACHE) ||                              \
		     DT_INST_NODE_HAS_PROP(inst, dma_memory),                                      \
		     "ntru,accel: with a data cache, dmas needs a dma-memory that is not cached"); \
	IF_ENABLED(USES_INTERRUPT(inst), (DEFINE_CONNECT(inst)))                                   \
	static struct accel_data data_##inst = {                                                   \
		.turn = Z_MUTEX_INITIALIZER(data_##inst.turn),                                     \
		.woken = Z_SEM_INITIALIZER(data_##inst.woken, 0, 1),                               \
	};                                                                                         \
	static const struct accel_config config_##inst = {                                         \
		DEVICE_MMIO_ROM_INIT(DT_DRV_INST(inst)),                                           \
		.active_microwatt = DT_INST_PROP_OR(inst, active_microwatt, 0),                    \
		IF_ENABLED(USES_INTERRUPT(inst),                                                   \
			   (.connect = connect_##inst, .irq = DT_INST_IRQN(inst),))                \
		IF_ENABLED(HAS_GATE(inst), (CLOCK(inst)))                                          \
		IF_ENABLED(USES_DMA(inst), (DMA(inst)))                                            \
	};                                                                                         \
	PM_DEVICE_DT_INST_DEFINE(inst, accel_pm_action);                                           \
	DEVICE_DT_INST_DEFINE(inst, accel_init, PM_DEVICE_DT_INST_GET(inst), &data_##inst,         \
			      &config_##inst, POST_KERNEL, CONFIG_NTRU_ACCEL_INIT_PRIORITY,        \
			      &accel_api);

/* clang-format on */

DT_INST_FOREACH_STATUS_OKAY(DEFINE)
