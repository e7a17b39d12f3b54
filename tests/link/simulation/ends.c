/* SPDX-License-Identifier: Apache-2.0 */

#include "ends.h"

#include <errno.h>
#include <string.h>

#include "../../support/prng.h"
#include "base/bytes.h"

/* A payload is the boot, sequence, age and count of drops, and then the data. */
#define DATA_AT     16
#define RECORD_SIZE (NTRU_SESSION_OVERHEAD + DATA_AT + NTRU_READING_DATA_MAX)

struct ends_tally ends_tally;
struct ntru_channel node_channel;
struct ntru_channel gateway_channel;

static struct prng prng;
static struct ntru_workspace workspace;
struct ntru_ctx ends_ctx = {.workspace = &workspace, .random = prng_fill, .random_user = &prng};

/* What survives a reset. */
static struct {
	uint8_t blobs[2][NTRU_PRIVATE_KEY_SIZE_MAX];
	struct ntru_private_key node_key;
	struct ntru_private_key gateway_key;
	uint8_t node_public[NTRU_PUBLIC_KEY_SIZE_MAX];
	size_t node_public_len;
	uint8_t secret[NTRU_LINK_SECRET_SIZE];
	struct ntru_link_identity identity;
	uint32_t sent;
	uint32_t received;
} kept;

/* The memory of a channel. */
struct room {
	struct ntru_reassembly reassembly;
	struct ntru_dispatch dispatches[2];
	uint8_t in[NTRU_SESSION_WELCOME_SIZE_MAX];
	uint8_t out[2][NTRU_SESSION_WELCOME_SIZE_MAX];
};

static struct {
	struct room room;
	struct ntru_link_sender sender;
	struct ntru_session_node session;
	uint8_t record[RECORD_SIZE];
	struct ntru_reading offered;
	uint32_t offered_id;
} node;

static struct {
	struct room room;
	struct ntru_link_gateway link;
	struct ntru_session_gateway session;
	struct ntru_session_slot slot;
	struct ntru_session_reply reply;
	uint8_t buffer[NTRU_SESSION_OVERHEAD + NTRU_PUBLIC_KEY_SIZE_MAX];
	struct ntru_address from;
	uint32_t commands_done;
	uint32_t commands_given;
} gateway;

static int64_t now(void *user)
{
	(void)user;
	return ends_now();
}

static uint32_t short_now(void *user)
{
	return (uint32_t)now(user);
}

static int secret_of(void *user, uint32_t id, uint8_t *secret)
{
	(void)user;
	memcpy(secret, kept.secret, sizeof(kept.secret));
	return id == ENDS_NODE ? 0 : -ENOENT;
}

static struct ntru_channel channel_in(struct room *room, struct ntru_transport *transport,
				      bool is_gateway)
{
	room->reassembly = (struct ntru_reassembly){.buffer = room->in, .size = sizeof(room->in)};
	for (size_t i = 0; i < 2; i++) {
		/* A node copies its records, and saves the RAM for a copy of its hello. */
		room->dispatches[i] = (struct ntru_dispatch){
			.buffer = room->out[i],
			.size = is_gateway ? sizeof(room->out[i]) : RECORD_SIZE,
			.borrow = !is_gateway,
		};
	}
	return (struct ntru_channel){
		.transport = transport,
		.gateway = is_gateway,
		.now = short_now,
		.secret = secret_of,
		.reassemblies = &room->reassembly,
		.reassembly_count = 1,
		.dispatches = room->dispatches,
		.dispatch_count = 2,
	};
}

static int reserve(void *user, uint32_t reserved)
{
	(void)user;
	kept.sent = reserved;
	return 0;
}

static int node_send(void *user, const uint8_t *message, size_t len)
{
	(void)user;
	return ntru_channel_send(&node_channel, ENDS_NODE, NULL, message, len);
}

static int node_next(void *user, uint8_t *payload, size_t size, uint32_t *id)
{
	struct ntru_reading reading;
	const int err = ntru_queue_peek(&ends_queue, &reading, (uint64_t)now(user));

	if (err != 0 || size < DATA_AT + (size_t)reading.len) {
		return err == -ENOENT ? -ENODATA : -EIO;
	}
	if (reading.boot != node.offered.boot || reading.sequence != node.offered.sequence) {
		node.offered_id++;
	}
	node.offered = reading;
	*id = node.offered_id;
	put_be32(payload, reading.boot);
	put_be32(payload + 4, reading.sequence);
	put_be32(payload + 8, reading.age_ms);
	put_be32(payload + 12, reading.dropped);
	memcpy(payload + DATA_AT, reading.data, reading.len);
	return DATA_AT + reading.len;
}

static int node_acknowledged(void *user, uint32_t id)
{
	(void)user;
	if (id != node.offered_id) {
		return 0;
	}

	const int err = ntru_queue_remove(&ends_queue, node.offered.boot, node.offered.sequence);

	return err == -ENOENT ? 0 : err;
}

static int node_command(void *user, const uint8_t *payload, size_t len)
{
	(void)user;
	return len == 1 && payload[0] == '!' ? 0 : -EINVAL;
}

