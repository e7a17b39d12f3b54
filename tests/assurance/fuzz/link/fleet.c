/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A node and its gateway through any history of losses, replays, resets, failures and a new key.
 * tests/link/protocol/pair.c checks each callback: that nothing is acknowledged before it is
 * delivered, that commands keep their order, and that stored counters only rise.
 */

#include "world.h"

#define REMEMBERED 12
#define MOST_STEPS 80

enum action {
	POLL,
	WAKE,
	SETTLE,
	READ,
	COMMAND,
	DELIVER,
	CORRUPT,
	RESET_NODE,
	RESET_GATEWAY,
	WAIT,
	FAIL,
	REFUSE,
	PUSH,
	ROTATE,
	ACTIONS,
};

static struct world starts[WORLD_SETS][4];
static struct key newer[WORLD_SETS];
static struct ntru_private_key both[2];

/* The last packets of either end. Each may be delivered any number of times, or never. */
static struct sent {
	struct packet packet;
	bool up;
	bool taken;
} history[REMEMBERED];
static size_t sent_count;
static struct packet last_hello;

/* A counter is the nonce of the gate and of the handshake, so no two hellos may share one. */
static void check_hello(const struct packet *hello)
{
	if (last_hello.len > 0 &&
	    !same_bytes(hello->bytes, hello->len, last_hello.bytes, last_hello.len)) {
		assert_true(get_be32(hello->bytes + HEADER_COUNTER) >
			    get_be32(last_hello.bytes + HEADER_COUNTER));
	}
	assert_true(get_be32(hello->bytes + HEADER_COUNTER) <= rig.node_flash);
	last_hello = *hello;
}

static void collect(struct line *line)
{
	for (size_t i = 0; i < line->count; i++) {
		if (line->packets[i].bytes[HEADER_TYPE] == TYPE_HELLO) {
			check_hello(&line->packets[i]);
		}
		history[sent_count++ % REMEMBERED] =
			(struct sent){.packet = line->packets[i], .up = line == &pair.up};
	}
	line->count = 0;
}

static void deliver(struct input *in, size_t age, bool corrupt)
{
	if (sent_count == 0) {
		return;
	}

	struct sent *sent =
		&history[(sent_count - 1 - age % LESSER(sent_count, REMEMBERED)) % REMEMBERED];
	struct packet packet = sent->packet;
	const unsigned int deliveries = pair.deliveries;

	if (corrupt) {
		packet.len = edit(in, packet.bytes, packet.len, sizeof(packet.bytes));
	}

	const bool honest =
		same_bytes(packet.bytes, packet.len, sent->packet.bytes, sent->packet.len);
	const int result = sent->up ? pair_to_gateway(&packet) : pair_to_node(&packet);

	assert_true(honest || result < 0);
	if (pair.deliveries != deliveries) {
		assert_true(honest && !sent->taken);
		sent->taken = true;
	}
}

static void act(struct input *in, size_t set)
{
	struct fault *const faults[] = {&rig.random, &rig.symmetric, &rig.reserve, &rig.find,
					&rig.store};
	int *const refusals[] = {&pair.deliver_error, &pair.obey_error, &pair.store_key_error};
	const uint8_t byte = take8(in);
	const uint8_t amount = byte / ACTIONS;

	switch (byte % ACTIONS) {
	case WAKE:
		pair.now += pair.wait;
		__attribute__((fallthrough));
	case POLL:
		NTRU_IGNORE(ntru_session_node_poll(&pair.node, &pair.wait));
		break;
	case SETTLE:
		pair_settle();
		break;
	case READ:
		pair.queued++;
		break;
	case COMMAND:
		pair.commanded += pair.commanded < 8;
		break;
	case DELIVER:
	case CORRUPT:
		deliver(in, amount, byte % ACTIONS == CORRUPT);
		break;
	case RESET_NODE:
		pair_reset_node();
		break;
	case RESET_GATEWAY:
		pair_reset_gateway();
		break;
	case WAIT:
		pair.now += INT64_C(1000) << amount;
		ntru_session_gateway_expire(&pair.gateway);
		break;
	case FAIL:
		faults[amount % COUNT_OF(faults)]->fail_at =
			faults[amount % COUNT_OF(faults)]->calls + 1 + take8(in);
		break;
	case REFUSE:
		*refusals[amount % COUNT_OF(refusals)] ^= -EBUSY;
		break;
	case PUSH:
		NTRU_IGNORE(ntru_session_gateway_push(&pair.gateway, RIG_NODE));
		break;
	default:
		both[0] = newer[set].key;
		both[1] = rig.key;
		rig.gateway.keys = both;
		rig.gateway.key_count = 2;
	}
}

static void prepare(void)
{
	for (size_t set = 0; set < WORLD_SETS; set++) {
		pair_start(world_set(set), 1);
		pair_make_key(&newer[set], world_set(set));
		world_save(&starts[set][0]);
		pair_report();
		world_save(&starts[set][1]);
		world_restore(&starts[set][0]);
		pair_extend();
		world_save(&starts[set][2]);
		pair_report();
		world_save(&starts[set][3]);
	}
	SEED(NULL, 0, 0, READ, POLL, DELIVER, DELIVER, POLL, DELIVER, DELIVER, DELIVER + ACTIONS);
	SEED(NULL, 0, 1, COMMAND, READ, POLL, DELIVER, DELIVER, DELIVER, RESET_GATEWAY, READ,
	     SETTLE);
	SEED(NULL, 0, 3, ROTATE, READ, SETTLE, RESET_NODE, FAIL, 0, WAKE, WAKE, DELIVER, WAIT);
	SEED(NULL, 0, 0, POLL, DELIVER, DELIVER, ROTATE, FAIL + ACTIONS, 5, SETTLE);
	SEED(NULL, 0, 0x13, RESET_NODE, READ, POLL, DELIVER, DELIVER, RESET_NODE, SETTLE, WAIT,
	     WAKE);
	SEED(NULL, 0, 0xf1, READ, POLL, CORRUPT, 1, 0, 0, 9, 1, DELIVER);
}

static void histories(struct input *in)
{
	const uint8_t choice = take8(in);
	/* Streamlined NTRU Prime is slower and takes the same paths, so it gets fewer inputs. */
	const size_t set = choice >= 0xf0;

	world_restore(&starts[set][choice % 2 + (choice / 16 % 2 == 0 ? 0 : 2)]);
	pair.node.rekey_records = choice / 2 % 2 != 0 ? 6 : 0;
	rig.sender.block = 1 + choice / 4 % 4;
	sent_count = last_hello.len = 0;
	for (int step = 0; step < MOST_STEPS && in->len > 0; step++) {
		act(in, set);
		collect(&pair.up);
		collect(&pair.down);
	}
	world_must_recover();
}

TARGET(prepare, histories)
