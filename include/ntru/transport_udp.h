/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief A transport of UDP datagrams, over IPv4 or IPv6. Needs CONFIG_NTRU_UDP.
 *
 * There is no default address or port.
 */

#ifndef NTRU_TRANSPORT_UDP_H_
#define NTRU_TRANSPORT_UDP_H_

#include <zephyr/net/socket.h>

#include <ntru/check.h>
#include <ntru/transport.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A socket. ntru_udp_transport_open() sets every member. */
struct ntru_udp_transport {
	struct ntru_transport transport; /**< For ntru_channel::transport. */
	int socket;                      /**< For socket options; -1 when closed. */
	/** @cond INTERNAL */
	struct ntru_address peer;
	uint8_t *buffer;
	size_t size;
	/** @endcond */
};

/**
 * Open a socket. A gateway gives @p local, and a node gives @p peer.
 *
 * Without a peer, sending to no address fails with -EDESTADDRREQ.
 *
 * @param local  The address and port to listen on, or NULL for any free port.
 * @param peer   Where packets go that name no address, or NULL.
 * @param mtu    The longest datagram to send. The other end's buffer must hold it.
 * @param buffer Holds one datagram that arrives. Longer ones are dropped.
 * @return 0, or the error of the socket.
 * @retval -EINVAL       Both addresses are NULL, their families differ, the peer lacks its address
 *                       or port, or the MTU or the buffer is below #NTRU_TRANSPORT_MTU_MIN.
 * @retval -EAFNOSUPPORT The family is neither IPv4 nor IPv6, or is not in this build.
 */
NTRU_MUST_CHECK int ntru_udp_transport_open(struct ntru_udp_transport *udp,
					    const struct sockaddr *local,
					    const struct sockaddr *peer, size_t mtu,
					    uint8_t *buffer, size_t buffer_size);

/** Close the socket of a transport that ntru_udp_transport_open() was called on. */
void ntru_udp_transport_close(struct ntru_udp_transport *udp);

#ifdef __cplusplus
}
#endif

#endif /* NTRU_TRANSPORT_UDP_H_ */