void node_boot(struct ntru_transport *transport)
{
	memset(&node, 0, sizeof(node));
	node_channel = channel_in(&node.room, transport, false);
	node.sender = (struct ntru_link_sender){
		.identity = &kept.identity, .reserved = kept.sent, .block = 4, .reserve = reserve};
	node.session = (struct ntru_session_node){
		.ctx = &ends_ctx,
		.sender = &node.sender,
		.key = &kept.node_key,
		.record = node.record,
		.record_size = sizeof(node.record),
		.now = now,
		.send = node_send,
		.next = node_next,
		.acknowledged = node_acknowledged,
		.command = node_command,
	};
}

uint32_t node_step(uint32_t timeout_ms)
{
	uint8_t *message;
	uint32_t wait_ms = 0;
	const int len = ntru_channel_receive(&node_channel, NULL, &message, timeout_ms);

	if (len > 0) {
		NTRU_IGNORE(ntru_session_node_receive(&node.session, message, (size_t)len));
	}
	NTRU_IGNORE(ntru_session_node_poll(&node.session, &wait_ms));
	return wait_ms;
}

static int find(void *user, uint32_t id, struct ntru_link_peer *peer)
{
	(void)user;
	*peer = (struct ntru_link_peer){
		.secret = kept.secret,
		.counter = kept.received,
		.key = kept.node_public,
		.key_len = kept.node_public_len,
	};
	return id == ENDS_NODE ? 0 : -ENOENT;
}

static int store(void *user, uint32_t id, uint32_t counter)
{
	(void)user;
	(void)id;
	kept.received = counter;
	return 0;
}

static int gateway_send(void *user, uint32_t id, const uint8_t *message, size_t len)
{
	(void)user;
	return ntru_channel_send(&gateway_channel, id, &gateway.from, message, len);
}

static int deliver(void *user, uint32_t id, const uint8_t *payload, size_t len)
{
	(void)user;
	if (len < DATA_AT || len > DATA_AT + NTRU_READING_DATA_MAX) {
		return -EBADMSG;
	}

	struct ntru_reading reading = {
		.node = id,
		.boot = get_be32(payload),
		.sequence = get_be32(payload + 4),
		.age_ms = get_be32(payload + 8),
		.dropped = get_be32(payload + 12),
		.len = (uint8_t)(len - DATA_AT),
	};

	memcpy(reading.data, payload + DATA_AT, reading.len);
	return ends_output(&reading);
}

static int next_command(void *user, uint32_t id, uint8_t *payload, size_t size, uint32_t *number)
{
	(void)user;
	(void)id;
	if (gateway.commands_done == gateway.commands_given || size == 0) {
		return -ENODATA;
	}
	*number = gateway.commands_done;
	payload[0] = '!';
	return 1;
}

static void command_done(void *user, uint32_t id, uint32_t number)
{
	(void)user;
	(void)id;
	gateway.commands_done = number + 1;
	ends_tally.commands++;
}

static void opened(void *user, uint32_t id, const uint8_t *key_id)
{
	(void)user;
	(void)id;
	(void)key_id;
	ends_tally.sessions++;
}

void gateway_boot(struct ntru_transport *transport)
{
	memset(&gateway, 0, sizeof(gateway));
	gateway_channel = channel_in(&gateway.room, transport, true);
	gateway.link = (struct ntru_link_gateway){
		.keys = &kept.gateway_key, .key_count = 1, .find = find, .store = store};
	gateway.session = (struct ntru_session_gateway){
		.ctx = &ends_ctx,
		.link = &gateway.link,
		.slots = &gateway.slot,
		.slot_count = 1,
		.replies = &gateway.reply,
		.reply_count = 1,
		.buffer = gateway.buffer,
		.buffer_size = sizeof(gateway.buffer),
		.now = now,
		.send = gateway_send,
		.deliver = deliver,
		.command = next_command,
		.command_done = command_done,
		.opened = opened,
	};
}

void gateway_command(void)
{
	gateway.commands_given++;
}

void gateway_step(uint32_t timeout_ms)
{
	uint8_t *message;
	const int len = ntru_channel_receive(&gateway_channel, &gateway.from, &message, timeout_ms);

	if (len > 0) {
		NTRU_IGNORE(ntru_session_gateway_receive(&gateway.session, message, (size_t)len));
	}
}

int ends_enrol(uint64_t seed)
{
	const struct ntru_set *set = NTRU_SET(EES443EP1);

	memset(&kept, 0, sizeof(kept));
	ends_tally = (struct ends_tally){0};
	prng.state = seed;
	prng_fill(&prng, kept.secret, sizeof(kept.secret));

	int len = ntru_keygen(&ends_ctx, set, &kept.node_key, kept.blobs[0], sizeof(kept.blobs[0]));

	if (len > 0) {
		len = ntru_keygen(&ends_ctx, set, &kept.gateway_key, kept.blobs[1],
				  sizeof(kept.blobs[1]));
	}
	if (len > 0) {
		len = ntru_public_key_export(&kept.node_key.public_key, NTRU_FORMAT_BLOB,
					     kept.node_public, sizeof(kept.node_public));
	}
	if (len < 0) {
		return len;
	}
	kept.node_public_len = (size_t)len;
	kept.identity = (struct ntru_link_identity){
		.node = ENDS_NODE, .secret = kept.secret, .gateway = kept.gateway_key.public_key};
	return 0;
}
