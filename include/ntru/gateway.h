/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief A whole gateway: it serves the enrolled nodes, and hands on their readings.
 *
 * @code
 * int main(void)
 * {
 *         return ntru_gateway_run(NULL);
 * }
 * @endcode
 *
 * The service owns the keys, the enrolments, the sessions and the transports. Needs
 * CONFIG_NTRU_GATEWAY; docs/reference/zephyr-gateway.md has the rest.
 */

#ifndef NTRU_GATEWAY_H_
#define NTRU_GATEWAY_H_

#include <ntru/check.h>
#include <ntru/session.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The longest command for ntru_gateway_command(). */
#define NTRU_GATEWAY_COMMAND_MAX 32

/** An authenticated reading. It lasts for the call that it is given to. */
struct ntru_gateway_reading {
	uint32_t node;
	const uint8_t *payload; /**< As the node sent it. */
	size_t payload_len;
	/** The line of ntru_senml_to_json(), or of ntru_senml_wrap_payload() if it is no SenML. */
	const char *json;
	size_t json_len;
	bool is_senml;
	/** For telling a repeat from a new reading. NULL in sealed mode, which has no repeats. */
	const struct ntru_session_arrival *arrival;
};

/** An application's callbacks. Each may be NULL. They run one at a time, and hold up the rest. */
struct ntru_gateway_config {
	/**
	 * Take a reading. It is acknowledged only if this returns 0, and otherwise comes again.
	 * Without this, readings are printed for `ntru bridge`.
	 */
	int (*reading)(void *user, const struct ntru_gateway_reading *reading);
	/** @p node has carried out a command of ntru_gateway_command(). */
	void (*command_done)(void *user, uint32_t node, const uint8_t *command, size_t len);
	void *user;
};

/**
 * Serve the nodes, in the calling thread. It returns only if the gateway cannot start, and has
 * then said why on the console.
 *
 * @param config Must stay in place. May be NULL.
 * @return An error of the flash or of a transport.
 * @retval -ENOENT In sealed mode: the gateway is not provisioned.
 */
NTRU_MUST_CHECK int ntru_gateway_run(const struct ntru_gateway_config *config);

/**
 * Send a command when @p node is next heard, in place of any that waits for it. The command is in
 * RAM until then. Call it from any thread, or from a callback.
 *
 * @retval -ENOENT   The node is not enrolled, or the gateway is not running with sessions.
 * @retval -EMSGSIZE @p len is 0, or above #NTRU_GATEWAY_COMMAND_MAX.
 */
NTRU_MUST_CHECK int ntru_gateway_command(uint32_t node, const uint8_t *command, size_t len);

#ifdef __cplusplus
}
#endif

#endif /* NTRU_GATEWAY_H_ */
