/* SPDX-License-Identifier: Apache-2.0 */

/* Sessions: each reading waits in flash until the gateway has acknowledged it. */

#include <errno.h>
#include <string.h>

#include <zephyr/settings/settings.h>
#include <zephyr/sys/base64.h>
#include <zephyr/sys/byteorder.h>

#include <ntru/fragment.h>
#include <ntru/keys.h>
#include <ntru/queue_flash.h>
#include <ntru/session.h>

#include "command.h"
#include "line.h"
#include "node.h"

/* Time for the handshake, which comes first. */
#define FIRST_READING_MS 1000
#define INTERVAL_SETTING "node/interval"

/* After so long without an acknowledgement, the node suspects itself. */
#define SILENCE_MS (2 * 60 * 60 * MSEC_PER_SEC)

static struct ntru_node_keys keys;
static struct ntru_link_sender sender;
static struct ntru_queue queue;
static struct ntru_session_node node;

static uint8_t record[RECORD_SIZE];
static uint8_t inbox[NTRU_SESSION_WELCOME_SIZE_MAX];
static struct ntru_channel channel;

static uint32_t interval_ms = CONFIG_SENSOR_NODE_INTERVAL_MS;
static int64_t last_due;

static struct {
	uint32_t since;
	bool has_asked;
	bool has_failed;
} silence;

/* The reading that the session was last given. */
static struct {
	uint32_t id;
	uint32_t boot;
	uint32_t sequence;
	uint32_t dropped;
} offered;

/* When the work on the message that is to be sent or opened began. */
static uint64_t began;

static uint32_t cycles_so_far(void)
{
	return (uint32_t)(ntru_thread_cycles() - began);
}

static int64_t now(void *user)
{
	return k_uptime_get();
}

static uint32_t now_32(void *user)
{
	return k_uptime_get_32();
}

static int send(void *user, const uint8_t *message, size_t len)
{
	const uint32_t cycles = cycles_so_far();
	const int err = ntru_channel_send(&channel, keys.identity.node, NULL, message, len);

	if (err == 0 && len > sizeof(record)) {
		report_handshake("hello", cycles);
	} else if (err == 0 && len > NTRU_SESSION_SHORT_SIZE) {
		line_report(cycles, len);
	}
	if (len > NTRU_SESSION_SHORT_SIZE) {
		line_awaits_answer(true);
		silence.has_asked = true;
	}
	return err;
}

static int next(void *user, uint8_t *payload, size_t size, uint32_t *id)
{
	struct ntru_reading oldest;
	const int err = ntru_queue_peek(&queue, &oldest, k_uptime_get());

	if (err != 0) {
		return err == -ENOENT ? -ENODATA : err;
	}
	/* After a drop it may be another reading of the same name, which older firmware stored. */
	if (oldest.boot != offered.boot || oldest.sequence != offered.sequence ||
	    oldest.dropped != offered.dropped) {
		offered.id++;
		offered.dropped = oldest.dropped;
		offered.boot = oldest.boot;
		offered.sequence = oldest.sequence;
	}
	*id = offered.id;

	const struct measurement measured = {(int16_t)sys_get_be16(&oldest.data[0]),
					     (int16_t)sys_get_be16(&oldest.data[2])};
	const struct senml_reading reading = {
		.boot = oldest.boot,
		.sequence = oldest.sequence,
		.age_ms = oldest.age_ms,
	};
	const int len = encode(reading, &measured, oldest.dropped, payload, size);

	began = ntru_thread_cycles();
	return len;
}

static int acknowledged(void *user, uint32_t id)
{
	silence.since = k_uptime_get_32();
	silence.has_asked = silence.has_failed = false;

	const int err =
		id == offered.id ? ntru_queue_remove(&queue, offered.boot, offered.sequence) : 0;

	return err == -ENOENT ? 0 : err;
}

static bool set_interval(const uint8_t *command, size_t len)
{
	if (len != COMMAND_INTERVAL_SIZE || command[0] != COMMAND_INTERVAL ||
	    !IN_RANGE(sys_get_be32(&command[1]), INTERVAL_MIN_S, INTERVAL_MAX_S)) {
		return false;
	}
	interval_ms = sys_get_be32(&command[1]) * MSEC_PER_SEC;
	printk("interval: %u s\n", interval_ms / MSEC_PER_SEC);
	return true;
}

static int obey(void *user, const uint8_t *command, size_t len)
{
	return set_interval(command, len) ? settings_save_one(INTERVAL_SETTING, command, len)
					  : -ENOTSUP;
}

static int recall(const char *rest, size_t len, settings_read_cb read, void *source, void *user)
{
	uint8_t command[COMMAND_INTERVAL_SIZE];

	if (read(source, command, sizeof(command)) == (ssize_t)len) {
		set_interval(command, len);
	}
	return 0;
}

static int store_key(void *user, const uint8_t *key, size_t len)
{
	const int err = ntru_node_keys_set_gateway(&keys, key, len);

	if (err == 0) {
		printk("the gateway's key is now %08x\n",
		       sys_get_be32(keys.identity.gateway.fingerprint));
	}
	return err;
}

