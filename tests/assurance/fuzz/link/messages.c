/* SPDX-License-Identifier: Apache-2.0 */

/*
 * One message of each kind, edited, into the end that waits for it. The sender is an outsider, or
 * knows the enrolment secret, or is a peer gone bad whose tags all verify.
 */

#include "world.h"

enum moment {
	SEALED,
	HELLO,
	WELCOME,
	READING,
	ACK,
	COMMAND,
	NOTICE,
	RESUME,
	RESUMED,
	BATCH,
	SHORT_ACK,
	RENEW,
	RENEWED,
	MOMENTS,
};

static struct {
	struct world world;
	struct packet packet;
} moments[WORLD_SETS][MOMENTS];

static struct world fresh[WORLD_SETS];

static struct packet note(size_t set, enum moment moment, struct packet packet)
{
	moments[set][moment].packet = packet;
	world_save(&moments[set][moment].world);
	return packet;
}

static void play(size_t set)
{
	struct packet packet;

	pair_start(world_set(set), 1);
	world_save(&fresh[set]);

	const struct message sealed = rig_send();

	memcpy(packet.bytes, sealed.bytes, sealed.len);
	packet.len = sealed.len;
	note(set, SEALED, packet);

	pair.queued = pair.commanded = 1;
	pair_poll();
	packet = note(set, HELLO, pair_take(&pair.up, TYPE_HELLO));
	assert_int_equal(pair_to_gateway(&packet), 0);
	packet = note(set, WELCOME, pair_take(&pair.down, TYPE_WELCOME));
	assert_int_equal(pair_to_node(&packet), 0);
	pair_poll();
	packet = note(set, READING, pair_take(&pair.up, TYPE_DATA));
	assert_int_equal(pair_to_gateway(&packet), 0);
	packet = note(set, ACK, pair_take(&pair.down, TYPE_ACK));
	assert_int_equal(pair_to_node(&packet), 0);
	packet = note(set, COMMAND, pair_take(&pair.down, TYPE_DATA));
	assert_int_equal(pair_to_node(&packet), 0);
	pair_settle();
	pair_reset_gateway();
	packet = pair_record();
	assert_int_equal(pair_to_gateway(&packet), -ENOENT);
	note(set, NOTICE, pair_take(&pair.down, TYPE_NOTICE));
}

static void play_extended(size_t set)
{
	world_restore(&fresh[set]);
	pair_extend();
	pair_report();
	pair.now += NTRU_SESSION_EXPIRY_MS;
	pair_reset_node();
	pair_poll();

	struct packet packet = note(set, RESUME, pair_take(&pair.up, TYPE_RESUME));

	assert_int_equal(pair_to_gateway(&packet), 0);
	packet = note(set, RESUMED, pair_take(&pair.down, TYPE_RESUMED));
	assert_int_equal(pair_to_node(&packet), 0);
	pair.queued++;
	pair_poll();
	packet = note(set, BATCH, pair_take(&pair.up, TYPE_BATCH));
	assert_int_equal(pair_to_gateway(&packet), 0);
	packet = note(set, SHORT_ACK, pair_take(&pair.down, TYPE_ACK));
	assert_int_equal(pair_to_node(&packet), 0);
	pair_poll();
	packet = note(set, RENEW, pair_take(&pair.up, TYPE_RENEW));
	assert_int_equal(pair_to_gateway(&packet), 0);
	note(set, RENEWED, pair_take(&pair.down, TYPE_RENEWED));
}

static void prepare_edits(void)
{
	for (size_t set = 0; set < WORLD_SETS; set++) {
		play(set);
		play_extended(set);
		for (int moment = 0; moment < MOMENTS; moment++) {
			SEED(NULL, 0, set, moment, 0, 1, 0, 0, 20, 1);
			SEED(NULL, 0, set, moment, 1, 1, 0, 0, 2, 1);
		}
	}
}

static int deliver(enum moment moment, const struct packet *packet)
{
	uint32_t node;

	if (moment == SEALED) {
		return ntru_link_receive(&rig.ctx, &rig.gateway,
					 exact_copy(packet->bytes, packet->len), packet->len, &node,
					 exact(RIG_PAYLOAD), RIG_PAYLOAD);
	}
	return moment == HELLO || moment == READING || moment == RESUME || moment == BATCH ||
			       moment == RENEW
		       ? pair_to_gateway(packet)
		       : pair_to_node(packet);
}

