/* SPDX-License-Identifier: Apache-2.0 */

/* What the files of the driver share. */

#ifndef NTRU_ACCEL_ACCEL_H_
#define NTRU_ACCEL_ACCEL_H_

#include <zephyr/drivers/clock_control.h>
#include <zephyr/kernel.h>

#include <ntru/accel.h>

#include "registers.h"

struct accel_channel {
	const struct device *controller; /* NULL if there is no DMA. */
	uint32_t number;
	uint32_t slot;
};

struct accel_config {
	DEVICE_MMIO_ROM;
	void (*connect)(void); /* NULL if it is polled. */
	unsigned int irq;
	const struct device *clock; /* NULL if there is no gate. */
	clock_control_subsys_t clock_subsys;
	uint32_t active_microwatt;
#ifdef CONFIG_NTRU_ACCEL_DMA
	struct accel_channel tx;
	struct accel_channel rx;
	uintptr_t dma_first; /* The first and the last address that they reach. */
	uintptr_t dma_last;
#endif
};

/* What interrupt handlers tell the thread. */
#define EVENT_ACCEL      BIT(0)
#define EVENT_SENT       BIT(1)
#define EVENT_RECEIVED   BIT(2)
#define EVENT_DMA_FAILED BIT(3)

/* accel_data::owner. The idle thread may suspend a device, and cannot wait for a mutex. */
enum {
	SUSPENDED,
	FREE,
	WORKING,
};

struct accel_data {
	DEVICE_MMIO_RAM;
	struct k_mutex turn; /* Held for a whole job. */
	struct k_sem woken;
	atomic_t events;
	atomic_t owner;  /* Keeps a job and a suspension apart; see device.c. */
	uint8_t entries; /* Into the interrupt handler, since the last START. */
	bool unsettled;  /* A job failed, so the hardware may be in any state. */
	int init_error;
	int last_error;
	uint32_t id;
#ifdef CONFIG_NTRU_ACCEL_ENGINE
	bool keeps; /* The key with this fingerprint may stay in the hardware, */
	bool holds; /* and it is the last that was loaded. */
	uint8_t kept[NTRU_FINGERPRINT_SIZE];
#endif
	struct k_spinlock lock; /* Of `stats`, and of the hash unit. */
	struct ntru_accel_stats stats;
};

/* One turn on the hardware. */
struct accel_job {
	/* Called when the device is powered and is the caller's. */
	int (*run)(const struct device *dev, struct accel_job *job);

	/* What it adds to ntru_accel_stats, if it succeeds. */
	uint8_t products;
	uint8_t dma_products;
	uint8_t binary_products;
	uint8_t operations;
	uint8_t key_loads;
	uint32_t clocks;
	uint32_t asleep;
};

/* One product, with its arguments checked. */
struct accel_product {
	struct accel_job job;
	uint16_t *out;
	const uint16_t *a;
	const struct ntru_sparse *b;
	size_t words; /* Of `a`, and of `out`. */
	size_t position_words;
};

static inline uint32_t accel_read(const struct device *dev, size_t offset)
{
	return sys_read32(DEVICE_MMIO_GET(dev) + offset);
}

static inline void accel_write(const struct device *dev, size_t offset, uint32_t value)
{
	sys_write32(value, DEVICE_MMIO_GET(dev) + offset);
}

/* As of the last time that the hardware answered. */
static inline bool accel_has(const struct device *dev, uint32_t feature)
{
	return (FIELD_GET(ID_FEATURES, ((const struct accel_data *)dev->data)->id) & feature) != 0;
}

/* device.c: takes a turn, runs the job and counts it. -ENOSYS is not counted. */
int ntru_accel_submit(const struct device *dev, struct accel_job *job,
		      struct ntru_accel_usage *usage);

/* control.c: checks that the hardware is there and is ours, and notes its ID. */
int ntru_accel_identify(const struct device *dev);

/* control.c: ends whatever the hardware does, and has it wipe every secret, a held key too. */
void ntru_accel_abort(const struct device *dev);

/* control.c: gets the hardware ready for a START, in a ring of degree n. */
int ntru_accel_begin(const struct device *dev, uint16_t n);

/* control.c: waits for DONE or ERROR. */
int ntru_accel_wait(const struct device *dev, struct accel_job *job);

/* control.c: once the result is taken, or `err` came: whether that result can be trusted. */
int ntru_accel_end(const struct device *dev, struct accel_job *job, int err);

/* control.c: sleeps until any of `events`, and returns those that came: 0 after the timeout. */
uint32_t ntru_accel_sleep(const struct device *dev, struct accel_job *job, uint32_t events);

/* control.c: wakes that sleeper. */
void ntru_accel_wake(const struct device *dev, uint32_t event);

/* product.c: ntru_accel_product(). */
int ntru_accel_multiply(const struct device *dev, uint16_t *out, const uint16_t *a,
			const struct ntru_sparse *b, struct ntru_accel_usage *usage);

/* product_dma.c: whether the device has channels, and they reach the product's buffers. */
bool ntru_accel_dma_reaches(const struct device *dev, const struct accel_product *product);

/* product_dma.c: starts the hardware and moves the data both ways. Leaves the channels stopped. */
int ntru_accel_dma_exchange(const struct device *dev, struct accel_product *product);

/*
 * operation.c: an encryption with the salt in `scratch`, or a decryption into `scratch`. Sets
 * `*result` to what RESULT said. -ENOSYS if there is no engine.
 */
int ntru_accel_operate(const struct device *dev, const struct ntru_operation *operation,
		       uint8_t *scratch, uint32_t *result, struct ntru_accel_usage *usage);

/* units.c: ends whatever the two units do, and waits until they are wiped. */
void ntru_accel_clear_units(const struct device *dev);

/* units.c: ntru_engine::binary_product, for up to 64 words. -ENOSYS if there is no such unit. */
int ntru_accel_binary_product(const struct device *dev, uint32_t *out, const uint32_t *a,
			      const uint32_t *b, size_t words, struct ntru_accel_usage *usage);

/* operation.c: ntru_accel_key_keep(). */
int ntru_accel_keep(const struct device *dev, const struct ntru_private_key *key);

#endif /* NTRU_ACCEL_ACCEL_H_ */
