/* SPDX-License-Identifier: Apache-2.0 */

/* The application around the steps: a node, its gateway, and the mail between them. */

#include "tour.h"

#include <errno.h>
#include <string.h>

#include "link/common/message.h"

#define HIDE(object) memset(&(object), 0, sizeof(object))

struct tour tour;

static int fill(void *user, uint8_t *out, size_t len)
{
	(void)user;
	for (size_t i = 0; i < len; i++) {
		tour.own.random ^= tour.own.random << 13;
		tour.own.random ^= tour.own.random >> 17;
		tour.own.random ^= tour.own.random << 5;
		out[i] = (uint8_t)(tour.own.random >> 8);
	}
	return 0;
}

static int post(void *user, const uint8_t *letter, size_t len)
{
	const size_t at = tour.ends[tour.posted];

	(void)user;
	if (tour.posted == TOUR_LETTERS || len > sizeof(tour.known.mail) - at) {
		return -ENOSPC;
	}
	memcpy(tour.known.mail + at, letter, len);
	tour.ends[++tour.posted] = at + len;
	return 0;
}

static size_t open_letter(size_t number)
{
	const size_t len = tour.ends[number + 1] - tour.ends[number];

	memcpy(tour.own.inbox, tour.known.mail + tour.ends[number], len);
	return len;
}

size_t tour_take(void)
{
	return open_letter(tour.taken++);
}

size_t tour_again(void)
{
	return open_letter(tour.taken - 1);
}

size_t tour_forged(void)
{
	const size_t len = open_letter(tour.taken);

	tour.own.inbox[len - 1] ^= 0x80;
	return len;
}

static int reserve(void *user, uint32_t reserved)
{
	(void)user, (void)reserved;
	return 0;
}

static int find(void *user, uint32_t node, struct ntru_link_peer *peer)
{
	(void)user, (void)node;
	peer->secret = tour.own.secret;
	peer->counter = tour.counter;
	peer->key = tour.known.node_key;
	peer->key_len = ntru_set_info(tour.set)->public_key_size;
	return 0;
}

static int store(void *user, uint32_t node, uint32_t counter)
{
	(void)user, (void)node;
	tour.counter = counter;
	return 0;
}

static int64_t now(void *user)
{
	(void)user;
	return tour.now;
}

static int write_text(bool waiting, uint8_t *payload, uint32_t *id)
{
	if (!waiting) {
		return -ENODATA;
	}
	memcpy(payload, tour.own.text, TOUR_READING);
	*id = 0;
	return TOUR_READING;
}

static int next_reading(void *user, uint8_t *payload, size_t size, uint32_t *id)
{
	(void)user, (void)size;
	return write_text(tour.has_reading, payload, id);
}

static int acknowledged(void *user, uint32_t id)
{
	(void)user, (void)id;
	tour.has_reading = false;
	return 0;
}

static int obey(void *user, const uint8_t *payload, size_t len)
{
	(void)user;
	return len == TOUR_READING && memcmp(payload, tour.own.text, len) == 0 ? 0 : -EPROTO;
}

/* The gateway's second key is the node's own, which saves making a third. */
static int store_key(void *user, const uint8_t *key, size_t len)
{
	(void)user, (void)key, (void)len;
	tour.known.identity.gateway = tour.known.keys[0].public_key;
	return 0;
}

static int answer(void *user, uint32_t node, const uint8_t *message, size_t len)
{
	(void)node;
	return post(user, message, len);
}

static int deliver(void *user, uint32_t node, const uint8_t *payload, size_t len)
{
	(void)node;
	return obey(user, payload, len);
}

static int next_command(void *user, uint32_t node, uint8_t *payload, size_t size, uint32_t *id)
{
	(void)user, (void)node, (void)size;
	return write_text(tour.has_command, payload, id);
}

static void command_done(void *user, uint32_t node, uint32_t id)
{
	(void)user, (void)node, (void)id;
	tour.has_command = false;
}

static int load_ticket(void *user, uint8_t *ticket)
{
	(void)user;
	for (size_t i = 0; i < sizeof(tour.own.ticket); i++) {
		((volatile uint8_t *)ticket)[i] = tour.own.ticket[i];
	}
	return tour.has_ticket ? 0 : -ENOENT;
}