static void edits(struct input *in)
{
	const size_t set = take8(in) % WORLD_SETS;
	const enum moment moment = take8(in) % MOMENTS;
	const bool knows_secret = take8(in) % 2 != 0;
	const struct packet *honest = &moments[set][moment].packet;
	const struct world *before = &moments[set][moment].world;
	struct packet packet = *honest;

	world_restore(before);
	packet.len = edit(in, packet.bytes, packet.len, sizeof(packet.bytes));
	if (knows_secret && packet.len >= GATE_SIZE) {
		pair_regate(&packet);
	}

	const int result = deliver(moment, &packet);

	if (same_bytes(packet.bytes, packet.len, honest->bytes, honest->len)) {
		assert_true(result >= 0);
		return;
	}

	/* With the secret, anyone can write a notice, or spend a node's counters. */
	assert_true(result < 0 || (knows_secret && moment == NOTICE));
	assert_int_equal(pair.deliveries, before->pair.deliveries);
	assert_int_equal(pair.acknowledged, before->pair.acknowledged);
	assert_int_equal(pair.obeyed, before->pair.obeyed);
	if (!knows_secret) {
		assert_int_equal(rig.operations, before->rig.operations);
		assert_memory_equal(pair.counters, before->pair.counters, sizeof(pair.counters));
		assert_true(deliver(moment, honest) >= 0);
	}
}

static int any_reading(void *user, uint32_t node, const uint8_t *payload, size_t len)
{
	(void)user, (void)node, (void)exact_copy(payload, len);
	return 0;
}

static int any_command(void *user, const uint8_t *payload, size_t len)
{
	return any_reading(user, 0, payload, len);
}

static void any_done(void *user, uint32_t node, uint32_t id)
{
	(void)user, (void)node;
	pair.done = id;
}

static void prepare_records(void)
{
	for (int type = TYPE_DATA; type <= TYPE_ANSWER; type++) {
		SEED(NULL, 0, 2, 0, type, 0x80, 0, 0, 9, 0, 0, 0, 0, 1);
		SEED(NULL, 0, 2, 1, type, 0x80, 0, 0, 9, 0, 0, 0, 0, 1);
		SEED(NULL, 0, 0, 0, type, 0, 0, 0, 9, 0, 0, 0, 0, 1);
		SEED(NULL, 0, 0, 1, type, 0, 0, 0, 9, 0, 0, 0, 0, 0);
		SEED(NULL, 0, 1, 1, type, 0, 0, 0, 9, 1, 1, 0, 0x80, 9, 1);
	}
}

/* A record of any type and counter, under the session's own key. */
static void records(struct input *in)
{
	const uint8_t choice = take8(in);

	world_restore(&moments[choice % WORLD_SETS][choice / WORLD_SETS % 2 != 0 ? SHORT_ACK : ACK]
			       .world);

	const bool down = take8(in) % 2 != 0;
	const enum message_type type = take8(in);
	struct ntru_session forger = down ? pair.slots[0].live : pair.node.state.session;
	struct packet packet;
	uint8_t *payload = packet.bytes + RECORD_PAYLOAD;
	const size_t room = sizeof(packet.bytes) - NTRU_SESSION_OVERHEAD;
	size_t len;

	forger.sent = take32(in);
	if (take8(in) % 2 != 0) {
		len = ntru_public_key_export(&pair.node_key.key.public_key, NTRU_FORMAT_BLOB,
					     payload, room);
		len = edit(in, payload, len, room);
	} else {
		len = LESSER(in->len, room);
		take_into(in, payload, len);
	}
	pair.gateway.deliver = any_reading;
	pair.gateway.command_done = any_done;
	pair.node.command = any_command;

	const int made = ntru_session_encrypt(&forger, type, RIG_NODE, packet.bytes, len);

	if (made > 0) {
		packet.len = made;
		(void)deliver(down ? ACK : READING, &packet);
		assert_true(deliver(down ? ACK : READING, &packet) < 0);
	}
}

static struct input *spoiler;

/* Whatever is computed next is edited before it is hashed, so the handshake's tags verify. */
static int spoil(void *user, const struct ntru_ctx *ctx, const struct ntru_operation *operation)
{
	const int len = operation->software(ctx, operation);

	(void)user;
	if (len > 0 && operation->op != NTRU_OP_DECRYPT) {
		(void)edit(spoiler, operation->out, len, len);
	}
	return len;
}

static void prepare_handshakes(void)
{
	for (size_t set = 0; set < WORLD_SETS; set++) {
		SEED(NULL, 0, set, 1, 0, 0x80, 9, 1);
		SEED(NULL, 0, set, 0, 1, 0, 0x80, 9, 1);
		SEED(NULL, 0, set, 0, 0, 1, 0, 0x80, 9, 1);
		SEED(NULL, 0, set, 0, 0, 0, 1, 0, 0x80, 9, 1);
	}
}

static void handshakes(struct input *in)
{
	world_restore(&fresh[take8(in) % WORLD_SETS]);

	const struct ntru_engine honest = rig.engine;

	spoiler = in;
	rig.engine.operation = spoil;
	pair.queued = 1;
	pair_settle();
	rig.engine = honest;

	/* A node repeats its hello until it gets a good answer, and the gateway has cached a bad
	 * one. */
	pair_reset_node();
	world_must_recover();
}

TARGET(prepare_edits, edits)
TARGET(prepare_records, records)
TARGET(prepare_handshakes, handshakes)
