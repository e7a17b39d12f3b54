/* SPDX-License-Identifier: Apache-2.0 */

/* What a node sends, and when. */

#include "link/session/node.h"

#if defined(CONFIG_NTRU_SESSION) && defined(CONFIG_NTRU_KEYGEN)

#include <errno.h>
#include <string.h>

#include "seal/scrub.h"
#include "link/common/sender.h"

/* So many doublings take any first wait to any longest one. */
#define TRIES_MAX 32

/*
 * After so many tries of a reading, the node offers a handshake as well. A gateway that has another
 * session under the same id sends no notice, as after a hello is replayed to a restored backup.
 */
#define TRIES_IN_VAIN 12

/*
 * A hello is made anew once it has been sent so often and is this old. It may have been miscomputed
 * or hit by a flipped bit, as may its secrets, or the welcome that the gateway keeps for it. The
 * age leaves a slow link its time, and bounds the cost, however short the waits are set.
 */
#define HELLO_SENDS   8
#define HELLO_LIFE_MS UINT32_C(480000)

bool ntru_node_is_usable(const struct ntru_session_node *node)
{
	return node != NULL && node->ctx != NULL && node->ctx->workspace != NULL &&
	       node->ctx->random != NULL && ntru_link_can_send(node->sender) && node->key != NULL &&
	       node->key->public_key.set == node->sender->identity->gateway.set &&
	       node->record != NULL && node->record_size >= NTRU_SESSION_OVERHEAD &&
	       node->now != NULL && node->send != NULL && node->next != NULL &&
	       node->acknowledged != NULL;
}

void ntru_node_tell(const struct ntru_session_node *node, enum ntru_session_event event)
{
	if (node->event != NULL) {
		node->event(node->user, event);
	}
}

static uint32_t longest_wait(const struct ntru_session_node *node)
{
	return or_default(node->retry_max_ms, NTRU_SESSION_RETRY_MAX_MS);
}

/* Starts the next wait. `tag` is that of the message sent, so no two nodes keep in step. */
static void back_off(const struct ntru_session_node *node, struct ntru_session_backoff *backoff,
		     const uint8_t tag[NOTICE_CAUSE_SIZE])
{
	const uint32_t longest = longest_wait(node);
	uint32_t wait = or_default(node->retry_ms, NTRU_SESSION_RETRY_MS);

	for (uint8_t i = 0; i < backoff->tries && wait < longest; i++) {
		wait = wait <= longest / 2 ? 2 * wait : longest;
	}
	wait = wait < longest ? wait : longest;

	const uint32_t share = tag[backoff->tries % NOTICE_CAUSE_SIZE]; /* in 1024ths */
	const uint32_t jitter = wait / 1024 * share + wait % 1024 * share / 1024;

	backoff->due = node->now(node->user) + wait + jitter;
	backoff->tries += backoff->tries < TRIES_MAX;
}

/* A wait that is longer than any that back_off() gives has been hit by a flipped bit. */
static bool is_due(const struct ntru_session_node *node, const struct ntru_session_backoff *backoff,
		   int64_t now)
{
	return backoff->tries == 0 || now >= backoff->due ||
	       (uint64_t)backoff->due - (uint64_t)now > 2 * (uint64_t)longest_wait(node);
}

/* A time in the future is likewise long ago. */
static uint64_t since(int64_t then, int64_t now)
{
	return (uint64_t)now - (uint64_t)then;
}

void ntru_node_slow_down(struct ntru_session_node *node)
{
	node->state.hello_backoff.tries = TRIES_MAX;
	if (!node->state.greeting) {
		back_off(node, &node->state.hello_backoff, node->state.last_tag);
	}
}

void ntru_node_close(struct ntru_session_node *node)
{
	ntru_wipe(&node->state.session, sizeof(node->state.session));
	node->state.in_flight = false;
}

static int64_t rekey_age(const struct ntru_session_node *node)
{
	return or_default(node->rekey_ms, NTRU_SESSION_REKEY_MS);
}

/* At most half of the counters, so that twice as many exist. */
static uint32_t rekey_records(const struct ntru_session_node *node)
{
	const uint32_t records = or_default(node->rekey_records, NTRU_SESSION_REKEY_RECORDS);

	return records < UINT32_MAX / 2 ? records : UINT32_MAX / 2;
}

void ntru_node_expire(struct ntru_session_node *node)
{
	const struct ntru_session *session = &node->state.session;

	/* The last record that the count allows still gets its time to be acknowledged. */
	const int64_t now = node->now(node->user);
	const bool spent = session->sent >= 2 * rekey_records(node) &&
			   is_due(node, &node->state.reading_backoff, now);

	if (session->open &&
	    (spent || since(session->born, now) >= 2 * (uint64_t)rekey_age(node))) {
		ntru_node_close(node);
		ntru_node_tell(node, NTRU_SESSION_EXPIRED);
	}
}

static bool wants_handshake(const struct ntru_session_node *node, int64_t now)
{
	const struct ntru_session *session = &node->state.session;

	return !session->open || node->state.renew || session->sent >= rekey_records(node) ||
	       since(session->born, now) >= (uint64_t)rekey_age(node);
}

