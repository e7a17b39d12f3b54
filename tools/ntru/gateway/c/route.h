/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Both ends of a datagram, as a struct ntru_address. A node takes an answer only from the address
 * that it asked, which on a machine with several is not the one that Linux would choose.
 */

#ifndef NTRU_GATEWAY_ROUTE_H_
#define NTRU_GATEWAY_ROUTE_H_

#include <netinet/in.h>
#include <stdalign.h>
#include <sys/socket.h>

#include <ntru/transport.h>

/* What one struct msghdr points to. */
struct ntru_route {
	union {
		struct sockaddr any;
		struct sockaddr_in v4;
		struct sockaddr_in6 v6;
	} peer;
	alignas(size_t) uint8_t control[128];
};

/* The machine's addresses that were asked last. An ntru_address has room only for an index. */
struct ntru_routes {
	struct in6_addr locals[UINT8_MAX + 1]; /* IPv4's as mapped addresses */
	size_t added;
};

/* Has a socket report the address at which each datagram arrives. */
void ntru_route_watch(int socket);

/* A header with which to receive into `data`. */
struct msghdr ntru_route_expect(struct ntru_route *route, struct iovec *data);

void ntru_route_pack(struct ntru_routes *routes, struct msghdr *received,
		     struct ntru_address *packed);

/* A header with which to send `data` back. */
struct msghdr ntru_route_unpack(const struct ntru_routes *routes, const struct ntru_address *packed,
				struct ntru_route *route, struct iovec *data);

#endif /* NTRU_GATEWAY_ROUTE_H_ */
