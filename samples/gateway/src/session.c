/* SPDX-License-Identifier: Apache-2.0 */

/* Sessions: the keys and the nodes are those of the keyring, which the shell can change. */

#include <errno.h>
#include <string.h>

#include <zephyr/sys/byteorder.h>

#include <ntru/fragment.h>
#include <ntru/keys.h>
#include <ntru/session.h>
#include <ntru/transport_uart.h>

#include "command.h"
#include "sessions.h"

#define NODES      64
#define HANDSHAKES 8

static struct ntru_keyring ring;
static struct ntru_session_gateway gateway;
static struct ntru_session_slot slots[NODES];
static struct ntru_session_reply replies[HANDSHAKES];
static uint8_t buffer[NTRU_SESSION_OVERHEAD + PAYLOAD_MAX];

static uint8_t inbox[NTRU_SESSION_WELCOME_SIZE_MAX];
static uint8_t backlog[4 * NTRU_FRAME_SIZE(sizeof(inbox))];
static struct ntru_uart_transport line;
static struct ntru_channel wire;

/* Where the message in hand came from. The ring's lock guards it. */
static struct {
	struct ntru_channel *channel;
	struct ntru_address address;
} origin;

/* Intervals that wait for their node's next reading. The ring's lock guards them. */
static struct order {
	uint32_t node;
	uint32_t seconds; /* 0 if this place is free */
	uint32_t id;
} orders[NODES];

static struct order *order_for(uint32_t node)
{
	ARRAY_FOR_EACH_PTR(orders, order)
	{
		if (order->seconds != 0 && order->node == node) {
			return order;
		}
	}
	return NULL;
}

static int64_t now(void *user)
{
	return k_uptime_get();
}

uint32_t now_32(void *user)
{
	return k_uptime_get_32();
}

static int send(void *user, uint32_t node, const uint8_t *message, size_t len)
{
	return ntru_channel_send(origin.channel, node, &origin.address, message, len);
}

static int deliver(void *user, uint32_t node, const uint8_t *payload, size_t len)
{
	char members[MEMBERS_SIZE];

	snprintk(members, sizeof(members), ",\"session\":\"%u-%08x\",\"record\":%u%s",
		 gateway.arrival.session, gateway.arrival.nonce, gateway.arrival.record,
		 gateway.arrival.anew ? ",\"anew\":true" : "");
	return readings_print(node, payload, len, members);
}

static int command(void *user, uint32_t node, uint8_t *payload, size_t size, uint32_t *id)
{
	const struct order *order = order_for(node);

	if (order == NULL) {
		return -ENODATA;
	}
	payload[0] = COMMAND_INTERVAL;
	sys_put_be32(order->seconds, &payload[1]);
	*id = order->id;
	return COMMAND_INTERVAL_SIZE;
}

static void command_done(void *user, uint32_t node, uint32_t id)
{
	struct order *order = order_for(node);

	if (order != NULL && order->id == id) {
		say("node %u: interval is now %u s\n", node, order->seconds);
		order->seconds = 0;
	}
}

static void opened(void *user, uint32_t node, const uint8_t *key_id)
{
	const int err = ntru_keyring_note_use(&ring, node, key_id);

	say("node %u: session opened with key %08x\n", node, sys_get_be32(key_id));
	if (err != 0) {
		say("node %u: cannot record its key (error %d)\n", node, err);
	}
	ntru_update_confirm();
}

static struct ntru_session_gateway gateway = {
	.ctx = &ctx,
	.link = &ring.link,
	.slots = slots,
	.slot_count = ARRAY_SIZE(slots),
	.replies = replies,
	.reply_count = ARRAY_SIZE(replies),
	.buffer = buffer,
	.buffer_size = sizeof(buffer),
	.now = now,
	.send = send,
	.deliver = deliver,
	.command = command,
	.command_done = command_done,
	.opened = opened,
};

static void revoked(void *user, uint32_t node)
{
	struct order *order = order_for(node);

	ntru_session_gateway_forget(&gateway, node);
	if (order != NULL) {
		order->seconds = 0;
	}
}

