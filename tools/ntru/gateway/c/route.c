/* SPDX-License-Identifier: Apache-2.0 */

#define _GNU_SOURCE

#include "route.h"

#include <string.h>

/* The index of the local address comes first, and then a sockaddr_in or these. */
#define PEER       1
#define V6_PORT    1
#define V6_ADDRESS 3
#define V6_SCOPE   19
#define V6_SIZE    23

/* Where a mapped address has its IPv4 address. */
#define MAPPED 12

void ntru_route_watch(int socket)
{
	const int on = 1;

	/* An IPv6 socket takes both, as it hears IPv4 too. An IPv4 socket refuses the second. */
	(void)setsockopt(socket, IPPROTO_IP, IP_PKTINFO, &on, sizeof(on));
	(void)setsockopt(socket, IPPROTO_IPV6, IPV6_RECVPKTINFO, &on, sizeof(on));
}

struct msghdr ntru_route_expect(struct ntru_route *route, struct iovec *data)
{
	return (struct msghdr){
		.msg_name = &route->peer,
		.msg_namelen = sizeof(route->peer),
		.msg_iov = data,
		.msg_iovlen = 1,
		.msg_control = route->control,
		.msg_controllen = sizeof(route->control),
	};
}

/* For a broadcast, IPv4 names an address of the interface. A multicast leaves it to Linux. */
static struct in6_addr asked(struct msghdr *received)
{
	struct in6_addr local = IN6ADDR_ANY_INIT;

	for (struct cmsghdr *each = CMSG_FIRSTHDR(received); each != NULL;
	     each = CMSG_NXTHDR(received, each)) {
		struct in_pktinfo v4;
		struct in6_pktinfo v6;

		if (each->cmsg_level == IPPROTO_IP && each->cmsg_type == IP_PKTINFO) {
			memcpy(&v4, CMSG_DATA(each), sizeof(v4));
			local = (struct in6_addr){.s6_addr = {[MAPPED - 2] = 0xff, 0xff}};
			memcpy(&local.s6_addr[MAPPED], &v4.ipi_spec_dst, sizeof(v4.ipi_spec_dst));
			break;
		}
		if (each->cmsg_level == IPPROTO_IPV6 && each->cmsg_type == IPV6_PKTINFO) {
			memcpy(&v6, CMSG_DATA(each), sizeof(v6));
			local = IN6_IS_ADDR_MULTICAST(&v6.ipi6_addr) ? local : v6.ipi6_addr;
		}
	}
	return local;
}

static uint8_t index_of(struct ntru_routes *routes, const struct in6_addr *local)
{
	for (size_t i = 0; i < routes->added && i <= UINT8_MAX; i++) {
		if (memcmp(&routes->locals[i], local, sizeof(*local)) == 0) {
			return (uint8_t)i;
		}
	}

	const uint8_t oldest = (uint8_t)routes->added++;

	routes->locals[oldest] = *local;
	return oldest;
}

void ntru_route_pack(struct ntru_routes *routes, struct msghdr *received,
		     struct ntru_address *packed)
{
	const struct ntru_route *route = received->msg_name;
	const struct sockaddr_in6 *v6 = &route->peer.v6;
	const struct in6_addr local = asked(received);

	packed->bytes[0] = index_of(routes, &local);
	if (route->peer.any.sa_family == AF_INET) {
		packed->len = PEER + sizeof(route->peer.v4);
		memcpy(packed->bytes + PEER, &route->peer.v4, sizeof(route->peer.v4));
		return;
	}
	packed->len = V6_SIZE;
	memcpy(packed->bytes + V6_PORT, &v6->sin6_port, V6_ADDRESS - V6_PORT);
	memcpy(packed->bytes + V6_ADDRESS, &v6->sin6_addr, V6_SCOPE - V6_ADDRESS);
	memcpy(packed->bytes + V6_SCOPE, &v6->sin6_scope_id, V6_SIZE - V6_SCOPE);
}

static void attach(struct msghdr *header, int level, int type, const void *data, size_t len)
{
	struct cmsghdr *control = CMSG_FIRSTHDR(header);

	control->cmsg_level = level;
	control->cmsg_type = type;
	control->cmsg_len = CMSG_LEN(len);
	memcpy(CMSG_DATA(control), data, len);
	header->msg_controllen = CMSG_SPACE(len);
}

struct msghdr ntru_route_unpack(const struct ntru_routes *routes, const struct ntru_address *packed,
				struct ntru_route *route, struct iovec *data)
{
	const struct in6_addr *local = &routes->locals[packed->bytes[0]];
	struct sockaddr_in6 *v6 = &route->peer.v6;
	struct msghdr header = ntru_route_expect(route, data);

	memset(route, 0, sizeof(*route));
	if (packed->len == V6_SIZE) {
		v6->sin6_family = AF_INET6;
		memcpy(&v6->sin6_port, packed->bytes + V6_PORT, V6_ADDRESS - V6_PORT);
		memcpy(&v6->sin6_addr, packed->bytes + V6_ADDRESS, V6_SCOPE - V6_ADDRESS);
		memcpy(&v6->sin6_scope_id, packed->bytes + V6_SCOPE, V6_SIZE - V6_SCOPE);
	} else {
		memcpy(&route->peer.v4, packed->bytes + PEER, sizeof(route->peer.v4));
	}
	if (IN6_IS_ADDR_V4MAPPED(local)) {
		struct in_pktinfo source = {0};

		memcpy(&source.ipi_spec_dst, &local->s6_addr[MAPPED], sizeof(source.ipi_spec_dst));
		attach(&header, IPPROTO_IP, IP_PKTINFO, &source, sizeof(source));
	} else if (IN6_IS_ADDR_UNSPECIFIED(local)) {
		header.msg_controllen = 0;
	} else {
		const struct in6_pktinfo source = {.ipi6_addr = *local};

		attach(&header, IPPROTO_IPV6, IPV6_PKTINFO, &source, sizeof(source));
	}
	return header;
}
