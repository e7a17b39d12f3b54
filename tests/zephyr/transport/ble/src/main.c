/* SPDX-License-Identifier: Apache-2.0 */

/* Both ends of the Bluetooth transport, on Zephyr's host. */

#include <zephyr/ztest.h>

#include <ntru/engine.h>
#include <ntru/transport_ble.h>

#include "controller.h"
#include "exchange.h"

#define FOREIGN_NODE 99

static struct ntru_transport *node;
static struct ntru_transport *gateway;
static uint8_t data[600];

static k_tid_t application;
static struct {
	uint32_t operations;
	uint32_t elsewhere; /* operations and callbacks in any other thread */
	uint32_t connected;
	uint32_t lost;
	uint32_t asked_of_foreign;
	size_t att_mtu;
} seen;

static void note_thread(void)
{
	seen.elsewhere += k_is_in_isr() || k_current_get() != application;
}

static int watch(void *user, const struct ntru_ctx *ctx, const struct ntru_operation *operation)
{
	note_thread();
	seen.operations++;
	return operation->software(ctx, operation);
}

static bool wanted(void *user, uint32_t id)
{
	note_thread();
	seen.asked_of_foreign += id == FOREIGN_NODE;
	return id != FOREIGN_NODE;
}

static void connected(void *user, uint32_t id, size_t att_mtu)
{
	note_thread();
	zassert_equal(id, ENDS_NODE);
	seen.connected++;
	seen.att_mtu = att_mtu;
}

static void lost(void *user, uint32_t id)
{
	note_thread();
	seen.lost++;
}

void exchange_step(void)
{
	for (int i = 0; i < 16; i++) {
		node_step(0);
		gateway_step(0);
	}
	k_msleep(50);
}

/* Lets time pass, and throws away what arrives. */
static void idle(uint32_t ms)
{
	for (const int64_t end = k_uptime_get() + ms; k_uptime_get() < end;) {
		struct ntru_address from = {0};
		uint8_t *packet;

		(void)gateway->receive(gateway, &from, &packet, 50);
		while (node->receive(node, &from, &packet, 0) != -EAGAIN) {
		}
	}
}

static void lose_the_link(void)
{
	air.out_of_range = true;
	air_cut();
	idle(200);
	zassert_equal(ntru_ble_node_att_mtu(), 0);
}

static void link_at(uint16_t att_mtu)
{
	lose_the_link();
	air.att_mtu = att_mtu;
	air.out_of_range = false;
	idle(200);
	zassert_equal(ntru_ble_node_att_mtu(), att_mtu);
	zassert_equal(seen.att_mtu, att_mtu);
}

/* Returns where it came from. */
static struct ntru_address assert_passes(struct ntru_transport *sender,
					 const struct ntru_address *to,
					 struct ntru_transport *receiver, size_t len)
{
	struct ntru_address from = {0};
	uint8_t *packet;

	zassert_ok(sender->send(sender, to, data, len));
	zassert_equal(receiver->receive(receiver, &from, &packet, 100), len);
	zassert_mem_equal(packet, data, len);
	return from;
}

static struct ntru_address node_address(void)
{
	return assert_passes(node, &(struct ntru_address){0}, gateway, 1);
}

ZTEST(ble, test_packets_fill_the_mtu)
{
	static const uint16_t sizes[][2] = {{23, 20}, {247, 244}, {517, 512}};

	ARRAY_FOR_EACH(sizes, i) {
		const size_t mtu = sizes[i][1];

		link_at(sizes[i][0]);
		air.longest = 0;

		const struct ntru_address address = node_address();

		zassert_equal(node->mtu, mtu);
		zassert_equal(gateway->mtu, mtu);
		assert_passes(node, &(struct ntru_address){0}, gateway, mtu);
		assert_passes(gateway, &address, node, mtu);
		zassert_equal(air.longest, mtu + 3);
		zassert_equal(node->send(node, &address, data, mtu + 1), -EMSGSIZE);
		zassert_equal(gateway->send(gateway, &address, data, mtu + 1), -EMSGSIZE);
		zassert_equal(node->send(node, &address, data, 0), -EMSGSIZE);
	}
}

