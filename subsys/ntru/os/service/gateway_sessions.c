/* SPDX-License-Identifier: Apache-2.0 */

/* Sessions: the keys and the nodes are those of the keyring, which the shell can change. */

#include <errno.h>
#include <string.h>

#include <zephyr/sys/byteorder.h>

#include <ntru/fragment.h>
#include <ntru/keys.h>
#include <ntru/session.h>
#include <ntru/transport_uart.h>

#include "os/service/gateway.h"

#define NODES CONFIG_NTRU_GATEWAY_NODES
/* Bluetooth needs the RAM, and has only so many nodes connected at a time. */
#define HANDSHAKES     (IS_ENABLED(CONFIG_NTRU_GATEWAY_BLE) ? 5 : 8)
#define BACKLOG_FRAMES (IS_ENABLED(CONFIG_NTRU_GATEWAY_BLE) ? 2 : 4)

static struct ntru_keyring ring;
static struct ntru_session_gateway *const sessions = &ntru_gateway_core.sessions;
static struct ntru_session_slot slots[NODES];
static struct ntru_dictionary dictionaries[NODES];
static struct ntru_session_reply replies[HANDSHAKES];
static uint8_t buffer[NTRU_SESSION_OVERHEAD + PAYLOAD_MAX];

static uint8_t inbox[NTRU_SESSION_WELCOME_SIZE_MAX];
static uint8_t backlog[BACKLOG_FRAMES * NTRU_FRAME_SIZE(sizeof(inbox))];
static struct ntru_uart_transport line;
static struct ntru_channel wire;

/* Commands that wait for their node's next reading. The ring's lock guards them. */
static struct order {
	uint32_t node;
	uint32_t id;
	uint8_t len; /* 0 if this place is free */
	uint8_t bytes[NTRU_GATEWAY_COMMAND_MAX];
} orders[NODES];

static struct order *order_for(uint32_t node)
{
	ARRAY_FOR_EACH_PTR(orders, order)
	{
		if (order->len != 0 && order->node == node) {
			return order;
		}
	}
	return NULL;
}

static int64_t now(void *user)
{
	return k_uptime_get();
}

uint32_t ntru_gateway_now_32(void *user)
{
	return k_uptime_get_32();
}

int ntru_gateway_secret(void *user, uint32_t node, uint8_t *secret)
{
	struct ntru_enrolment enrolled;

	k_mutex_lock(&ring.lock, K_FOREVER);

	const int err = ntru_keyring_find(&ring, node, &enrolled);

	if (err == 0 && secret != NULL) {
		memcpy(secret, enrolled.secret, NTRU_LINK_SECRET_SIZE);
	}
	k_mutex_unlock(&ring.lock);
	return err;
}

static int command(void *user, uint32_t node, uint8_t *payload, size_t size, uint32_t *id)
{
	const struct order *order = order_for(node);

	if (order == NULL) {
		return ntru_gateway_relay_command(node, payload, size, id);
	}
	memcpy(payload, order->bytes, order->len);
	*id = order->id;
	return order->len;
}

static void command_done(void *user, uint32_t node, uint32_t id)
{
	const struct ntru_gateway_config *config = ntru_gateway_application;
	struct order *order = order_for(node);

	if (order != NULL && order->id == id) {
		const struct order done = *order;

		order->len = 0;
		if (config->command_done != NULL) {
			config->command_done(config->user, node, done.bytes, done.len);
		}
	} else {
		ntru_gateway_relay_done(node, id);
	}
}

static void opened(void *user, uint32_t node, const uint8_t *key_id)
{
	const int err = ntru_keyring_note_use(&ring, node, key_id);

	say("node %u: session opened with key %08x\n", node, sys_get_be32(key_id));
	if (err != 0) {
		say("node %u: cannot record its key (error %d)\n", node, err);
	}
	/* If this fails, the next session tries again. */
	NTRU_IGNORE(ntru_update_confirm());
}

static void revoked(void *user, uint32_t node)
{
	struct order *order = order_for(node);

	ntru_session_gateway_forget(sessions, node);
	if (order != NULL) {
		order->len = 0;
	}
}

