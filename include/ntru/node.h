/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief A whole node: give it readings, and they arrive at the gateway.
 *
 * @code
 * if (ntru_node_start(NULL) != 0) {
 *         return 0; // The log says why.
 * }
 * for (;;) {
 *         const struct ntru_value values[] = {NTRU_NUMBER("moisture", "/", read_moisture())};
 *
 *         if (ntru_node_send(values, ARRAY_SIZE(values)) != 0) { ... }
 *         ntru_node_sleep(K_MINUTES(1));
 * }
 * @endcode
 *
 * The service owns the node's keys, counters, queue, session and transport. Needs
 * CONFIG_NTRU_NODE; docs/reference/node.md has the rest. Unless CONFIG_NTRU_NODE_THREAD is set, it
 * works only within these calls: make them from one thread, and wait in ntru_node_sleep().
 */

#ifndef NTRU_NODE_H_
#define NTRU_NODE_H_

#include <zephyr/kernel.h>

#include <ntru/check.h>
#include <ntru/command.h>
#include <ntru/node_state.h>
#include <ntru/value.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * What an application chooses. Each callback may be NULL, and may call only ntru_node_wake(),
 * ntru_node_interval_ms() and ntru_node_time().
 */
struct ntru_node_config {
	/** The node's state has changed. */
	void (*state)(void *user, enum ntru_node_state state);
	/**
	 * Carry out a command of named values, which <ntru/command.h> reads. Each command comes
	 * once, and its sender is told the result.
	 *
	 * @return 0; -ENOTSUP for a name that you do not know; -EINVAL for a bad value; or another
	 *         error.
	 */
	int (*set)(void *user, const struct ntru_value *values, size_t count);
	/**
	 * The same, for a command of bytes. Only one from ntru_gateway_command() may come twice,
	 * and comes again until this returns 0.
	 */
	int (*command)(void *user, const uint8_t *command, size_t len);
	/**
	 * Name the values of a reading that your earlier firmware left in the queue with
	 * ntru_queue_push(). Without this, its bytes are sent as one value, `data`. If the
	 * settings were erased, it may also be given a reading of this service, which starts with a
	 * byte from 0x80 to 0xbf.
	 *
	 * @return How many of #NTRU_NODE_CONVERTED_MAX @p values it has set; 0 for none.
	 */
	size_t (*convert)(void *user, const uint8_t *data, size_t len, struct ntru_value *values);
	void *user;
	/**
	 * The time between readings, until a command sets another: see ntru_node_interval_ms().
	 * With 0, `interval` goes to @ref set like any other name.
	 */
	uint32_t interval_ms;
};

/** What ntru_node_status() tells. */
struct ntru_node_status {
	enum ntru_node_state state;
	uint32_t node;    /**< The node's id. */
	uint32_t boot;    /**< How often it has booted. */
	uint32_t waiting; /**< Readings that the gateway has not acknowledged yet. */
	uint32_t dropped; /**< Readings that the queue has dropped in its life. */
};

/**
 * Load the node's keys, count a boot, and open the queue and the transport. It does not wait for a
 * gateway. A failure is logged with its remedy. With CONFIG_NTRU_RECOVERY a failure does not
 * return: the node resets, or halts if that would cure nothing.
 *
 * @param config Must stay in place. May be NULL.
 * @return 0, or an error of the flash or the transport.
 * @retval -ENOENT   The node is not provisioned.
 * @retval -ENOTSUP  Its records need another parameter set, or newer firmware.
 * @retval -EALREADY It has been started.
 */
NTRU_MUST_CHECK int ntru_node_start(const struct ntru_node_config *config);

/**
 * Send one reading. With sessions it is in flash when this returns, and stays there until the
 * gateway has acknowledged it; if the flash fails, or in the trial of some updates, it
 * waits in RAM. In sealed mode it is sent once. Nothing is kept of @p values.
 *
 * @retval -EINVAL   A name is one that SenML forbids.
 * @retval -EMSGSIZE The reading is too long; see docs/reference/node.md.
 * @retval -ENOSPC   The queue holds readings of too many different sets of names.
 * @retval -ENODEV   The node is not started.
 */
NTRU_MUST_CHECK int ntru_node_send(const struct ntru_value *values, size_t count);

/** With CONFIG_NTRU_NODE_GATHER, send the readings that wait without waiting for more. */
void ntru_node_flush(void);

/** Serve the link until @p timeout, or until ntru_node_wake(). It feeds the watchdog too. */
void ntru_node_sleep(k_timeout_t timeout);

/**
 * End ntru_node_sleep(), or the next one. Call it from a callback; with CONFIG_NTRU_NODE_THREAD,
 * from anywhere.
 */
void ntru_node_wake(void);

/**
 * @return The time between readings: what the command `interval` has last set, in this boot or an
 *         earlier one, or else ntru_node_config::interval_ms. A change ends ntru_node_sleep().
 */
uint32_t ntru_node_interval_ms(void);

/**
 * Read the gateway's clock.
 *
 * @param[out] unix_ms Milliseconds since 1970, in UTC.
 * @retval -EAGAIN The node has not been given the time in this boot.
 */
NTRU_MUST_CHECK int ntru_node_time(int64_t *unix_ms);

/**
 * Serve the link until nothing is left to do, so that the power may go. The next boot resumes the
 * session. A node that does this after each reading sets CONFIG_NTRU_NODE_OFF_SECONDS.
 *
 * @retval 0       All is delivered, or is being gathered.
 * @retval -EAGAIN @p patience ran out. The power may go all the same: the readings are in flash.
 * @retval -EBUSY  Stay on: a reading waits in RAM, or this image is still on trial.
 * @retval -ENODEV The node is not started.
 */
NTRU_MUST_CHECK int ntru_node_finish(k_timeout_t patience);

/** Read the node's state and counts. */
void ntru_node_status(struct ntru_node_status *status);

#ifdef __cplusplus
}
#endif

#endif /* NTRU_NODE_H_ */