static int store_ticket(void *user, const uint8_t *ticket)
{
	(void)user;
	for (size_t i = 0; i < sizeof(tour.own.ticket); i++) {
		tour.own.ticket[i] = ((const volatile uint8_t *)ticket)[i];
	}
	tour.has_ticket = true;
	return 0;
}

static uint32_t channel_now(void *user)
{
	return (uint32_t)now(user);
}

static int copy_secret(void *user, uint32_t node, uint8_t secret[NTRU_LINK_SECRET_SIZE])
{
	(void)user, (void)node;
	memcpy(secret, tour.own.secret, NTRU_LINK_SECRET_SIZE);
	return 0;
}

static int send_packet(struct ntru_transport *transport, const struct ntru_address *to,
		       const uint8_t *packet, size_t len)
{
	(void)to;
	return post(transport, packet, len);
}

static int receive_packet(struct ntru_transport *transport, struct ntru_address *from,
			  uint8_t **packet, uint32_t timeout_ms)
{
	(void)transport, (void)from, (void)timeout_ms;
	*packet = tour.own.inbox;
	if (tour.taken == tour.posted) {
		return -EAGAIN;
	}
	return (int)(tour.forge ? tour_forged() : tour_take());
}

static void start_link(void)
{
	tour.known.identity.node = TOUR_NODE;
	tour.known.identity.secret = tour.own.secret;
	tour.sender = (struct ntru_link_sender){
		.identity = &tour.known.identity, .block = 1, .reserve = reserve};
	tour.link = (struct ntru_link_gateway){
		.keys = &tour.known.keys[1], .key_count = 1, .find = find, .store = store};
	tour.node = (struct ntru_session_node){
		.ctx = &tour.ctx,
		.sender = &tour.sender,
		.key = &tour.known.keys[0],
		.record = tour.own.record,
		.record_size = sizeof(tour.own.record),
		.now = now,
		.send = post,
		.next = next_reading,
		.acknowledged = acknowledged,
		.command = obey,
		.store_key = store_key,
		.load_ticket = load_ticket,
		.store_ticket = store_ticket,
	};
	tour.gateway = (struct ntru_session_gateway){
		.ctx = &tour.ctx,
		.link = &tour.link,
		.slots = &tour.slot,
		.slot_count = 1,
		.replies = &tour.known.reply,
		.reply_count = 1,
		.buffer = tour.out,
		.buffer_size = sizeof(tour.out),
		.now = now,
		.send = answer,
		.deliver = deliver,
		.command = next_command,
		.command_done = command_done,
		.expiry_ms = TOUR_EXPIRY_MS,
	};
}

static void start_channels(void)
{
	tour.transport = (struct ntru_transport){
		.mtu = TOUR_MTU, .send = send_packet, .receive = receive_packet};
	tour.dispatch.borrow = true;
	tour.reassembly.buffer = tour.pieces;
	tour.reassembly.size = sizeof(tour.pieces);
	tour.channels[0] = tour.channels[1] = (struct ntru_channel){
		.transport = &tour.transport, .now = channel_now, .secret = copy_secret};
	tour.channels[0].dispatches = &tour.dispatch;
	tour.channels[0].dispatch_count = 1;
	tour.channels[1].gateway = true;
	tour.channels[1].reassemblies = &tour.reassembly;
	tour.channels[1].reassembly_count = 1;
}

void tour_start(const char *set, uint32_t seed)
{
	HIDE(tour);
	tour.set = ntru_set_by_name(set);
	tour.own.random = seed;
	fill(NULL, tour.own.seed, sizeof(tour.own.seed));
	fill(NULL, tour.own.secret, sizeof(tour.own.secret));
	fill(NULL, tour.own.text, sizeof(tour.own.text));
	tour.ctx = (struct ntru_ctx){.workspace = &tour.workspace, .random = fill};
	start_link();
	start_channels();
}

const struct tour_step *tour_next(const struct tour_step *step)
{
	const bool sves = ntru_set_info(tour.set)->message_size > 0;

	step = step == NULL ? tour_steps : step + 1;
	while ((step->flags & (sves ? ONLY_SNTRUP : ONLY_SVES)) != 0) {
		step++;
	}
	return step->name != NULL ? step : NULL;
}