static int poll_handshake(struct ntru_session_node *node)
{
	struct ntru_session_backoff *backoff = &node->state.hello_backoff;
	const int64_t now = node->now(node->user);
	int err = 0;

	if (!wants_handshake(node, now) || !is_due(node, backoff, now)) {
		return 0;
	}
	if (!node->state.greeting) {
		/* Only handshakes that follow each other closely share a back-off. */
		if (node->state.session.open && since(backoff->due, now) > longest_wait(node)) {
			backoff->tries = 0;
		}
	} else if (node->state.hello_sends >= HELLO_SENDS &&
		   (uint32_t)now - node->state.hello_made >= HELLO_LIFE_MS) {
		ntru_node_end_handshake(node);
	}
	if (!node->state.greeting) {
		node->state.hello_made = (uint32_t)now;
		node->state.hello_sends = 0;
		err = ntru_node_write_hello(node);
	}
	if (err == 0) {
		node->state.hello_sends += node->state.hello_sends < HELLO_SENDS;
		err = node->send(node->user, node->state.hello,
				 hello_size(node->key->public_key.set));
	}
	back_off(node, backoff, hello_gate(node));
	return ntru_session_status(err);
}

static int send_record(struct ntru_session_node *node, enum message_type type, uint8_t *record,
		       size_t payload_len)
{
	int len = ntru_session_encrypt(&node->state.session, type, node->sender->identity->node,
				       record, payload_len);

	if (len < 0) {
		return len;
	}
	/* A notice must answer the reading in flight, if there is one. */
	if (type == TYPE_DATA || !node->state.in_flight) {
		memcpy(node->state.last_tag, record + len - NTRU_AEAD_TAG_SIZE, NTRU_AEAD_TAG_SIZE);
	}
	node->state.confirm = false;
	return ntru_session_status(node->send(node->user, record, (size_t)len));
}

int ntru_node_send_receipt(struct ntru_session_node *node, enum message_type type,
			   const uint8_t *payload)
{
	uint8_t record[NTRU_SESSION_OVERHEAD + RECEIPT_SIZE];

	if (payload != NULL) {
		memcpy(record + RECORD_PAYLOAD, payload, RECEIPT_SIZE);
	}
	return send_record(node, type, record, payload != NULL ? RECEIPT_SIZE : 0);
}

static int poll_reading(struct ntru_session_node *node)
{
	struct ntru_session_backoff *backoff = &node->state.reading_backoff;
	size_t room = node->record_size - NTRU_SESSION_OVERHEAD;
	uint32_t id = 0;

	if (!node->state.session.open || !is_due(node, backoff, node->now(node->user))) {
		return 0;
	}
	room = room < NTRU_LINK_PAYLOAD_MAX ? room : NTRU_LINK_PAYLOAD_MAX;

	int result = node->next(node->user, node->record + RECORD_PAYLOAD, room, &id);

	if (result == -ENODATA) {
		node->state.in_flight = false;
		backoff->tries = 0;
		/* With no reading to do it, an empty record takes the session live. */
		return node->state.confirm ? ntru_node_send_receipt(node, TYPE_ACK, NULL) : 0;
	}
	if (result >= 0 && (size_t)result > room) {
		result = -EMSGSIZE;
	}
	if (result >= 0) {
		if (!node->state.in_flight || id != node->state.reading_id) {
			node->state.reading_id = id;
			node->state.reading_first = node->state.session.sent;
		}
		node->state.reading_last = node->state.session.sent;
		node->state.in_flight = true;
		node->state.renew |= backoff->tries >= TRIES_IN_VAIN;
		result = send_record(node, TYPE_DATA, node->record, (size_t)result);
	}
	back_off(node, backoff, node->state.last_tag);
	return result;
}

static int64_t earlier(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

static uint32_t time_to_sleep(const struct ntru_session_node *node)
{
	const struct ntru_session *session = &node->state.session;
	const struct ntru_session_backoff *hello = &node->state.hello_backoff;
	const int64_t now = node->now(node->user);
	int64_t wake;

	if (wants_handshake(node, now)) {
		wake = is_due(node, hello, now) ? now : hello->due;
	} else {
		wake = session->born + rekey_age(node);
	}
	if (session->open) {
		wake = earlier(wake, session->born + 2 * rekey_age(node));
		if (node->state.reading_backoff.tries != 0) {
			wake = earlier(wake, node->state.reading_backoff.due);
		}
	}
	return wake <= now ? 0 : (uint32_t)earlier(wake - now, UINT32_MAX);
}

int ntru_session_node_poll(struct ntru_session_node *node, uint32_t *wait_ms)
{
	if (wait_ms != NULL) {
		*wait_ms = UINT32_MAX;
	}
	if (!ntru_node_is_usable(node) || wait_ms == NULL) {
		return -EINVAL;
	}
	ntru_node_expire(node);

	/* The reading goes first, so that it does not wait for a key generation. */
	const int reading = poll_reading(node);
	const int handshake = poll_handshake(node);

	*wait_ms = time_to_sleep(node);
	ntru_link_scrub_stack();
	return handshake != 0 ? handshake : reading;
}

bool ntru_session_node_is_open(const struct ntru_session_node *node)
{
	return node != NULL && node->state.session.open;
}

void ntru_session_node_reset(struct ntru_session_node *node)
{
	if (node != NULL) {
		ntru_wipe(&node->state, sizeof(node->state));
	}
}

#endif /* CONFIG_NTRU_SESSION && CONFIG_NTRU_KEYGEN */