static int place_order(uint32_t node, uint32_t seconds)
{
	static uint32_t orders_placed;
	struct ntru_enrolment enrolled;
	struct order *order = order_for(node);

	for (size_t i = 0; order == NULL && i < ARRAY_SIZE(orders); i++) {
		order = orders[i].seconds == 0 ? &orders[i] : NULL;
	}
	if (order == NULL || ntru_keyring_find(&ring, node, &enrolled) != 0) {
		return -ENOENT;
	}
	*order = (struct order){node, seconds, ++orders_placed};
	return 0;
}

static int interval(const struct shell *sh, size_t argc, char **argv)
{
	uint32_t node;
	uint32_t seconds;

	if (!ntru_shell_permitted(sh)) {
		return -EACCES;
	}
	if (!ntru_shell_number(sh, argv[1], &node) || !ntru_shell_number(sh, argv[2], &seconds)) {
		return -EINVAL;
	}
	if (!IN_RANGE(seconds, INTERVAL_MIN_S, INTERVAL_MAX_S)) {
		shell_error(sh, "error: an interval is %d to %d s", INTERVAL_MIN_S, INTERVAL_MAX_S);
		return -EINVAL;
	}

	int err = -ENOENT;

	if (ring.ctx != NULL) {
		k_mutex_lock(&ring.lock, K_FOREVER);
		err = place_order(node, seconds);
		k_mutex_unlock(&ring.lock);
	}
	if (err != 0) {
		shell_error(sh, "error: no such node");
	} else {
		shell_print(sh, "node %u will be told after its next reading", node);
	}
	return err;
}

SHELL_CMD_ARG_REGISTER(interval, NULL, "Set a node's reporting interval: interval ID SECONDS",
		       interval, 3, 0);

int serve_start(void)
{
	int err = ntru_key_store_open_default(&ring.store);

	ring.revoked = revoked;
	ring.link.stats = &stats;
	if (err == 0) {
		err = ntru_keyring_load(&ring, &ctx);
	}
	if (err != 0) {
		return stop("key or counter store", err);
	}
	/* A UART carries any message whole, so the channel needs no room for fragments. */
	err = ntru_uart_transport_init(&line, LINE, sizeof(inbox), inbox, sizeof(inbox), backlog,
				       sizeof(backlog));
	if (err != 0) {
		return stop("link's UART", err);
	}
	line.reader.stats = &stats;
	wire = (struct ntru_channel){.transport = &line.transport, .gateway = true, .now = now_32};

	char facts[64];

	snprintk(facts, sizeof(facts), "keys=%zu nodes=%zu damaged=%zu", ring.link.key_count,
		 ntru_keyring_count(&ring), ntru_key_store_damaged(&ring.store));
	readings_announce(facts);
	if (ring.link.key_count == 0) {
		say("no key yet: make one, or restore a backup; see docs/zephyr-gateway.md\n");
	}
	ntru_keyring_shell_attach(&ring);
	return IS_ENABLED(CONFIG_SAMPLE_BLE) ? radio_start(&ring) : 0;
}

bool serve_channel(struct ntru_channel *channel, uint32_t timeout_ms)
{
	const struct ntru_link_stats before = stats;
	struct ntru_address from;
	uint8_t *message;
	const int len = ntru_channel_receive(channel, &from, &message, timeout_ms);

	k_mutex_lock(&ring.lock, K_FOREVER);
	if (len > 0) {
		origin.channel = channel;
		origin.address = from;
		ntru_session_gateway_receive(&gateway, message, len);
	}
	ntru_session_gateway_expire(&gateway);
	k_mutex_unlock(&ring.lock);
	return memcmp(&before, &stats, sizeof(stats)) != 0;
}

bool serve(uint32_t timeout_ms)
{
	return serve_channel(&wire, timeout_ms);
}

void serve_report(void)
{
	k_mutex_lock(&ring.lock, K_FOREVER);
	print_totals();
	k_mutex_unlock(&ring.lock);
}

uint32_t serve_bytes_lost(void)
{
	return ntru_uart_lost(&line.receiver);
}