static int place_order(uint32_t node, const uint8_t *bytes, size_t len)
{
	static uint32_t orders_placed;
	struct ntru_enrolment enrolled;
	struct order *order = order_for(node);

	for (size_t i = 0; order == NULL && i < ARRAY_SIZE(orders); i++) {
		order = orders[i].len == 0 ? &orders[i] : NULL;
	}
	if (order == NULL || ntru_keyring_find(&ring, node, &enrolled) != 0) {
		return -ENOENT;
	}
	*order = (struct order){.node = node, .id = ++orders_placed, .len = (uint8_t)len};
	memcpy(order->bytes, bytes, len);
	return 0;
}

int ntru_gateway_command(uint32_t node, const uint8_t *bytes, size_t len)
{
	int err =
		bytes == NULL || !IN_RANGE(len, 1, NTRU_GATEWAY_COMMAND_MAX) ? -EMSGSIZE : -ENOENT;

	if (err == -ENOENT && ring.ctx != NULL) {
		k_mutex_lock(&ring.lock, K_FOREVER);
		err = place_order(node, bytes, len);
		k_mutex_unlock(&ring.lock);
	}
	return err;
}

int ntru_gateway_mode_start(void)
{
	int err = ntru_key_store_open_default(&ring.store);

	*sessions = (struct ntru_session_gateway){
		.ctx = sessions->ctx,
		.link = &ring.link,
		.slots = slots,
		.slot_count = ARRAY_SIZE(slots),
		.replies = replies,
		.reply_count = ARRAY_SIZE(replies),
		.buffer = buffer,
		.buffer_size = sizeof(buffer),
		.now = now,
		.command = command,
		.command_done = command_done,
		.opened = opened,
	};
	ntru_gateway_core.dictionaries = dictionaries;
	ring.revoked = revoked;
	ring.link.stats = &ntru_gateway_stats;
	if (err == 0) {
		err = ntru_keyring_load(&ring, sessions->ctx);
	}
	if (err != 0) {
		return ntru_gateway_stop("key or counter store", err);
	}
	err = ntru_gateway_relay_start(&ring);
	if (err != 0) {
		return ntru_gateway_stop("generator", err);
	}
	/* A UART carries any message whole, so the channel needs no room for fragments. */
	err = ntru_uart_transport_init(&line, LINE, sizeof(inbox), inbox, sizeof(inbox), backlog,
				       sizeof(backlog));
	if (err != 0) {
		return ntru_gateway_stop("link's UART", err);
	}
	line.reader.stats = &ntru_gateway_stats;
	wire = (struct ntru_channel){
		.transport = &line.transport, .gateway = true, .now = ntru_gateway_now_32};

	char facts[64];

	snprintk(facts, sizeof(facts), "keys=%zu nodes=%zu damaged=%zu", ring.link.key_count,
		 ntru_keyring_count(&ring), ntru_key_store_damaged(&ring.store));
	ntru_gateway_announce(facts);
	if (ring.link.key_count == 0) {
		say("no key yet: make one, or restore a backup; see "
		    "docs/reference/zephyr-gateway.md\n");
	}
	if (IS_ENABLED(CONFIG_NTRU_KEYRING_SHELL)) {
		ntru_keyring_shell_attach(&ring);
	}
	err = IS_ENABLED(CONFIG_NTRU_GATEWAY_BLE) ? ntru_gateway_ble_start(&ring) : 0;
	return err == 0 && IS_ENABLED(CONFIG_NTRU_GATEWAY_LORA) ? ntru_gateway_lora_start() : err;
}

bool ntru_gateway_serve_channel(struct ntru_channel *channel, uint32_t timeout_ms)
{
	const struct ntru_link_stats before = ntru_gateway_stats;
	struct ntru_address from;
	uint8_t *message;
	const int len = ntru_channel_receive(channel, &from, &message, timeout_ms);

	k_mutex_lock(&ring.lock, K_FOREVER);
	if (len > 0) {
		(void)ntru_gateway_core_receive(&ntru_gateway_core, channel, &from, message, len);
	}
	ntru_session_gateway_expire(sessions);
	k_mutex_unlock(&ring.lock);
	return memcmp(&before, &ntru_gateway_stats, sizeof(before)) != 0;
}

bool ntru_gateway_serve(uint32_t timeout_ms)
{
	return ntru_gateway_serve_channel(&wire, timeout_ms);
}

void ntru_gateway_report(void)
{
	k_mutex_lock(&ring.lock, K_FOREVER);
	ntru_gateway_print_totals(ntru_uart_lost(&line.receiver));
	k_mutex_unlock(&ring.lock);
}