/* From the first packet of a connection to the last of a handshake, five readings and a command. */
static void disconnect_at_each_packet(uint16_t att_mtu, uint32_t at_least)
{
	uint32_t cut = 0;

	air.att_mtu = att_mtu;
	do {
		lose_the_link();
		air.links = 0;
		air.cut_in = ++cut;
		air.out_of_range = false;
		seen.operations = 0;
		idle(200);
		assert_carries_a_session(node, gateway);

		/* Two keys for the test, and then no more NTRU work than one handshake's. */
		zassert_equal(seen.operations, 2 + 7, "%u after cut %u", seen.operations, cut);
		idle(200);
		zassert_equal(air.links, air.cut_in == 0 ? 2 : 1, "after cut %u", cut);
		zassert_equal(ntru_ble_node_att_mtu(), att_mtu);
	} while (air.cut_in == 0);

	TC_PRINT("ATT MTU %u: %u disconnects\n", att_mtu, cut - 1);
	zassert_true(cut > at_least);
}

#define FRAGMENTS(piece)                                                                           \
	((NTRU_SESSION_HELLO_SIZE(EES443EP1) + NTRU_SESSION_WELCOME_SIZE(EES443EP1)) / (piece))

ZTEST(ble, test_a_disconnect_at_each_packet_at_mtu_23)
{
	disconnect_at_each_packet(23, FRAGMENTS(14));
}

ZTEST(ble, test_a_disconnect_at_each_packet_at_mtu_247)
{
	disconnect_at_each_packet(247, FRAGMENTS(238));
}

ZTEST(ble, test_a_disconnect_at_each_packet_at_mtu_517)
{
	disconnect_at_each_packet(517, 2 * FRAGMENTS(255));
}

ZTEST(ble, test_the_mtu_shrinks_in_the_middle_of_a_handshake)
{
	for (uint32_t cut = 1; cut <= FRAGMENTS(238) + 6; cut++) {
		link_at(247);
		air.att_mtu = 23;
		air.cut_in = cut;
		assert_carries_a_session(node, gateway);
		zassert_equal(air.cut_in, 0);
	}
}

/* after() also checks, for every test, that all NTRU work ran in the application's thread. */
ZTEST(ble, test_no_ntru_work_runs_in_a_bluetooth_callback)
{
	link_at(247);
	zassert_ok(ends_enrol(NTRU_SET(EES443EP1), 1000));
	node_boot(node);
	gateway_boot(gateway);
	node_step(0);
	gateway_step(10);
	node_step(10);

	/* Bluetooth has now been handed the whole hello, and has all the time that it wants. */
	zassert_equal(ends_node->ram.channel.stats.fragments_sent, 6);
	seen.operations = 0;
	air.out_of_range = true;
	k_msleep(200);
	zassert_equal(seen.operations, 0);

	/* It was delivered, and waited for this thread. */
	air_cut();
	gateway_step(10);
	zassert_equal(seen.operations, 3);
}

ZTEST(ble, test_the_node_hears_of_each_change_once)
{
	struct ntru_address from = {0};
	uint8_t *packet;

	link_at(247);

	const struct ntru_address address = node_address();
	const uint32_t losses = seen.lost;

	assert_times_out(node);
	assert_times_out(gateway);
	air.out_of_range = true;
	ntru_ble_node_disconnect();
	zassert_equal(node->receive(node, &from, &packet, NTRU_FOREVER), -ENETRESET);
	assert_times_out(node);
	assert_times_out(gateway);
	zassert_equal(seen.lost, losses + 1);
	zassert_equal(node->send(node, &from, data, 1), -ENOTCONN);
	zassert_equal(gateway->send(gateway, &address, data, 1), -ENOTCONN);
	zassert_equal(ntru_ble_gateway_turn_to(&address), -ENOTCONN);

	/* An address outlasts its connection. */
	link_at(517);
	zassert_ok(ntru_ble_gateway_turn_to(&address));
	assert_passes(gateway, &address, node, 512);
	zassert_equal(gateway->send(gateway, &from, data, 1), -ENOTCONN);
	zassert_equal(ntru_ble_node_start(1, &node), -EALREADY);
	zassert_equal(ntru_ble_gateway_start(NULL, &gateway), -EALREADY);
}

