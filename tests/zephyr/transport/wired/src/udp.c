/* SPDX-License-Identifier: Apache-2.0 */

/* Sockets of this test's own, on the loopback interface of the stack inside this program. */

#include <zephyr/net/loopback.h>

#include <ntru/transport_udp.h>

#include "exchange.h"

#define MTU 512

static const struct sockaddr_in v4 = {
	.sin_family = AF_INET, .sin_port = htons(4242), .sin_addr = INADDR_LOOPBACK_INIT};
static const struct sockaddr_in6 v6 = {
	.sin6_family = AF_INET6, .sin6_port = htons(4242), .sin6_addr = IN6ADDR_LOOPBACK_INIT};
static const struct ntru_address nowhere;

enum {
	GATEWAY,
	NODE,
	OTHER,
	ENDS
};

static struct ntru_udp_transport endpoints[ENDS];
static uint8_t buffers[ENDS][MTU];

static int open_end(size_t end, const void *local, const void *peer, size_t mtu)
{
	return ntru_udp_transport_open(&endpoints[end], local, peer, mtu, buffers[end], mtu);
}

static void connect(const void *address, size_t mtu)
{
	zassert_ok(open_end(GATEWAY, address, NULL, mtu));
	zassert_ok(open_end(NODE, NULL, address, mtu));
}

static int put(size_t end, const struct ntru_address *to, const void *packet, size_t len)
{
	return endpoints[end].transport.send(&endpoints[end].transport, to, packet, len);
}

static int get(size_t end, struct ntru_address *from)
{
	uint8_t *packet;

	*from = nowhere;
	return endpoints[end].transport.receive(&endpoints[end].transport, from, &packet, 20);
}

static void before(void *fixture)
{
	for (size_t end = 0; end < ENDS; end++) {
		endpoints[end].socket = -1;
	}
}

static void after(void *fixture)
{
	loopback_set_packet_drop_ratio(0);
	for (size_t end = 0; end < ENDS; end++) {
		ntru_udp_transport_close(&endpoints[end]);
	}
}

ZTEST_SUITE(udp, NULL, NULL, before, after, NULL);

ZTEST(udp, test_a_session_over_ipv4)
{
	connect(&v4, MTU);
	assert_times_out(&endpoints[NODE].transport);
	assert_carries_a_session(&endpoints[NODE].transport, &endpoints[GATEWAY].transport);
}

ZTEST(udp, test_a_session_over_ipv6)
{
	connect(&v6, MTU);
	assert_carries_a_session(&endpoints[NODE].transport, &endpoints[GATEWAY].transport);
}

ZTEST(udp, test_a_session_in_20_byte_datagrams_with_loss)
{
	connect(&v4, 20);
	zassert_ok(loopback_set_packet_drop_ratio(0.3F));
	assert_carries_a_session(&endpoints[NODE].transport, &endpoints[GATEWAY].transport);
	zassert_true(loopback_get_num_dropped_packets() > 50);
}

ZTEST(udp, test_each_node_gets_its_own_answer)
{
	struct ntru_address first;
	struct ntru_address second;

	connect(&v4, MTU);
	zassert_ok(open_end(OTHER, NULL, &v4, MTU));
	zassert_ok(put(NODE, &nowhere, "1", 1));
	zassert_ok(put(OTHER, &nowhere, "22", 2));
	zassert_equal(get(GATEWAY, &first), 1);
	zassert_equal(get(GATEWAY, &second), 2);
	zassert_ok(put(GATEWAY, &second, "4444", 4));
	zassert_ok(put(GATEWAY, &first, "333", 3));
	zassert_equal(get(NODE, &first), 3);
	zassert_equal(get(OTHER, &second), 4);
	zassert_mem_equal(buffers[NODE], "333", 3);
}

ZTEST(udp, test_a_datagram_that_does_not_fit_is_dropped_whole)
{
	struct ntru_address from;

	zassert_ok(open_end(GATEWAY, &v4, NULL, 20));
	zassert_ok(open_end(NODE, NULL, &v4, MTU));
	zassert_ok(put(NODE, &nowhere, buffers[NODE], 21));
	zassert_ok(put(NODE, &nowhere, buffers[NODE], 20));
	zassert_equal(get(GATEWAY, &from), -EBADMSG);
	zassert_equal(get(GATEWAY, &from), 20);
}

ZTEST(udp, test_there_is_no_default_peer)
{
	struct sockaddr_in portless = v4;
	const struct sockaddr_in addressless = {.sin_family = AF_INET, .sin_port = v4.sin_port};

	portless.sin_port = 0;
	zassert_equal(open_end(NODE, NULL, NULL, MTU), -EINVAL);
	zassert_equal(open_end(NODE, NULL, &portless, MTU), -EINVAL);
	zassert_equal(open_end(NODE, NULL, &addressless, MTU), -EINVAL);
	zassert_ok(open_end(GATEWAY, &v4, NULL, MTU));
	zassert_equal(put(GATEWAY, &nowhere, "1", 1), -EDESTADDRREQ);
}

ZTEST(udp, test_a_failed_open_leaves_no_socket)
{
	const struct sockaddr unknown = {.sa_family = AF_UNSPEC};
	struct ntru_address from;

	zassert_equal(open_end(NODE, &v6, &v4, MTU), -EINVAL);
	zassert_equal(open_end(NODE, &v4, NULL, 19), -EINVAL);
	zassert_equal(open_end(NODE, &unknown, NULL, MTU), -EAFNOSUPPORT);
	zassert_ok(open_end(GATEWAY, &v4, NULL, MTU));
	for (int i = 0; i < 2 * CONFIG_ZVFS_OPEN_MAX; i++) {
		zassert_equal(open_end(OTHER, &v4, NULL, MTU), -EADDRINUSE);
	}
	zassert_equal(get(OTHER, &from), -EBADF);
}