static void event(void *user, enum ntru_session_event what)
{
	if (what == NTRU_SESSION_OPENED) {
		report_handshake("welcome", cycles_so_far());
	}
	printk("session: %s\n", ntru_session_event_name(what));
	if (what == NTRU_SESSION_OPENED) {
		ntru_update_confirm();
	}
}

/* For the gateway's "ntru node enrol". */
static void print_public_key(void)
{
	const int len = ntru_public_key_export(&keys.key.public_key, NTRU_FORMAT_BLOB, inbox,
					       sizeof(inbox));
	uint8_t text[5];
	size_t written;

	printk("public key: ");
	for (int at = 0; at < len; at += 3) {
		base64_encode(text, sizeof(text), &written, &inbox[at], MIN(len - at, 3));
		printk("%s", (const char *)text);
	}
	printk("\n");
}

/* A new key needs `room` bytes of the inbox. */
static int load_keys(size_t room)
{
	int result = ntru_key_store_open_default(&keys.store);

	if (result == 0) {
		result = ntru_node_keys_load(&ctx, &keys, inbox, room);
	}
	if (result < 0) {
		return stop("private key", result);
	}
	if (result == 1) {
		printk("made a new key\n");
	}
	return 0;
}

/*
 * The session renews its own state. What it rests on may have been hit by a flipped bit too, so
 * that is read from the flash again. A reset, which loses the readings' ages, is for failures
 * alone.
 */
static void check_silence(void)
{
	if (k_uptime_get_32() - silence.since < SILENCE_MS) {
		return;
	}
	if (silence.has_failed) {
		ntru_recovery_restart();
	}
	if (silence.has_asked) {
		size_t size;
		const uint8_t *provisioned = ntru_provision_partition(&size);

		if (ntru_provision_node_read(&keys.identity, provisioned, size) != 0 ||
		    load_keys(0) != 0) {
			ntru_recovery_restart();
		}
	}
	silence.since = k_uptime_get_32();
	silence.has_asked = false;
}

int uplink_start(const struct ntru_link_identity *provisioned)
{
	keys.identity = *provisioned;

	int err = load_keys(sizeof(inbox));

	if (err != 0) {
		return err;
	}
	print_public_key();
	err = ntru_sender_init(&sender, &keys.identity);
	if (err != 0) {
		return stop("counter store", err);
	}
	err = ntru_queue_open(&queue, FIXED_PARTITION_ID(ntru_queue_partition), keys.identity.node,
			      boot, sizeof(struct measurement));
	if (err == -EIO) {
		printk("queue: its flash cannot be read, so readings wait in RAM\n");
	} else if (err != 0) {
		return stop("queue", err);
	}
	if (queue.boot != boot) {
		printk("queue: it has readings of later boots, so this is boot %u\n", queue.boot);
	}
	err = line_start(&channel, &keys.identity, inbox);
	if (err != 0) {
		return err;
	}
	channel.now = now_32;

	/* Member by member: an initialiser would put a copy of the whole struct on the stack. */
	node.ctx = &ctx;
	node.sender = &sender;
	node.key = &keys.key;
	node.record = record;
	node.record_size = sizeof(record);
	node.now = now;
	node.send = send;
	node.next = next;
	node.acknowledged = acknowledged;
	node.command = obey;
	node.store_key = store_key;
	node.event = event;

	settings_load_subtree_direct(INTERVAL_SETTING, recall, NULL);
	last_due = k_uptime_get() + FIRST_READING_MS - interval_ms;
	return 0;
}

/* The queue numbers the readings itself. */
int uplink_send(uint32_t sequence, const struct measurement *measured)
{
	uint8_t data[sizeof(*measured)];

	sys_put_be16(measured->temperature, &data[0]);
	sys_put_be16(measured->humidity, &data[2]);

	const int err = ntru_queue_push(&queue, data, sizeof(data), k_uptime_get());

	if (err == -EIO) {
		printk("reading %u: the flash refused it, so it waits in RAM\n", sequence);
	}
	return err == -EIO ? 0 : err;
}

void uplink_wait(void)
{
	for (;;) {
		const uint32_t hungry_ms = ntru_recovery_feed();
		uint32_t wait_ms = NTRU_FOREVER;
		uint8_t *message;

		began = ntru_thread_cycles();

		const int err = line_is_up(&node) ? ntru_session_node_poll(&node, &wait_ms) : 0;
		const int64_t left = last_due + interval_ms - k_uptime_get();

		if (err != 0) {
			printk("session: error %d\n", err);
			silence.has_failed |= err == -EIO || err == -EINVAL;
		}
		check_silence();
		if (left <= 0) {
			/* After a change of interval, do not make up for readings never due. */
			last_due = -left < interval_ms ? last_due + interval_ms : k_uptime_get();
			return;
		}

		wait_ms = MIN(wait_ms, hungry_ms);

		const int len = ntru_channel_receive(&channel, NULL, &message, MIN(wait_ms, left));

		if (len > 0) {
			began = ntru_thread_cycles();
			if (ntru_session_node_receive(&node, message, len) == 0) {
				line_awaits_answer(false);
			}
		}
	}
}
