/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief The driver of the FPGA accelerator. Needs CONFIG_NTRU_ACCEL.
 *
 * Contexts from ntru_ctx_for() use the accelerator by themselves. An application needs this header
 * only to watch it, to manage its power, to leave a key in it, or to multiply for purposes of its
 * own. Threads in user mode cannot reach it, so their operations run in software.
 */

#ifndef NTRU_ACCEL_H_
#define NTRU_ACCEL_H_

#include <errno.h>
#include <stdint.h>

#include <zephyr/device.h>

#include <ntru/check.h>
#include <ntru/energy.h>
#include <ntru/engine.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The accelerator that operations use: the chosen node "ntru,accel", or else the only one. */
#define NTRU_ACCEL_NODE                                                                            \
	COND_CODE_1(DT_HAS_CHOSEN(ntru_accel), (DT_CHOSEN(ntru_accel)), (DT_INST(0, ntru_accel)))

/** The device of that node. */
#define NTRU_ACCEL_DEVICE DEVICE_DT_GET(NTRU_ACCEL_NODE)

/** In ntru_accel_info::features: the hardware can encrypt and decrypt by itself. */
#define NTRU_ACCEL_FEATURE_ENGINE 0x1U

/** In ntru_accel_info::features: it has a unit for SHA-256. */
#define NTRU_ACCEL_FEATURE_HASH 0x2U

/** In ntru_accel_info::features: it has a unit for products over GF(2). */
#define NTRU_ACCEL_FEATURE_BINARY 0x4U

/** What the hardware last said of itself, all 0 if it never answered, and what devicetree says. */
struct ntru_accel_info {
	uint8_t version;
	uint8_t features; /**< Optional parts. The driver ignores those that it does not know. */
	uint16_t lanes;
	uint16_t max_n;
	uint32_t active_microwatt;
};

/** Time, in counts of k_cycle_get_32(). */
struct ntru_accel_usage {
	uint64_t active; /**< From the start of each turn on the hardware to its end. */
	uint64_t asleep; /**< The part of that in which the calling thread slept. */
};

/** Totals since boot. A turn on the hardware counts as what it did, or as one failure. */
struct ntru_accel_stats {
	uint32_t products;
	uint32_t dma_products; /**< Those of @ref products whose data went by DMA. */
	uint32_t operations;   /**< Whole ones, by the engine. Each salt that is tried is one. */
	uint32_t key_loads;    /**< Of a private key, into the engine. */
	uint32_t interrupts;   /**< The accelerator's own. */
	uint32_t missing;      /**< `-ENODEV` */
	uint32_t mismatches;   /**< `-ENOTSUP` and `-ERANGE` */
	uint32_t timeouts;     /**< `-ETIMEDOUT` */
	uint32_t faults;       /**< `-EIO` */
	uint32_t suspended;    /**< `-EBUSY` */
	uint32_t last_clocks;  /**< The hardware's count for the last turn, less transfers. */
	struct ntru_accel_usage usage;
	uint32_t binary_products; /**< Over GF(2), in key generation. */
	uint32_t hash_blocks;     /**< Of SHA-256. They take no turn, and are not in @ref usage. */
	uint32_t hash_faults;     /**< Blocks that the hardware failed at, and software did. */
};

/** @cond INTERNAL */
struct ntru_accel_driver_api {
	int (*product)(const struct device *dev, uint16_t *out, const uint16_t *a,
		       const struct ntru_sparse *b, struct ntru_accel_usage *usage);
	int (*key_keep)(const struct device *dev, const struct ntru_private_key *key);
	void (*get_info)(const struct device *dev, struct ntru_accel_info *info);
	void (*get_stats)(const struct device *dev, struct ntru_accel_stats *stats);
};
/** @endcond */

