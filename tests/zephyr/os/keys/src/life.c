/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The whole life of a node and its gateway, on one failing flash: keys made on the device,
 * enrolment, sessions, queued readings, two rotations, and revocation.
 */

#include <string.h>

#include <zephyr/sys/byteorder.h>
#include <zephyr/ztest.h>

#include <ntru/queue_flash.h>
#include <ntru/session.h>
#include <ntru/zephyr.h>

#include "os/random/seed.h"
#include "stores.h"

#define NODE       7
#define LAST_KEY   3
#define COUNTER_AT 12 /* in a hello */

/* The full suite tears each step in every way, and the quick one takes the ways in turn. */
#define TEARS_PER_STEP (IS_ENABLED(EVERY_TEAR) ? TEARS : 1)

struct message {
	size_t len;
	uint8_t bytes[NTRU_SESSION_WELCOME_SIZE_MAX];
};

static const uint8_t secret[NTRU_LINK_SECRET_SIZE] = {1};
static struct ntru_workspace workspace;
static struct ntru_ctx ctx;
static int64_t clock_ms;

/* What a reset erases. */
static struct {
	struct ntru_node_keys keys;
	struct ntru_link_sender sender;
	struct ntru_queue queue;
	struct ntru_reading offered;
	struct ntru_session_node node;
	uint8_t record[64];

	struct ntru_keyring ring;
	struct ntru_session_gateway gateway;
	struct ntru_session_slot slot;
	struct ntru_session_reply reply;
	uint8_t buffer[NTRU_SESSION_OVERHEAD + NTRU_PUBLIC_KEY_SIZE_MAX];

	struct message down[4];
	size_t down_count;
} ram;

/* What the world has seen, and so what no power cut may take back. */
static struct {
	uint8_t first_key[NTRU_PUBLIC_KEY_SIZE_MAX]; /* as in the node's record */
	uint32_t newest_key;
	uint8_t newest_fingerprint[NTRU_FINGERPRINT_SIZE];
	bool node_has_key;
	uint8_t node_fingerprint[NTRU_FINGERPRINT_SIZE];
	bool enrolled;
	bool revoking;
	bool revoked;
	uint32_t boot;
	uint32_t counter;
	uint8_t streams[4][16];
	size_t stream_count;
	struct message up[40];
	bool answered[40];
	size_t up_count;
	size_t up_next;
	uint8_t readings;
	uint32_t pushed; /* a bit for each reading */
	uint32_t delivered;
	uint32_t deliveries;
} seen;

static int64_t now(void *user)
{
	return clock_ms;
}

static int send_up(void *user, const uint8_t *message, size_t len)
{
	if (flash.off) {
		return -EIO;
	}
	if (len == NTRU_SESSION_HELLO_SIZE(NTRU_DEFAULT)) {
		zassert_true(sys_get_be32(&message[COUNTER_AT]) > seen.counter,
			     "a counter repeats");
		seen.counter = sys_get_be32(&message[COUNTER_AT]);
	}
	zassert_true(seen.up_count < ARRAY_SIZE(seen.up));
	seen.up[seen.up_count].len = len;
	memcpy(seen.up[seen.up_count++].bytes, message, len);
	return 0;
}

static int send_down(void *user, uint32_t node, const uint8_t *message, size_t len)
{
	zassert_true(ram.down_count < ARRAY_SIZE(ram.down));
	ram.down[ram.down_count].len = len;
	memcpy(ram.down[ram.down_count++].bytes, message, len);
	return 0;
}

static int next(void *user, uint8_t *payload, size_t size, uint32_t *id)
{
	const int err = ntru_queue_peek(&ram.queue, &ram.offered, clock_ms);

	if (err != 0) {
		return err == -ENOENT ? -ENODATA : err;
	}
	*id = payload[0] = ram.offered.data[0];
	return 1;
}

static int acknowledged(void *user, uint32_t id)
{
	return ntru_queue_remove(&ram.queue, ram.offered.boot, ram.offered.sequence);
}

static int store_key(void *user, const uint8_t *key, size_t len)
{
	return ntru_node_keys_set_gateway(&ram.keys, key, len);
}

static int deliver(void *user, uint32_t node, const uint8_t *payload, size_t len)
{
	seen.delivered |= BIT(payload[0]);
	seen.deliveries++;
	return 0;
}

static void opened(void *user, uint32_t node, const uint8_t *key_id)
{
	zassert_true(ntru_keyring_note_use(&ram.ring, node, key_id) == 0 || flash.off);
}

static void revoked(void *user, uint32_t node)
{
	ntru_session_gateway_forget(&ram.gateway, node);
}