ZTEST(ble, test_a_stalled_peer_blocks_no_thread)
{
	link_at(247);

	const struct ntru_address address = node_address();
	const int64_t start = k_uptime_get();

	air.stalled = true;
	for (int i = 0; i < 50; i++) {
		(void)node->send(node, &address, data, 244);
		(void)gateway->send(gateway, &address, data, 244);
	}
	zassert_equal(node->send(node, &address, data, 244), -ENOBUFS);
	zassert_equal(gateway->send(gateway, &address, data, 244), -ENOBUFS);
	zassert_equal(k_uptime_get(), start);

	air.stalled = false;
	link_at(247);
	assert_carries_a_session(node, gateway);
}

ZTEST(ble, test_a_foreign_node_is_left_alone)
{
	lose_the_link();
	air.mute = FOREIGN_NODE;
	idle(1000);
	zassert_true(seen.asked_of_foreign > 0);
	zassert_equal(air.to_mute, 0);
}

ZTEST(ble, test_nodes_take_turns_when_there_are_too_many)
{
	link_at(247);
	air.mute = ENDS_NODE + 1;
	air.mute_twin = true;
	idle(CONFIG_NTRU_BLE_TURN_MS - 500);
	zassert_equal(air.to_mute, 1);
	zassert_equal(ntru_ble_node_att_mtu(), 247);

	/* Both turns end, but the node that made room does not take the other place at once. */
	idle(1500);
	zassert_equal(air.to_mute, 2);
	zassert_equal(ntru_ble_node_att_mtu(), 0);
	idle(CONFIG_NTRU_BLE_TURN_MS);
	zassert_equal(ntru_ble_node_att_mtu(), 247);

	air.mute = 0;
	air.mute_twin = false;
	idle(11000);
}

ZTEST(ble, test_a_node_that_answers_nothing_is_dropped)
{
	lose_the_link();
	air.mute = ENDS_NODE + 1;
	idle(200);
	air.mute = 0;
	idle(9000);
	zassert_equal(air.hang_ups, 0);
	idle(2000);
	zassert_equal(air.hang_ups, 1);
}

ZTEST(ble, test_strangers_cannot_keep_the_gateway_out)
{
	lose_the_link();
	for (int i = 0; i < CONFIG_BT_MAX_CONN; i++) {
		air_add_stranger();
		idle(50);
	}
	air.out_of_range = false;
	idle(9000);
	zassert_false(air.advertising);
	idle(3000);
	zassert_not_equal(ntru_ble_node_att_mtu(), 0);

	/* A free connection is still offered, but not to gateways. */
	zassert_true(air.advertising);
	zassert_equal(air.advertised_len, 3);
}

ZTEST(ble, test_the_node_sleeps_but_for_long_exchanges)
{
	struct ntru_airtime before;
	struct ntru_airtime after;

	link_at(247);
	zassert_equal(air.latency, 0);
	idle(6000);
	zassert_equal(air.latency, 32);

	/* In 99 s: 100 connection events, and 98 or 99 times three short advertisements. */
	ntru_ble_node_airtime(&before);
	idle(99000);
	ntru_ble_node_airtime(&after);
	zassert_within(after.send_us - before.send_us, 100 * 80 + 99 * 3 * 152, 3 * 152 + 80);

	const struct ntru_address address =
		assert_passes(node, &(struct ntru_address){0}, gateway, 100);

	ntru_ble_node_airtime(&before);
	zassert_true(before.send_us >= after.send_us + ntru_ble_node_airtime_of(100).send_us);
	assert_passes(gateway, &address, node, 32);
	idle(300);
	zassert_equal(air.latency, 32);

	node_address();
	node_address();
	idle(300);
	zassert_equal(air.latency, 0);
	idle(6000);
	zassert_equal(air.latency, 32);
}

static void *setup(void)
{
	static const struct ntru_engine engine = {.operation = watch};
	const struct ntru_ble_gateway_callbacks callbacks = {wanted, connected, lost};

	ARRAY_FOR_EACH(data, i) {
		data[i] = (uint8_t)(7 * i + 1);
	}
	ends_ctx.engine = &engine;
	zassert_ok(ntru_ble_node_start(ENDS_NODE, &node));
	zassert_ok(ntru_ble_gateway_start(&callbacks, &gateway));
	return NULL;
}

static void before(void *fixture)
{
	application = k_current_get();
	air.att_mtu = 247;
	air.cut_in = air.mute = air.to_mute = air.hang_ups = 0;
}

static void after(void *fixture)
{
	zassert_equal(seen.elsewhere, 0);
}

ZTEST_SUITE(ble, NULL, setup, before, after, NULL);
