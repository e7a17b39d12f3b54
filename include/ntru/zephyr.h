/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief What Zephyr supplies: randomness, provisioning data, stored counters, a UART, and
 *        the cost of each operation.
 *
 * @code
 * static struct ntru_workspace workspace;
 * const struct ntru_ctx ctx = ntru_ctx_for(&workspace);
 *
 * len = ntru_encrypt(&ctx, &key, message, message_len, ciphertext, sizeof(ciphertext));
 * @endcode
 *
 * Call these from threads, not from interrupts. Errors are negative errno values. To a thread in
 * user mode, whatever needs the kernel's memory returns -EPERM; docs/reference/compatibility.md has
 * the list.
 */

#ifndef NTRU_ZEPHYR_H_
#define NTRU_ZEPHYR_H_

#include <stddef.h>
#include <stdint.h>

#include <zephyr/device.h>
#include <zephyr/devicetree.h>
#include <zephyr/kernel.h>
#include <zephyr/sys/ring_buffer.h>

#include <ntru/energy.h>
#include <ntru/engine.h>
#include <ntru/link.h>
#include <ntru/ntru.h>
#include <ntru/provision.h>

#ifdef __cplusplus
extern "C" {
#endif

/** @cond INTERNAL */

/* A missing source stops the build at the call that needs it, and so at no other application. */
#if defined(CONFIG_NTRU_HAS_RANDOM)
#define NTRU_NEEDS_RANDOM_
#elif defined(CONFIG_NTRU_RANDOM_IS_PREDICTABLE)
#define NTRU_NEEDS_RANDOM_                                                                         \
	__attribute__((error("NTRU: the random generator of this build is predictable, or is not " \
			     "known to be a true one. Add an ntru_seed_partition for a "           \
			     "provisioned seed. If the chip's manual vouches for it, set "         \
			     "CONFIG_NTRU_TRUST_GENERATOR=y; in a test or on native_sim, set "     \
			     "CONFIG_NTRU_TEST_RANDOM=y. See docs/reference/boards.md.")))
#else
#define NTRU_NEEDS_RANDOM_                                                                         \
	__attribute__((                                                                            \
		error("NTRU: this build has no source of randomness. Choose a generator "          \
		      "as zephyr,entropy in the devicetree, add an ntru_seed_partition "           \
		      "for a provisioned seed, put a callback of your own in struct "              \
		      "ntru_ctx, or turn off CONFIG_NTRU_ENCRYPT and CONFIG_NTRU_KEYGEN.")))
#endif

/** @endcond */

/**
 * The context for operations in @p workspace, with the random source that Kconfig chose.
 *
 * If the build can encrypt or make keys but has no trustworthy source, a call does not compile.
 */
#if defined(CONFIG_NTRU_ENCRYPT) || defined(CONFIG_NTRU_KEYGEN)
NTRU_NEEDS_RANDOM_
#endif
struct ntru_ctx ntru_ctx_for(struct ntru_workspace *workspace);

/**
 * The random source that Kconfig chose, as an #ntru_random_fn. @p user is ignored, and @p out is
 * zero after a failure. A provisioned seed is ready from the APPLICATION level of initialisation.
 *
 * @retval -ENOENT  The seed was never provisioned.
 * @retval -EBADMSG The seed is damaged.
 * @retval -EAGAIN  The seed is not ready yet.
 * @retval -EPERM   The source is the seed, and the caller is in user mode.
 * @retval -EIO     The generator or the flash failed.
 */
NTRU_NEEDS_RANDOM_
int ntru_random(void *user, uint8_t *out, size_t len);

/**
 * The flash partition labelled ntru_provision_partition, for the readers of <ntru/provision.h>.
 * It must be in memory-mapped flash. Needs CONFIG_NTRU_PROVISION_PARTITION.
 *
 * @param[out] size The partition's size.
 */
const uint8_t *ntru_provision_partition(size_t *size);

/**
 * @name Counters that survive a reset
 *
 * They are kept in Zephyr's settings, under "ntru/". Need CONFIG_NTRU_COUNTERS. A counter belongs
 * to an enrolment secret, so a node that is enrolled anew starts afresh at both ends. When the
 * store does not mount or a value cannot be read, the call fails: no counter starts again.
 */
/** @{ */

/**
 * Prepare @p sender to carry on after the counters that @p identity has reserved so far.
 *
 * @retval -ENOTSUP A later release wrote the stored counter.
 * @retval -EBADMSG The stored counter is damaged.
 * @retval -EIO     The store failed.
 */
int ntru_sender_init(struct ntru_link_sender *sender, const struct ntru_link_identity *identity);

/**
 * Prepare @p gateway to serve the nodes of @p record, which must stay in place.
 *
 * @param stats May be NULL.
 * @retval -EIO The store does not mount.
 */
int ntru_gateway_init(struct ntru_link_gateway *gateway,
		      const struct ntru_provision_gateway *record, struct ntru_link_stats *stats);

/**
 * Count a boot. Call it once after each reset. Fails like ntru_sender_init().
 *
 * @param[out] boot 1 the first time, and then one more each time.
 */
int ntru_count_boot(uint32_t *boot);

/** @} */

/**
 * @name Frames over a UART
 *
 * Needs CONFIG_NTRU_UART.
 */
/** @{ */

/**
 * Send a message as one frame, and wait until the UART has taken all of it.
 *
 * @return The number of bytes put on the line, or an error of ntru_frame_write().
 * @retval -ENODEV The UART is not ready.
 */
int ntru_uart_send(const struct device *uart, const uint8_t *message, size_t message_len);

/** The receiving end of a line, for one thread. The members are private. */
struct ntru_uart_receiver {
	/** @cond INTERNAL */
	struct ring_buf backlog;
	struct k_sem arrived;
	atomic_t lost;
	/** @endcond */
};

/**
 * Start to collect the bytes of @p uart by interrupt. This takes over its interrupt callback.
 *
 * @param backlog Holds what arrives between calls of ntru_uart_receive().
 * @retval -ENODEV The UART is not ready.
 * @retval -ENOSYS Its driver has no interrupts.
 */
int ntru_uart_listen(struct ntru_uart_receiver *receiver, const struct device *uart,
		     uint8_t *backlog, size_t backlog_size);

/**
 * Wait for the next frame.
 *
 * @return The length of the message in ntru_frame_reader::buffer.
 * @retval -EBADMSG Noise or a bad frame was counted and dropped. Just call again.
 * @retval -EAGAIN  The time is up. A frame that has begun continues in the next call.
 */
int ntru_uart_receive(struct ntru_uart_receiver *receiver, struct ntru_frame_reader *reader,
		      k_timeout_t timeout);

/**
 * @return How many bytes were lost because the backlog was full, and one more for each overrun of
 *         the UART, which does not tell how many it lost. The count wraps.
 */
uint32_t ntru_uart_lost(const struct ntru_uart_receiver *receiver);

/** @} */

/**
 * @name What the operations cost
 *
 * Needs CONFIG_NTRU_ENERGY. docs/reference/energy.md tells how it is counted.
 */
/** @{ */

/** The totals of one #ntru_op, over all threads and sets, since boot or ntru_energy_reset(). */
struct ntru_energy_total {
	uint64_t count;       /**< Operations that ran, whether they succeeded or not. */
	uint64_t cycles;      /**< As ntru_thread_cycles() counts them. */
	uint64_t microjoules; /**< An estimate; 0 if ntru_board_power_model() is NULL. */
};

/** Keeps the totals. ntru_ctx_for() uses it; put it in a context that you make yourself. */
extern const struct ntru_engine ntru_energy_engine;

/** Read the totals of @p op. @retval -EINVAL There is no such operation. */
int ntru_energy_get(enum ntru_op op, struct ntru_energy_total *total);

/** Set all totals to zero. An operation that is running counts in full when it ends. */
void ntru_energy_reset(void);

/** @return The model of the chosen node "ntru,power-model", or NULL if there is none. */
const struct ntru_power_model *ntru_board_power_model(void);

/**
 * @return How long the calling thread has run, in cycles of the power model's clock, or without a
 *         model in counts of Zephyr's timing API. Other threads' time is left out; on Cortex-M
 *         that of interrupts is not.
 */
uint64_t ntru_thread_cycles(void);

/**
 * @return What ntru_thread_cycles() really counts: "cycles" on hardware, "instructions" in Renode,
 *         and "simulated ticks" in other emulators and on native_sim.
 */
const char *ntru_cycle_source(void);

/** @} */

/** An initialiser of struct ntru_power_model, from a devicetree node of "ntru,power-model". */
#define NTRU_POWER_MODEL_DT(node)                                                                  \
	{                                                                                          \
		.supply_microvolt = DT_PROP(node, supply_microvolt),                               \
		.clock_frequency = DT_PROP(node, clock_frequency),                                 \
		.run_microamp = DT_PROP(node, run_microamp),                                       \
		.send_microamp = DT_PROP_OR(node, send_microamp, 0),                               \
		.receive_microamp = DT_PROP_OR(node, receive_microamp, 0),                         \
		.link_bytes_per_second = DT_PROP_OR(node, link_bytes_per_second, 0),               \
		.flash_microamp = DT_PROP_OR(node, flash_microamp, 0),                             \
		.flash_write_ns_per_byte = DT_PROP_OR(node, flash_write_ns_per_byte, 0),           \
		.flash_erase_us_per_page = DT_PROP_OR(node, flash_erase_us_per_page, 0),           \
		.sleep_nanoamp = DT_PROP_OR(node, sleep_nanoamp, 0),                               \
		.radio_send_microamp = DT_PROP_OR(node, radio_send_microamp, 0),                   \
		.radio_receive_microamp = DT_PROP_OR(node, radio_receive_microamp, 0),             \
	}

#ifdef __cplusplus
}
#endif

#endif /* NTRU_ZEPHYR_H_ */