int tour_call(const struct tour_step *step)
{
	/* So that a wipe of an output shows, it is not zero beforehand. */
	memset(tour.out, 0xaa, sizeof(tour.out));
	memset(tour.shared, 0xaa, sizeof(tour.shared));
	return step->call();
}

bool tour_finish(const struct tour_step *step, int result)
{
	tour.known.times[0] = (uint32_t)tour.node.state.hello_backoff.due;
	tour.known.times[1] = (uint32_t)tour.node.state.reading_backoff.due;
	tour.known.times[2] = tour.known.times[0] - tour.now;
	tour.known.times[3] = tour.known.times[1] - tour.now;
	tour.known.times[4] = (uint32_t)tour.node.state.confirm_backoff.due;
	tour.known.times[5] = tour.node.state.hello_backoff.wait;
	tour.known.times[6] = tour.node.state.reading_backoff.wait;
	tour.known.nonce = tour.slot.arrival.nonce;
	tour.known.hello = tour.slot.pending_hello;
	if (result < 0 || step->error != 0) {
		return result == step->error;
	}
	if (step->keep != NULL) {
		memcpy(step->keep, tour.out, (size_t)result);
	}
	return (step->flags & POST) == 0 || post(NULL, tour.out, (size_t)result) == 0;
}

void tour_hide(unsigned int flags)
{
	const struct ntru_set_info *info = ntru_set_info(tour.set);
	const bool renews = tour.node.state.hello[1] == TYPE_RENEW;
	const size_t hello = 48U + (renews ? 0 : info->ciphertext_size) + info->public_key_size;

	/* The link writes public keys there to hash them. All have the header of the node's. */
	if (tour.known.node_key[0] != 0 && memcmp(&tour.workspace, tour.known.node_key, 5) == 0) {
		memset(&tour.workspace, 0, info->public_key_size);
	}
	HIDE(tour.own);
	HIDE(tour.known);
	/* Their jitter comes from tags that were sent. */
	HIDE(tour.node.state.hello_backoff);
	HIDE(tour.node.state.reading_backoff);
	HIDE(tour.node.state.confirm_backoff);
	/* A session's name is no secret, nor is the end of its hello. */
	HIDE(tour.slot.pending_nonce);
	HIDE(tour.slot.pending_hello);
	HIDE(tour.slot.live_hello);
	HIDE(tour.slot.arrival.nonce);
	HIDE(tour.gateway.arrival.nonce);
	if ((flags & (OUT | POST)) != 0) {
		HIDE(tour.out);
		HIDE(tour.shared);
	}
	if ((flags & STREAM) != 0) {
		HIDE(tour.stream.key);
	}
	if ((flags & HELLO) != 0) {
		memset(tour.node.state.hello, 0, hello);
	}
	if ((flags & HANDSHAKE) != 0) {
		memset(tour.node.state.hello + hello, 0,
		       (size_t)info->private_key_size - info->public_key_size);
		HIDE(tour.node.state.hash);
		HIDE(tour.node.state.chaining_key);
	}
	if ((flags & NODE) != 0) {
		HIDE(tour.node.state.session);
	}
	if ((flags & PENDING) != 0) {
		HIDE(tour.slot.pending);
	}
	if ((flags & LIVE) != 0) {
		HIDE(tour.slot.live);
	}
	if ((flags & TICKET) != 0) {
		HIDE(tour.node.state.ticket);
	}
	if ((flags & KEPT_TICKET) != 0) {
		HIDE(tour.slot.ticket.secret);
	}
	if ((flags & NEXT_TICKET) != 0) {
		HIDE(tour.slot.pending_ticket.secret);
	}
	if ((flags & DISPATCH) != 0) {
		HIDE(tour.dispatch.transfer.key);
	}
	if ((flags & REASSEMBLY) != 0) {
		HIDE(tour.reassembly.transfer.key);
	}
}

const void *tour_known(void)
{
	return &tour.known;
}

size_t tour_known_size(void)
{
	return sizeof(tour.known);
}

bool tour_is_known(uint32_t bytes)
{
	const uint8_t *end = (const uint8_t *)&tour.known + sizeof(tour.known) - 3;

	for (const uint8_t *at = (const uint8_t *)&tour.known;
	     (at = memchr(at, (uint8_t)bytes, (size_t)(end - at))) != NULL; at++) {
		if (memcmp(at, &bytes, 4) == 0) {
			return true;
		}
	}
	return false;
}
