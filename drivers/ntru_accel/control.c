/* SPDX-License-Identifier: Apache-2.0 */

/* What every job does on the hardware: finding it idle, waiting for it, and judging the end. */

#include <errno.h>

#include <zephyr/irq.h>

#include "accel.h"

#define TIMEOUT K_MSEC(CONFIG_NTRU_ACCEL_TIMEOUT_MS)

int ntru_accel_identify(const struct device *dev)
{
	struct accel_data *data = dev->data;

	if (accel_read(dev, ACCEL_MAGIC) != MAGIC_VALUE) {
		return -ENODEV;
	}
	data->id = accel_read(dev, ACCEL_ID);
	return FIELD_GET(ID_VERSION, data->id) == KNOWN_VERSION ? 0 : -ENOTSUP;
}

void ntru_accel_abort(const struct device *dev)
{
	if (accel_has(dev, NTRU_ACCEL_FEATURE_ENGINE)) {
		accel_write(dev, ACCEL_KEY, 0);
	} else {
		accel_write(dev, ACCEL_CONTROL, CONTROL_ABORT);
	}
}

/* Polls until the bits of STATUS in `mask` are no longer `value`. */
static int poll_while(const struct device *dev, uint32_t mask, uint32_t value)
{
	if ((accel_read(dev, ACCEL_STATUS) & mask) != value) {
		return 0;
	}

	const k_timepoint_t end = sys_timepoint_calc(TIMEOUT);
	bool late;

	/* The time is read first, so that a thread that was preempted does not blame the device. */
	do {
		late = sys_timepoint_expired(end);
		if ((accel_read(dev, ACCEL_STATUS) & mask) != value) {
			return 0;
		}
	} while (!late);
	return -ETIMEDOUT;
}

void ntru_accel_wake(const struct device *dev, uint32_t event)
{
	struct accel_data *data = dev->data;

	atomic_or(&data->events, (atomic_val_t)event);
	k_sem_give(&data->woken);
}

uint32_t ntru_accel_sleep(const struct device *dev, struct accel_job *job, uint32_t events)
{
	struct accel_data *data = dev->data;
	const uint32_t start = k_cycle_get_32();

	/* Each wake brings an event, and a job has only a few, so this ends. */
	while ((atomic_get(&data->events) & events) == 0 &&
	       k_sem_take(&data->woken, TIMEOUT) == 0) {
	}
	job->asleep += k_cycle_get_32() - start;
	return atomic_and(&data->events, ~(atomic_val_t)events) & events;
}

int ntru_accel_begin(const struct device *dev, uint16_t n)
{
	const struct accel_config *config = dev->config;
	struct accel_data *data = dev->data;
	int err = ntru_accel_identify(dev); /* Each time, since an FPGA can be loaded anew. */

	if (err != 0) {
		return err;
	}
	/* A reset of the CPU alone, or a failure that could not be cleared, may have left work. */
	if (data->unsettled || (accel_read(dev, ACCEL_STATUS) & STATUS_ERROR) != 0) {
		ntru_accel_abort(dev);
		ntru_accel_clear_units(dev);
		data->unsettled = false;
	}
	err = n > FIELD_GET(ID_MAX_N, data->id) ? -ERANGE
						: poll_while(dev, STATUS_BUSY, STATUS_BUSY);
	if (err != 0) {
		ntru_accel_abort(dev);
		return err;
	}
	if (config->connect != NULL) {
		data->entries = 0;
		irq_enable(config->irq);
	}
	atomic_clear(&data->events);
	k_sem_reset(&data->woken);
	return 0;
}

int ntru_accel_wait(const struct device *dev, struct accel_job *job)
{
	const struct accel_config *config = dev->config;

	if (IS_ENABLED(CONFIG_NTRU_ACCEL_INTERRUPT) && config->connect != NULL) {
		accel_write(dev, ACCEL_IRQ_ENABLE, STATUS_DONE | STATUS_ERROR);
		return ntru_accel_sleep(dev, job, EVENT_ACCEL) != 0 ? 0 : -ETIMEDOUT;
	}
	return poll_while(dev, STATUS_DONE | STATUS_ERROR, 0);
}

/* A device that was reset or unloaded halfway gives words that look like any others. */
static int verdict(const struct device *dev, int err)
{
	const uint32_t status = accel_read(dev, ACCEL_STATUS);

	if (accel_read(dev, ACCEL_MAGIC) != MAGIC_VALUE) {
		return -ENODEV;
	}
	if ((status & STATUS_ERROR) != 0 || (err == 0 && (status & STATUS_DONE) == 0)) {
		return -EIO;
	}
	return err;
}

int ntru_accel_end(const struct device *dev, struct accel_job *job, int err)
{
	job->clocks = accel_read(dev, ACCEL_CYCLES);
	err = verdict(dev, err);

	/* Whatever has taken the address of a device that is gone must not be written to. */
	if (err != -ENODEV) {
		accel_write(dev, ACCEL_IRQ_ENABLE, 0);
	}
	if (err != -ENODEV && err != 0) {
		ntru_accel_abort(dev);
	}
	return err;
}
