/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief What carries packets between a node and a gateway.
 *
 * A transport may lose, repeat and reorder packets, and needs no security of its own. To add one,
 * put a struct ntru_transport first in a struct of yours, and fill in its members. Applications
 * use it through <ntru/fragment.h>. docs/reference/transports.md has an example.
 */

#ifndef NTRU_TRANSPORT_H_
#define NTRU_TRANSPORT_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The smallest MTU that works: that of a Bluetooth LE notification. */
#define NTRU_TRANSPORT_MTU_MIN 20

/** A timeout that never ends. */
#define NTRU_FOREVER UINT32_MAX

/** Where a packet came from, in bytes that only its transport understands. It proves nothing. */
struct ntru_address {
	uint8_t len; /**< 0 on a line with one peer. */
	uint8_t bytes[23];
};

/** The functions of a medium, and its packet size. Start the members that you do not set at zero.
 */
struct ntru_transport {
	/** The longest packet that @ref send takes; at least #NTRU_TRANSPORT_MTU_MIN. */
	size_t mtu;
	/**
	 * Send one packet, or copy it to be sent. It may block while the medium is busy.
	 *
	 * @param to Never NULL. If it is empty, send to the transport's own peer.
	 * @return 0 or a negative errno value.
	 */
	int (*send)(struct ntru_transport *transport, const struct ntru_address *to,
		    const uint8_t *packet, size_t len);
	/**
	 * Wait for one packet, for at most @p timeout_ms.
	 *
	 * @param[out] from   Empty on entry. A transport with several peers fills it in.
	 * @param[out] packet In the transport's own buffer. The caller may change it until the next
	 *                    call of this function.
	 * @return The length of the packet, above 0, or a negative errno value.
	 * @retval -EAGAIN  Nothing came. It may return this early.
	 * @retval -EBADMSG Something came, and was dropped.
	 */
	int (*receive)(struct ntru_transport *transport, struct ntru_address *from,
		       uint8_t **packet, uint32_t timeout_ms);

	/**
	 * For a medium whose @ref send only queues, as under a duty cycle: the milliseconds until
	 * all that it has taken has left. No timer runs meanwhile. May be NULL.
	 */
	uint32_t (*backlog_ms)(struct ntru_transport *transport);
	/** The shortest wait for an answer, on a medium that is known to be slow. */
	uint32_t round_trip_ms;
	/** How long the other end may hold a packet back. What waits for one lives so much longer.
	 */
	uint32_t hold_ms;
};

#ifdef __cplusplus
}
#endif

#endif /* NTRU_TRANSPORT_H_ */
