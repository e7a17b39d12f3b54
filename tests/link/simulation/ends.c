/* SPDX-License-Identifier: Apache-2.0 */

#include "ends.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "../../support/prng.h"

struct ends ends;
struct ends_node ends_nodes[ENDS_NODES];
struct ends_node *ends_node = ends_nodes;
struct ntru_channel gateway_channel;

static struct prng prng;
static struct ntru_workspace workspace;
struct ntru_ctx ends_ctx = {.workspace = &workspace, .random = prng_fill, .random_user = &prng};

/* All nodes have the same key and secret. */
static struct {
	uint8_t blobs[2][NTRU_PRIVATE_KEY_SIZE_MAX];
	struct ntru_private_key node_key;
	struct ntru_private_key gateway_key;
	uint8_t node_public[NTRU_PUBLIC_KEY_SIZE_MAX];
	size_t node_public_len;
	uint8_t secret[NTRU_LINK_SECRET_SIZE];
	uint32_t received[ENDS_NODES];
} kept;

static struct {
	struct ends_room room;
	struct ntru_link_gateway link;
	struct ntru_gateway service;
	struct ntru_session_slot slots[ENDS_NODES];
	struct ntru_dictionary dictionaries[ENDS_NODES];
	struct ntru_session_reply replies[ENDS_NODES];
	uint8_t buffer[NTRU_SESSION_OVERHEAD + NTRU_PUBLIC_KEY_SIZE_MAX];
	char json[NTRU_SENML_JSON_MAX];
	struct ntru_address from;
	uint32_t commands_done;
	uint32_t commands_given;
} gateway;

static int64_t now(void *user)
{
	(void)user;
	return ends_now();
}

static int reserve(void *user, uint32_t reserved)
{
	struct ends_node *node = user;

	node->flash.reserved = reserved;
	node->flash.writes++;
	return 0;
}

static int load(void *user, unsigned int id, uint8_t *value, size_t size)
{
	const struct ends_node *node = user;
	const size_t len = node->flash.lengths[id];

	memcpy(value, node->flash.values[id], len < size ? len : size);
	return len == 0 ? -ENOENT : (int)len;
}

static int save(void *user, unsigned int id, const uint8_t *value, size_t len)
{
	struct ends_node *node = user;

	memcpy(node->flash.values[id], value, len);
	node->flash.lengths[id] = len;
	node->flash.writes++;
	return 0;
}

static int obey(void *user, const uint8_t *payload, size_t len)
{
	(void)user;
	return len == 1 && payload[0] == '!' ? 0 : -EINVAL;
}

static void event(void *user, enum ntru_session_event what)
{
	(void)user;
	ends.events[what]++;
}

static size_t annotate(void *user, uint32_t sequence, struct ntru_value *notes)
{
	return ends.annotate != NULL ? ends.annotate(user, sequence, notes) : 0;
}

static const struct ntru_node_host host = {.now = now,
					   .load = load,
					   .save = save,
					   .event = event,
					   .command = obey,
					   .annotate = annotate};

void node_boot(struct ntru_transport *transport)
{
	struct ends_node *node = ends_node;

	memset(&node->ram, 0, sizeof(node->ram));
	node->ram.reassembly =
		(struct ntru_reassembly){.buffer = node->ram.in, .size = sizeof(node->ram.in)};
	for (size_t i = 0; i < 2; i++) {
		node->ram.dispatches[i] = (struct ntru_dispatch){.buffer = node->ram.copies[i],
								 .size = NTRU_NODE_RECORD_SIZE,
								 .borrow = true};
	}
	node->ram.channel = (struct ntru_channel){
		.transport = transport,
		.reassemblies = &node->ram.reassembly,
		.reassembly_count = 1,
		.dispatches = node->ram.dispatches,
		.dispatch_count = 2,
	};
	node->ram.sender = (struct ntru_link_sender){.identity = &node->flash.identity,
						     .reserved = node->flash.reserved,
						     .block = 4,
						     .reserve = reserve,
						     .user = node};
	node->ram.session.key = &kept.node_key;
	node->ram.service = (struct ntru_node){
		.host = &host,
		.user = node,
		.ctx = &ends_ctx,
		.sender = &node->ram.sender,
		.channel = &node->ram.channel,
		.record = node->ram.record,
		.queue = &node->queue,
		.session = &node->ram.session,
	};
	ntru_node_core_init(&node->ram.service);
}

uint32_t node_step(uint32_t timeout_ms)
{
	uint32_t wait_ms = 0;

	(void)ntru_node_core_receive(&ends_node->ram.service, timeout_ms);
	(void)ntru_node_core_poll(&ends_node->ram.service, &wait_ms);
	return wait_ms;
}

static uint32_t short_now(void *user)
{
	return (uint32_t)now(user);
}

