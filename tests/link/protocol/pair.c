/* SPDX-License-Identifier: Apache-2.0 */

#include "pair.h"

struct pair pair;

static int64_t now(void *user)
{
	return ((struct pair *)user)->now;
}

static int put(struct line *line, const uint8_t *message, size_t len)
{
	assert_in_range(line->count, 0, sizeof(line->packets) / sizeof(line->packets[0]) - 1);
	assert_in_range(len, NTRU_SESSION_OVERHEAD, NTRU_SESSION_WELCOME_SIZE_MAX);
	memcpy(line->packets[line->count].bytes, message, len);
	line->packets[line->count++].len = len;
	return 0;
}

static int write_number(uint32_t done, uint32_t wanted, uint8_t *payload, size_t size, uint32_t *id)
{
	assert_true(size >= 4);
	if (done == wanted) {
		return -ENODATA;
	}
	*id = done + 1;
	put_be32(payload, *id);
	return 4;
}

static int node_send(void *user, const uint8_t *message, size_t len)
{
	return put(&((struct pair *)user)->up, message, len);
}

static int next(void *user, uint8_t *payload, size_t size, uint32_t *id)
{
	(void)user;
	return write_number(pair.acknowledged, pair.queued, payload, size, id);
}

static int acknowledged(void *user, uint32_t id)
{
	(void)user;
	assert_in_range(id, 1, pair.delivered);
	pair.acknowledged = id > pair.acknowledged ? id : pair.acknowledged;
	return 0;
}

static int obey(void *user, const uint8_t *payload, size_t len)
{
	(void)user;
	assert_int_equal(len, 4);
	assert_in_range(get_be32(payload), pair.obeyed, pair.obeyed + 1);
	if (pair.obey_error == 0) {
		pair.obeyed = get_be32(payload);
	}
	return pair.obey_error;
}

static int store_key(void *user, const uint8_t *key, size_t len)
{
	(void)user;
	if (pair.store_key_error != 0) {
		return pair.store_key_error;
	}

	struct ntru_public_key imported;
	const int err = ntru_public_key_import(&imported, key, len);

	if (err == 0) {
		memcpy(pair.stored_key, key, len);
		imported.element = pair.stored_key + (imported.element - key);
		rig.identity.gateway = imported;
	}
	return err;
}

static void event(void *user, enum ntru_session_event which)
{
	((struct pair *)user)->events[which]++;
}

static int find(void *user, uint32_t node, struct ntru_link_peer *peer)
{
	(void)user;
	if (node - RIG_NODE >= sizeof(pair.counters) / sizeof(pair.counters[0])) {
		return -ENOENT;
	}
	*peer = (struct ntru_link_peer){
		.secret = rig.secret,
		.counter = pair.counters[node - RIG_NODE],
		.key = pair.enrolled_key,
		.key_len = pair.enrolled_key_len,
		.revoked = pair.revoked,
	};
	return rig_fails(&rig.find) ? -ENOSPC : 0;
}

static int store(void *user, uint32_t node, uint32_t counter)
{
	(void)user;
	assert_true(counter > pair.counters[node - RIG_NODE]);
	if (rig_fails(&rig.store)) {
		return -ENOSPC;
	}
	pair.counters[node - RIG_NODE] = counter;
	return 0;
}

static int gateway_send(void *user, uint32_t node, const uint8_t *message, size_t len)
{
	assert_int_equal(get_be32(message + HEADER_NODE), node);
	return put(&((struct pair *)user)->down, message, len);
}

static int deliver(void *user, uint32_t node, const uint8_t *payload, size_t len)
{
	(void)user, (void)node;
	assert_int_equal(len, 4);
	if (pair.deliver_error == 0) {
		const uint32_t reading = get_be32(payload);

		assert_in_range(reading, 1, pair.queued);
		pair.delivered = reading > pair.delivered ? reading : pair.delivered;
		pair.deliveries++;
	}
	return pair.deliver_error;
}

static int command(void *user, uint32_t node, uint8_t *payload, size_t size, uint32_t *id)
{
	(void)user, (void)node;
	return write_number(pair.done, pair.commanded, payload, size, id);
}

static void command_done(void *user, uint32_t node, uint32_t id)
{
	(void)user, (void)node;
	assert_int_equal(id, pair.done + 1);
	assert_true(id <= pair.obeyed);
	pair.done = id;
}

static void opened(void *user, uint32_t node, const uint8_t *key_id)
{
	(void)user, (void)node;
	memcpy(pair.opened_with, key_id, KEY_ID_SIZE);
}

void pair_make_key(struct key *key, const struct ntru_set *set)
{
	assert_true(ntru_keygen(&rig.ctx, set, &key->key, key->blob, sizeof(key->blob)) > 0);
}

