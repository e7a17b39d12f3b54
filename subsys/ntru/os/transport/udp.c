/* SPDX-License-Identifier: Apache-2.0 */

/* Each packet is one datagram. An address is the port, the IP address, and for IPv6 the scope. */

#include <errno.h>
#include <limits.h>
#include <string.h>

#include <zephyr/net/socket.h>

#include <ntru/transport_udp.h>

#define PORT_SIZE 2
#define IPV4_SIZE (PORT_SIZE + sizeof(struct in_addr))
#define IPV6_SIZE (PORT_SIZE + sizeof(struct in6_addr) + 1)

/* Zephyr's struct sockaddr has room only for the families that its own stack was built with. */
union endpoint {
	struct sockaddr any;
	struct sockaddr_in v4;
	struct sockaddr_in6 v6;
};

static void pack(struct ntru_address *address, const struct sockaddr *endpoint)
{
	if (endpoint->sa_family == AF_INET) {
		const struct sockaddr_in *v4 = net_sin(endpoint);

		memcpy(address->bytes, &v4->sin_port, PORT_SIZE);
		memcpy(address->bytes + PORT_SIZE, &v4->sin_addr, sizeof(v4->sin_addr));
		address->len = IPV4_SIZE;
	} else {
		const struct sockaddr_in6 *v6 = net_sin6(endpoint);

		memcpy(address->bytes, &v6->sin6_port, PORT_SIZE);
		memcpy(address->bytes + PORT_SIZE, &v6->sin6_addr, sizeof(v6->sin6_addr));
		address->bytes[IPV6_SIZE - 1] = v6->sin6_scope_id;
		address->len = IPV6_SIZE;
	}
}

/* Returns the length of the endpoint, or 0 if the address is none of ours. */
static socklen_t unpack(union endpoint *endpoint, const struct ntru_address *address)
{
	memset(endpoint, 0, sizeof(*endpoint));
	if (address->len == IPV4_SIZE) {
		endpoint->v4.sin_family = AF_INET;
		memcpy(&endpoint->v4.sin_port, address->bytes, PORT_SIZE);
		memcpy(&endpoint->v4.sin_addr, address->bytes + PORT_SIZE, sizeof(struct in_addr));
		return sizeof(endpoint->v4);
	}
	if (address->len == IPV6_SIZE) {
		endpoint->v6.sin6_family = AF_INET6;
		memcpy(&endpoint->v6.sin6_port, address->bytes, PORT_SIZE);
		memcpy(&endpoint->v6.sin6_addr, address->bytes + PORT_SIZE,
		       sizeof(struct in6_addr));
		endpoint->v6.sin6_scope_id = address->bytes[IPV6_SIZE - 1];
		return sizeof(endpoint->v6);
	}
	return 0;
}

static int udp_send(struct ntru_transport *transport, const struct ntru_address *to,
		    const uint8_t *packet, size_t len)
{
	const struct ntru_udp_transport *udp =
		CONTAINER_OF(transport, struct ntru_udp_transport, transport);
	union endpoint endpoint;
	const socklen_t size = unpack(&endpoint, to->len != 0 ? to : &udp->peer);

	if (size == 0) {
		return -EDESTADDRREQ;
	}
	return zsock_sendto(udp->socket, packet, len, 0, &endpoint.any, size) < 0 ? -errno : 0;
}

static int udp_receive(struct ntru_transport *transport, struct ntru_address *from,
		       uint8_t **packet, uint32_t timeout_ms)
{
	const struct ntru_udp_transport *udp =
		CONTAINER_OF(transport, struct ntru_udp_transport, transport);
	struct zsock_pollfd waiting = {.fd = udp->socket, .events = ZSOCK_POLLIN};
	union endpoint source = {0};
	socklen_t size = sizeof(source);

	if (udp->socket < 0) {
		return -EBADF;
	}

	const int ready = zsock_poll(&waiting, 1, (int)MIN(timeout_ms, INT_MAX));

	if (ready <= 0) {
		return ready == 0 ? -EAGAIN : -errno;
	}

	/* With MSG_TRUNC the result is the datagram's whole length, even if that did not fit. */
	const ssize_t len =
		zsock_recvfrom(udp->socket, udp->buffer, udp->size,
			       ZSOCK_MSG_DONTWAIT | ZSOCK_MSG_TRUNC, &source.any, &size);

	if (len < 0) {
		return -errno;
	}
	if (len == 0 || (size_t)len > udp->size) {
		return -EBADMSG;
	}
	pack(from, &source.any);
	*packet = udp->buffer;
	return (int)len;
}

static bool is_complete(const struct sockaddr *peer)
{
	if (peer->sa_family == AF_INET) {
		return net_sin(peer)->sin_port != 0 &&
		       !net_ipv4_is_addr_unspecified(&net_sin(peer)->sin_addr);
	}
	return net_sin6(peer)->sin6_port != 0 &&
	       !net_ipv6_is_addr_unspecified(&net_sin6(peer)->sin6_addr);
}

int ntru_udp_transport_open(struct ntru_udp_transport *udp, const struct sockaddr *local,
			    const struct sockaddr *peer, size_t mtu, uint8_t *buffer,
			    size_t buffer_size)
{
	if (udp == NULL) {
		return -EINVAL;
	}
	*udp = (struct ntru_udp_transport){
		.transport = {.mtu = mtu, .send = udp_send, .receive = udp_receive},
		.socket = -1,
		.size = buffer_size,
	};
	udp->buffer = buffer;
	if (buffer == NULL || MIN(mtu, buffer_size) < NTRU_TRANSPORT_MTU_MIN ||
	    (local == NULL && peer == NULL)) {
		return -EINVAL;
	}

	const sa_family_t family = (local != NULL ? local : peer)->sa_family;

	if (family != AF_INET && family != AF_INET6) {
		return -EAFNOSUPPORT;
	}
	if (peer != NULL) {
		if (peer->sa_family != family || !is_complete(peer)) {
			return -EINVAL;
		}
		pack(&udp->peer, peer);
	}

	udp->socket = zsock_socket(family, SOCK_DGRAM, IPPROTO_UDP);
	if (udp->socket < 0) {
		return -errno;
	}

	union endpoint anywhere;

	memset(&anywhere, 0, sizeof(anywhere));
	anywhere.any.sa_family = family;
	if (zsock_bind(udp->socket, local != NULL ? local : &anywhere.any,
		       family == AF_INET ? sizeof(anywhere.v4) : sizeof(anywhere.v6)) < 0) {
		const int err = -errno;

		ntru_udp_transport_close(udp);
		return err;
	}
	return 0;
}

void ntru_udp_transport_close(struct ntru_udp_transport *udp)
{
	if (udp->socket >= 0) {
		zsock_close(udp->socket);
		udp->socket = -1;
	}
}