/**
 * Set out = a * b, modulo 2048. Threads take turns. This never falls back to software.
 *
 * The three arrays must start on a word, and @p out and @p a must be apart and end on one: for an
 * odd b->n they have one spare coefficient. Except after `-EINVAL`, @p out is zero after a failure.
 *
 * @param[in,out] usage The time of this product is added to it. May be NULL.
 * @retval -EINVAL      A pointer is NULL or misaligned, b->n is below 8, or a weight is impossible.
 * @retval -EWOULDBLOCK The caller is an interrupt handler.
 * @retval -EPERM       The caller is in user mode.
 * @retval -ENODEV      No accelerator answers at the address, or a controller of its is down.
 * @retval -ENOTSUP     The hardware has a version that this driver does not know.
 * @retval -ERANGE      The hardware was built for a smaller N.
 * @retval -ETIMEDOUT   It did not finish in CONFIG_NTRU_ACCEL_TIMEOUT_MS.
 * @retval -EIO         It, or the DMA controller, reported an error. A position past b->n is one.
 * @retval -EBUSY       It is suspended, and runtime power management did not resume it.
 */
NTRU_MUST_CHECK static inline int ntru_accel_product(const struct device *dev, uint16_t *out,
						     const uint16_t *a, const struct ntru_sparse *b,
						     struct ntru_accel_usage *usage)
{
	return ((const struct ntru_accel_driver_api *)dev->api)->product(dev, out, a, b, usage);
}

/**
 * Load a private key into the engine, and let it stay there: decryptions with it then skip the
 * load. Any other key is loaded for each decryption, and wiped after it. The hardware cannot give a
 * key back. If another key or a failure displaces this one, its next decryption loads it again, so
 * its bytes must stay in place as ever.
 *
 * @param key An NTRUEncrypt key, or NULL to wipe the one that is kept.
 * @retval -ENOSYS There is no engine, or CONFIG_NTRU_ACCEL_ENGINE is off.
 * @retval -EINVAL The key is of another scheme, or was not imported.
 * @return Otherwise 0, or an error of ntru_accel_product().
 */
NTRU_MUST_CHECK static inline int ntru_accel_key_keep(const struct device *dev,
						      const struct ntru_private_key *key)
{
	const struct ntru_accel_driver_api *api = (const struct ntru_accel_driver_api *)dev->api;

	return api->key_keep != NULL ? api->key_keep(dev, key) : -ENOSYS;
}

/** This also works on a device that is suspended or not ready. */
static inline void ntru_accel_get_info(const struct device *dev, struct ntru_accel_info *info)
{
	((const struct ntru_accel_driver_api *)dev->api)->get_info(dev, info);
}

/** This also works on a device that is suspended or not ready. */
static inline void ntru_accel_get_stats(const struct device *dev, struct ntru_accel_stats *stats)
{
	((const struct ntru_accel_driver_api *)dev->api)->get_stats(dev, stats);
}

/**
 * Estimate the energy that a thread's own cycles leave out: that of the accelerator while it was
 * active, and that of the CPU, at its running current, while the thread slept.
 *
 * @param model The board's. If it is NULL, the CPU is left out.
 * @return Nanojoules.
 */
uint64_t ntru_accel_energy(const struct device *dev, const struct ntru_power_model *model,
			   const struct ntru_accel_usage *usage);

/** Runs what it can on #NTRU_ACCEL_DEVICE. Put it in a context that you make yourself. */
extern const struct ntru_engine ntru_accel_engine;

/** The ntru_engine::product of #ntru_accel_engine. @p usage may be a struct ntru_accel_usage. */
NTRU_MUST_CHECK int ntru_accel_engine_product(void *usage, uint16_t *out, const uint16_t *a,
					      const struct ntru_sparse *b);

/** The ntru_engine::operation of #ntru_accel_engine, with the same @p usage. */
NTRU_MUST_CHECK int ntru_accel_engine_operation(void *usage, const struct ntru_ctx *ctx,
						const struct ntru_operation *operation);

/** @return How many products and operations CONFIG_NTRU_ACCEL_FALLBACK has left to software. */
uint32_t ntru_accel_fallbacks(void);

#ifdef __cplusplus
}
#endif

#endif /* NTRU_ACCEL_H_ */