void pair_start(const struct ntru_set *set, uint64_t seed)
{
	/* Only NTRUEncrypt has a DER form. */
	const bool as_der = seed % 2 == 0 && strncmp(ntru_set_info(set)->name, "ees", 3) == 0;

	rig_start(set, seed);
	memset(&pair, 0, sizeof(pair));
	pair.now = -5000; /* a clock may start anywhere */
	pair_make_key(&pair.node_key, set);
	pair.enrolled_key_len = ntru_public_key_export(
		&pair.node_key.key.public_key, as_der ? NTRU_FORMAT_DER : NTRU_FORMAT_BLOB,
		pair.enrolled_key, sizeof(pair.enrolled_key));
	rig.gateway.find = find;
	rig.gateway.store = store;
	rig.operations = 0;
	pair.node = (struct ntru_session_node){
		.ctx = &rig.ctx,
		.sender = &rig.sender,
		.key = &pair.node_key.key,
		.record = pair.record,
		.record_size = sizeof(pair.record),
		.now = now,
		.send = node_send,
		.next = next,
		.acknowledged = acknowledged,
		.command = obey,
		.store_key = store_key,
		.event = event,
		.user = &pair,
	};
	pair.gateway = (struct ntru_session_gateway){
		.ctx = &rig.ctx,
		.link = &rig.gateway,
		.slots = pair.slots,
		.slot_count = PAIR_SLOTS,
		.replies = pair.replies,
		.reply_count = PAIR_SLOTS,
		.buffer = pair.buffer,
		.buffer_size = sizeof(pair.buffer),
		.now = now,
		.send = gateway_send,
		.deliver = deliver,
		.command = command,
		.command_done = command_done,
		.opened = opened,
		.user = &pair,
	};
}

static int load_ticket(void *user, uint8_t *ticket)
{
	(void)user;
	memcpy(ticket, pair.ticket, sizeof(pair.ticket));
	return pair.has_ticket ? 0 : -ENOENT;
}

static int store_ticket(void *user, const uint8_t *ticket)
{
	(void)user;
	if (pair.ticket_error == 0) {
		pair.has_ticket = ticket != NULL;
		memmove(pair.ticket, ticket != NULL ? ticket : pair.ticket, sizeof(pair.ticket));
		pair.ticket_writes++;
	}
	return pair.ticket_error;
}

static int ask(void *user, uint8_t *payload, size_t size)
{
	(void)user;
	return write_number(pair.answered, pair.asked, payload, size, &(uint32_t){0});
}

static int take_answer(void *user, const uint8_t *payload, size_t len)
{
	(void)user;
	if (len != 4 || get_be32(payload) != pair.answered + 1) {
		return -EALREADY;
	}
	pair.answered++;
	return 0;
}

static void mail(void *user)
{
	((struct pair *)user)->mails++;
}

static bool has_mail(void *user, uint32_t node)
{
	(void)node;
	return ((struct pair *)user)->has_mail;
}

static void echo(void *user, uint32_t node, const uint8_t *payload, size_t len)
{
	NTRU_IGNORE(
		ntru_session_gateway_answer(&((struct pair *)user)->gateway, node, payload, len));
}

static int deliver_batch(void *user, uint32_t node, size_t place, const uint8_t *payload,
			 size_t len)
{
	assert_true(place < PAIR_SLOTS);
	return pair.gateway.deliver(user, node, payload, len);
}

void pair_extend(void)
{
	pair.node.extended = pair.gateway.extended = true;
	pair.node.load_ticket = load_ticket;
	pair.node.store_ticket = store_ticket;
	pair.node.request = ask;
	pair.node.answer = take_answer;
	pair.node.mail = mail;
	pair.node.next_batch = next;
	pair.gateway.has_mail = has_mail;
	pair.gateway.request = echo;
	pair.gateway.deliver_batch = deliver_batch;
}

void pair_open(void)
{
	pair_start(RIG_SET, 1);
	pair_report();
	rig.operations = 0;
}

void pair_reset_node(void)
{
	ntru_session_node_reset(&pair.node);
	rig_boot(rig.sender.block);
}

void pair_reset_gateway(void)
{
	memset(pair.slots, 0, sizeof(pair.slots));
	memset(pair.replies, 0, sizeof(pair.replies));
}

void pair_poll(void)
{
	assert_int_equal(ntru_session_node_poll(&pair.node, &pair.wait), 0);
}

void pair_wake(void)
{
	pair.now += pair.wait;
	pair_poll();
}

struct packet pair_take(struct line *line, enum message_type type)
{
	const struct packet packet = line->packets[0];

	assert_true(line->count > 0);
	assert_int_equal(packet.bytes[HEADER_TYPE], type);
	memmove(line->packets, line->packets + 1, --line->count * sizeof(packet));
	return packet;
}

static int pass(const struct packet *packet, bool up)
{
	uint8_t *copy = memcpy(odd_alloc(packet->len), packet->bytes, packet->len);
	const int result = up ? ntru_session_gateway_receive(&pair.gateway, copy, packet->len)
			      : ntru_session_node_receive(&pair.node, copy, packet->len);

	odd_free(copy);
	return result;
}

int pair_to_gateway(const struct packet *packet)
{
	return pass(packet, true);
}

int pair_to_node(const struct packet *packet)
{
	return pass(packet, false);
}

static void drain(struct line *line)
{
	while (line->count > 0) {
		const struct packet packet = pair_take(line, line->packets[0].bytes[HEADER_TYPE]);

		pass(&packet, line == &pair.up);
	}
}

void pair_settle(void)
{
	for (int rounds = 0;; rounds++) {
		assert_true(rounds < 100);
		NTRU_IGNORE(ntru_session_node_poll(&pair.node, &pair.wait));
		if (pair.up.count == 0 && pair.down.count == 0) {
			return;
		}
		drain(&pair.up);
		drain(&pair.down);
	}
}

void pair_report(void)
{
	pair.queued++;
	pair_settle();
	assert_int_equal(pair.acknowledged, pair.queued);
}

struct packet pair_record(void)
{
	pair.queued++;
	pair_poll();
	return pair_take(&pair.up, TYPE_DATA);
}

void pair_regate(struct packet *packet)
{
	assert_int_equal(ntru_link_gate_write(rig.secret, packet->bytes, packet->len), 0);
}