/* Only a power cut may make a step fail, and nothing happens after one. */
#define STEP(call)                                                                                 \
	do {                                                                                       \
		const int result = (call);                                                         \
                                                                                                   \
		if (flash.off) {                                                                   \
			return;                                                                    \
		}                                                                                  \
		zassert_true(result >= 0, "%s gave %d", #call, result);                            \
	} while (0)

static void start_gateway(void)
{
	struct ntru_enrolment enrolment;

	ram.ring.revoked = revoked;
	STEP(OPEN(&ram.ring.store, gateway_partition));
	STEP(ntru_keyring_load(&ram.ring, &ctx));
	zassert_equal(ntru_key_store_damaged(&ram.ring.store), 0);
	if (seen.newest_key != 0) {
		const size_t place = ram.ring.numbers[0] - seen.newest_key;

		zassert_true(place < ram.ring.link.key_count, "a gateway key is lost");
		zassert_mem_equal(ram.ring.keys[place].public_key.fingerprint,
				  seen.newest_fingerprint, NTRU_FINGERPRINT_SIZE);
	}

	const bool enrolled = ntru_keyring_find(&ram.ring, NODE, &enrolment) == 0;

	zassert_true(enrolled || !seen.enrolled || seen.revoking, "an enrolment is lost");
	zassert_false(enrolled && seen.revoked, "a revoked node is back");
	ram.gateway = (struct ntru_session_gateway){
		.ctx = &ctx,
		.link = &ram.ring.link,
		.slots = &ram.slot,
		.slot_count = 1,
		.replies = &ram.reply,
		.reply_count = 1,
		.buffer = ram.buffer,
		.buffer_size = sizeof(ram.buffer),
		.now = now,
		.send = send_down,
		.deliver = deliver,
		.opened = opened,
	};
}

static void rotate_to(uint32_t number)
{
	if (ram.ring.link.key_count == 0 || ram.ring.numbers[0] < number) {
		STEP(ntru_keyring_rotate(&ram.ring));
	}
	if (ram.ring.numbers[0] == 1) {
		STEP(ntru_public_key_export(&ram.ring.keys[0].public_key, NTRU_FORMAT_BLOB,
					    seen.first_key, sizeof(seen.first_key)));
	}
	seen.newest_key = ram.ring.numbers[0];
	memcpy(seen.newest_fingerprint, ram.ring.keys[0].public_key.fingerprint,
	       NTRU_FINGERPRINT_SIZE);
}

static void start_node(void)
{
	ram.keys.identity = (struct ntru_link_identity){.node = NODE, .secret = secret};
	STEP(ntru_public_key_import(&ram.keys.identity.gateway, seen.first_key,
				    sizeof(seen.first_key)));
	STEP(OPEN(&ram.keys.store, node_partition));
	STEP(ntru_node_keys_load(&ctx, &ram.keys, ram.down[0].bytes, sizeof(ram.down[0].bytes)));
	if (seen.node_has_key) {
		zassert_mem_equal(ram.keys.key.public_key.fingerprint, seen.node_fingerprint,
				  NTRU_FINGERPRINT_SIZE, "the node's key is lost");
	}
	memcpy(seen.node_fingerprint, ram.keys.key.public_key.fingerprint, NTRU_FINGERPRINT_SIZE);
	seen.node_has_key = true;

	STEP(ntru_sender_init(&ram.sender, &ram.keys.identity));
	STEP(ntru_queue_open(&ram.queue, PARTITION_ID(queue_partition), NODE, seen.boot, 1));
	ram.node = (struct ntru_session_node){
		.ctx = &ctx,
		.sender = &ram.sender,
		.key = &ram.keys.key,
		.record = ram.record,
		.record_size = sizeof(ram.record),
		.now = now,
		.send = send_up,
		.next = next,
		.acknowledged = acknowledged,
		.store_key = store_key,
	};
}

static void start_randomness(void)
{
	uint8_t *stream = seen.streams[seen.stream_count];
	uint32_t boot = 0;

	STEP(ntru_seed_start());
	STEP(ntru_random(NULL, stream, sizeof(seen.streams[0])));
	for (size_t i = 0; i < seen.stream_count; i++) {
		zassert_not_equal(memcmp(stream, seen.streams[i], sizeof(seen.streams[0])), 0);
	}
	seen.stream_count++;
	STEP(ntru_count_boot(&boot));
	zassert_true(boot > seen.boot);
	seen.boot = boot;
}

static void replay_everything(void)
{
	const uint32_t deliveries = seen.deliveries;
	const uint32_t steps = flash.steps;

	for (size_t i = 0; i < seen.up_count; i++) {
		if (seen.answered[i]) {
			zassert_true(ntru_session_gateway_receive(&ram.gateway, seen.up[i].bytes,
								  seen.up[i].len) < 0);
			ram.down_count = 0;
		}
	}
	zassert_equal(seen.deliveries, deliveries);
	zassert_equal(flash.steps, steps);
	seen.up_next = seen.up_count;
}

static void enrol(void)
{
	uint8_t key[NTRU_PUBLIC_KEY_SIZE_MAX];

	STEP(ntru_public_key_export(&ram.keys.key.public_key, NTRU_FORMAT_BLOB, key, sizeof(key)));
	STEP(ntru_keyring_enrol(&ram.ring, NODE, secret, key, sizeof(key)));
	seen.enrolled = true;
}

static void report_a_reading(void)
{
	const uint8_t reading = seen.readings++;
	uint32_t wait_ms;

	STEP(ntru_queue_push(&ram.queue, &reading, 1, clock_ms));
	seen.pushed |= BIT(reading);
	for (;;) {
		STEP(ntru_session_node_poll(&ram.node, &wait_ms));
		if (seen.up_next == seen.up_count) {
			break;
		}

		const size_t up = seen.up_next++;

		STEP(ntru_session_gateway_receive(&ram.gateway, seen.up[up].bytes,
						  seen.up[up].len));
		seen.answered[up] = true;
		for (size_t i = 0; i < ram.down_count; i++) {
			STEP(ntru_session_node_receive(&ram.node, ram.down[i].bytes,
						       ram.down[i].len));
		}
		ram.down_count = 0;
	}
	zassert_equal(seen.pushed & ~seen.delivered, 0, "a reading is lost");
}

static void retire_old_keys(void)
{
	while (ram.ring.link.key_count > 1) {
		STEP(ntru_keyring_retire(&ram.ring, ram.ring.numbers[1], false));
	}
}

static void revoke(void)
{
	seen.revoking = true;
	STEP(ntru_keyring_count(&ram.ring) == 0 ? 0 : ntru_keyring_revoke(&ram.ring, NODE));
	seen.revoked = true;
	zassert_false(ntru_session_gateway_is_open(&ram.gateway, NODE));
}

/* One boot, which carries on from wherever the last one was cut. */
static void live(void)
{
	memset(&ram, 0, sizeof(ram));
	STEP((start_randomness(), 0));
	STEP((start_gateway(), 0));
	replay_everything();
	STEP((rotate_to(1), 0));
	STEP((start_node(), 0));
	if (!seen.revoking) {
		STEP((enrol(), 0));
		for (uint32_t number = seen.newest_key; number <= LAST_KEY; number++) {
			STEP((rotate_to(number), 0));
			STEP((report_a_reading(), 0));
			STEP((retire_old_keys(), 0));
		}
	}
	revoke();
}

static void begin(void *fixture)
{
	ctx = ntru_ctx_for(&workspace);
	memset(&seen, 0, sizeof(seen));
	new_chip();
	provision_seed(0, 1);
}

ZTEST_SUITE(life, NULL, NULL, begin, NULL, NULL);

ZTEST(life, test_a_power_cut_at_every_step)
{
	live();
	zassert_true(seen.revoked);

	const uint32_t steps = flash.steps;

	TC_PRINT("%u steps\n", steps);
	for (uint32_t trial = 0; trial < steps * TEARS_PER_STEP; trial++) {
		begin(NULL);
		flash.cut_at = 1 + trial / TEARS_PER_STEP;
		flash.tear = trial % TEARS;
		live();
		zassert_true(flash.off, "trial %u", trial);
		power_cycle();
		live();
		zassert_true(seen.revoked && seen.newest_key == LAST_KEY, "trial %u", trial);
	}
}

ZTEST(life, test_a_key_that_cannot_be_used_is_not_replaced)
{
	uint8_t *scratch = ram.down[0].bytes;
	const size_t size = sizeof(ram.down[0].bytes);

	live();
	power_cycle();
	ram.keys.identity.node++;
	zassert_equal(ntru_node_keys_load(&ctx, &ram.keys, scratch, size), -EEXIST);
	ram.keys.identity.node--;
	CELLS(node_partition)[100] ^= 1;
	zassert_equal(ntru_node_keys_load(&ctx, &ram.keys, scratch, size), -EBADMSG);
	zassert_equal(flash.steps, 0);
}

/* The ten-year figures of docs/reference/flash.md rest on these two facts. */
ZTEST(life, test_readings_wear_only_the_queue_and_a_handshake_writes_32_bytes)
{
	static uint8_t before[FLASH_SIZE];
	const size_t queue_at = PARTITION_OFFSET(queue_partition);
	const size_t keys_at = PARTITION_OFFSET(node_partition);
	const size_t unit = DT_PROP(DT_NODELABEL(failing_cells), write_block_size);

	memset(&ram, 0, sizeof(ram));
	start_randomness();
	start_gateway();
	rotate_to(1);
	start_node();
	enrol();
	report_a_reading();
	memcpy(before, flash.cells, sizeof(before));
	for (int minute = 0; minute < 20; minute++) {
		clock_ms += 60000;
		report_a_reading();
	}
	zassert_mem_equal(before, flash.cells, queue_at);
	zassert_mem_equal(&before[keys_at], &flash.cells[keys_at], FLASH_SIZE - keys_at);

	uint32_t steps = flash.steps;

	report_a_reading();

	const uint32_t for_a_reading = flash.steps - steps;
	const uint32_t counter = seen.counter;

	steps = flash.steps;
	clock_ms += NTRU_SESSION_REKEY_MS;
	report_a_reading();
	zassert_equal(seen.counter, counter + 1);
	zassert_equal((flash.steps - steps - for_a_reading) * unit, 32);
}