static int secret_of(void *user, uint32_t id, uint8_t *secret)
{
	(void)user;
	memcpy(secret, kept.secret, sizeof(kept.secret));
	return id - ENDS_NODE < ENDS_NODES ? 0 : -ENOENT;
}

static int find(void *user, uint32_t id, struct ntru_link_peer *peer)
{
	(void)user;
	if (id - ENDS_NODE >= ENDS_NODES) {
		return -ENOENT;
	}
	*peer = (struct ntru_link_peer){
		.secret = kept.secret,
		.counter = kept.received[id - ENDS_NODE],
		.key = kept.node_public,
		.key_len = kept.node_public_len,
	};
	return 0;
}

static int store(void *user, uint32_t id, uint32_t counter)
{
	(void)user;
	kept.received[id - ENDS_NODE] = counter;
	return 0;
}

static int output(struct ntru_gateway *service, const struct ntru_gateway_reading *reading)
{
	(void)service;
	return ends_output(reading);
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
	ends.commands++;
}

static void opened(void *user, uint32_t id, const uint8_t *key_id)
{
	(void)user;
	(void)id;
	(void)key_id;
	ends.sessions++;
}

void gateway_boot(struct ntru_transport *transport)
{
	struct ends_room *room = &gateway.room;

	memset(&gateway, 0, sizeof(gateway));
	for (size_t i = 0; i < 2 * ENDS_NODES; i++) {
		room->reassemblies[i / 2].buffer = room->in[i / 2];
		room->reassemblies[i / 2].size = sizeof(room->in[0]);
		room->dispatches[i].buffer = room->out[i];
		room->dispatches[i].size = sizeof(room->out[0]);
	}
	gateway_channel = (struct ntru_channel){
		.transport = transport,
		.gateway = true,
		.now = short_now,
		.secret = secret_of,
		.reassemblies = room->reassemblies,
		.reassembly_count = ENDS_NODES,
		.dispatches = room->dispatches,
		.dispatch_count = 2 * ENDS_NODES,
	};
	gateway.link = (struct ntru_link_gateway){.keys = &kept.gateway_key,
						  .key_count = 1,
						  .find = find,
						  .store = store,
						  .stats = &ends.stats};
	gateway.service.sessions = (struct ntru_session_gateway){
		.ctx = &ends_ctx,
		.link = &gateway.link,
		.slots = gateway.slots,
		.slot_count = ENDS_NODES,
		.replies = gateway.replies,
		.reply_count = ENDS_NODES,
		.buffer = gateway.buffer,
		.buffer_size = sizeof(gateway.buffer),
		.now = now,
		.command = next_command,
		.command_done = command_done,
		.opened = opened,
	};
	gateway.service.dictionaries = gateway.dictionaries;
	gateway.service.json = gateway.json;
	gateway.service.json_size = sizeof(gateway.json);
	gateway.service.output = output;
}

void gateway_command(void)
{
	gateway.commands_given++;
}

void gateway_step(uint32_t timeout_ms)
{
	struct ntru_session_gateway *sessions = &gateway.service.sessions;
	uint8_t *message;
	const int len = ntru_channel_receive(&gateway_channel, &gateway.from, &message, timeout_ms);

	if (len <= 0) {
		return;
	}
	if (!ends.is_plain) {
		(void)ntru_gateway_core_receive(&gateway.service, &gateway_channel, &gateway.from,
						message, (size_t)len);
		return;
	}
	/* An empty message has the service put its callbacks in place. */
	sessions->link = NULL;
	(void)ntru_gateway_core_receive(&gateway.service, &gateway_channel, &gateway.from, message,
					0);
	sessions->link = &gateway.link;
	sessions->extended = false;
	NTRU_IGNORE(ntru_session_gateway_receive(sessions, message, (size_t)len));
}

int64_t ends_number(const struct ntru_gateway_reading *reading, const char *name)
{
	char key[40];
	int64_t number = 0;

	snprintf(key, sizeof(key), "\"n\":\"%s\",", name);

	const char *record = strstr(reading->json, key);
	const char *at = record == NULL ? NULL : strstr(record, "\"v\":");

	if (at == NULL || at > strchr(record, '}')) {
		return -1;
	}
	for (at += 4; *at != '}'; at++) {
		number = *at == '.' ? number : 10 * number + (*at - '0');
	}
	return number;
}

int ends_enrol(const struct ntru_set *set, uint64_t seed)
{
	memset(&kept, 0, sizeof(kept));
	ends = (struct ends){0};
	ends_node = ends_nodes;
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
	for (uint32_t i = 0; i < ENDS_NODES; i++) {
		memset(&ends_nodes[i].flash, 0, sizeof(ends_nodes[i].flash));
		ends_nodes[i].flash.identity =
			(struct ntru_link_identity){.node = ENDS_NODE + i,
						    .secret = kept.secret,
						    .gateway = kept.gateway_key.public_key};
	}
	return 0;
}
