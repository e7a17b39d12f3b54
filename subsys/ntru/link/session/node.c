/* SPDX-License-Identifier: Apache-2.0 */

/* What a node sends, and when. */

#include "link/session/node.h"

#if defined(CONFIG_NTRU_SESSION) && defined(CONFIG_NTRU_KEYGEN)

#include <errno.h>
#include <string.h>

#include "base/compiler.h"
#include "seal/scrub.h"
#include "link/common/sender.h"

/*
 * After so many tries of a reading, the node resumes, or offers a handshake as well. A gateway that
 * has another session under the same id sends no notice, as after a hello is replayed to a restored
 * backup.
 */
#define TRIES_IN_VAIN 12

/* Later tries of a batch have the long header, in case the ends have lost count of each other. */
#define SHORT_TRIES 4

/* A gateway without extended sessions never answers an empty record. */
#define CONFIRM_TRIES 5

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

/* A time in the future is likewise long ago. */
static uint64_t since(int64_t then, int64_t now)
{
	return (uint64_t)now - (uint64_t)then;
}

void ntru_node_slow_down(struct ntru_session_node *node)
{
	node->state.hello_backoff.tries = TRIES_MAX;
	if (!node->state.greeting) {
		ntru_node_back_off(node, &node->state.hello_backoff, node->state.last_tag,
				   node->now(node->user));
	}
}

void ntru_node_close(struct ntru_session_node *node)
{
	ntru_wipe(&node->state.session, sizeof(node->state.session));
	node->state.in_flight = false;
	node->state.request_backoff.tries = 0;
	node->state.confirm_backoff.tries = 0;
}

/* At most half of the counters, so that twice as many exist. */
static uint32_t rekey_records(const struct ntru_session_node *node)
{
	const uint32_t records = or_default(node->rekey_records, NTRU_SESSION_REKEY_RECORDS);
	const uint32_t most = node->extended ? UINT32_MAX / 4 : UINT32_MAX / 2;

	return records < most ? records : most;
}

static uint32_t records_sent(const struct ntru_session_node *node)
{
	return node->state.session.sent - (node->extended ? EXTENDED_COUNTER : 0);
}

void ntru_node_expire(struct ntru_session_node *node)
{
	const struct ntru_session *session = &node->state.session;

	/* The last record that the count allows still gets its time to be acknowledged. */
	const int64_t now = node->now(node->user);
	const bool spent = records_sent(node) >= 2 * rekey_records(node) &&
			   is_due(node, &node->state.reading_backoff, now);

	if (session->open &&
	    (spent || since(session->born, now) >= 2 * (uint64_t)rekey_age(node))) {
		ntru_node_close(node);
		ntru_node_tell(node, NTRU_SESSION_EXPIRED);
	}
}

static enum message_type next_greeting(const struct ntru_session_node *node)
{
	return node->state.renew || !node->state.has_ticket ? TYPE_HELLO
	       : node->state.session.open                   ? TYPE_RENEW
							    : TYPE_RESUME;
}

/* The gateway takes a new ticket up with the first record of its session. */
static bool may_rekey(const struct ntru_session_node *node)
{
	return node->state.heard || !node->state.has_ticket;
}

static bool wants_handshake(const struct ntru_session_node *node, int64_t now)
{
	const struct ntru_session *session = &node->state.session;

	if (!session->open) {
		return !node->is_resting || node->state.greeting ||
		       next_greeting(node) != TYPE_RESUME;
	}
	return node->state.renew || ((records_sent(node) >= rekey_records(node) ||
				      since(session->born, now) >= (uint64_t)rekey_age(node)) &&
				     may_rekey(node));
}

bool ntru_node_has_work(const struct ntru_session_node *node)
{
	return wants_handshake(node, node->now(node->user)) ||
	       (node->state.session.open &&
		(node->state.confirm || node->state.confirm_backoff.tries != 0 ||
		 node->state.request_backoff.tries != 0));
}

static int poll_handshake(struct ntru_session_node *node)
{
	struct ntru_session_backoff *backoff = &node->state.hello_backoff;
	const int64_t now = node->now(node->user);
	int err = 0;

	if (!wants_handshake(node, now) || !is_due(node, backoff, now)) {
		return 0;
	}

	const enum message_type type = next_greeting(node);
	const uint32_t age = (uint32_t)now - node->state.hello_made;

	if (!node->state.greeting) {
		/* Only handshakes that follow each other closely share a back-off. */
		if (node->state.session.open && since(backoff->due, now) > longest_wait(node)) {
			backoff->tries = 0;
		}
	} else if (!is_greeting(node, type) ||
		   (node->state.hello_sends >= HELLO_SENDS &&
		    age >= HELLO_LIFE_MS + HELLO_SENDS * node->hold_ms)) {
		ntru_node_end_handshake(node);
	}
	if (!node->state.greeting) {
		node->state.hello_made = (uint32_t)now;
		node->state.hello_sends = 0;
		err = type == TYPE_RESUME ? ntru_node_write_resume(node)
					  : ntru_node_write_hello(node, type);
	}
	if (err == 0) {
		node->state.hello_sends += node->state.hello_sends < HELLO_SENDS;
		err = node->send(node->user, node->state.hello, greeting_size(node));
	}
	ntru_node_back_off(node, backoff, hello_gate(node), node->now(node->user));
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
	if (type == TYPE_DATA || type == TYPE_BATCH || !node->state.in_flight) {
		memcpy(node->state.last_tag, record + len - NTRU_AEAD_TAG_SIZE, NTRU_AEAD_TAG_SIZE);
	}
	node->state.confirm = false;
	if (type == TYPE_BATCH && node->state.reading_backoff.tries < SHORT_TRIES) {
		ntru_session_shorten(record);
		record += SHORT_SAVING;
		len -= SHORT_SAVING;
	}
	return ntru_session_status(node->send(node->user, record, (size_t)len));
}

int ntru_node_send_receipt(struct ntru_session_node *node, enum message_type type,
			   const uint8_t *payload)
{
	uint8_t record[NTRU_SESSION_OVERHEAD + RECEIPT_SIZE];

	if (payload != NULL) {
		memcpy(record + RECORD_PAYLOAD, payload, RECEIPT_SIZE);
	}
	node->state.receipt_sent = (uint32_t)node->now(node->user);
	node->state.receipted = true;
	return send_record(node, type, record, payload != NULL ? RECEIPT_SIZE : 0);
}

/* A gateway that may hold packets back is more likely out of air time than out of step. */
static bool is_in_vain(const struct ntru_session_node *node)
{
	return node->state.reading_backoff.tries >=
	       (node->hold_ms == 0 ? TRIES_IN_VAIN : TRIES_MAX);
}

/* With no reading to do it, an empty record takes the session live, and draws the first answer. */
static int confirm(struct ntru_session_node *node, int64_t now)
{
	struct ntru_session_backoff *backoff = &node->state.confirm_backoff;

	if (!node->state.confirm && (backoff->tries == 0 || !is_due(node, backoff, now))) {
		return 0;
	}

	const int err = ntru_node_send_receipt(node, TYPE_ACK, NULL);

	if (node->extended && backoff->tries < CONFIRM_TRIES) {
		ntru_node_back_off(node, backoff, node->state.last_tag, now);
	} else {
		backoff->tries = 0;
	}
	return err;
}

static int poll_reading(struct ntru_session_node *node, int64_t now)
{
	struct ntru_session_backoff *backoff = &node->state.reading_backoff;
	size_t room = node->record_size - NTRU_SESSION_OVERHEAD;
	enum message_type type = TYPE_BATCH;
	int result = -ENOTSUP;
	uint32_t id = 0;

	if (!node->state.session.open || !is_due(node, backoff, now)) {
		return 0;
	}
	if (is_in_vain(node) && node->state.in_flight && node->state.has_ticket) {
		ntru_node_close(node);
		return 0;
	}
	room = room < NTRU_LINK_PAYLOAD_MAX ? room : NTRU_LINK_PAYLOAD_MAX;
	if (node->state.session.extended && node->next_batch != NULL) {
		result = node->next_batch(node->user, node->record + RECORD_PAYLOAD, room, &id);
	}
	if (result == -ENOTSUP) {
		type = TYPE_DATA;
		result = node->next(node->user, node->record + RECORD_PAYLOAD, room, &id);
	}
	if (result == -ENODATA) {
		node->state.in_flight = false;
		backoff->tries = 0;
		return confirm(node, now);
	}
	node->state.confirm_backoff.tries = 0;
	if (result >= 0 && (size_t)result > room) {
		result = -EMSGSIZE;
	}
	if (result >= 0) {
		if (!node->state.in_flight || id != node->state.reading_id) {
			node->state.reading_id = id;
			node->state.reading_first = node->state.session.sent;
			node->state.first_sent = (uint32_t)now;
		}
		node->state.last_sent = (uint32_t)now;
		node->state.reading_last = node->state.session.sent;
		node->state.in_flight = true;
		node->state.renew |= is_in_vain(node);
		result = send_record(node, type, node->record, (size_t)result);
	}
	ntru_node_back_off(node, backoff, node->state.last_tag, node->now(node->user));
	return result;
}

/* Not inlined, so that its record is not on the stack beneath a key generation. */
static NTRU_NOINLINE int poll_request(struct ntru_session_node *node)
{
	struct ntru_session_backoff *backoff = &node->state.request_backoff;
	uint8_t record[NTRU_SESSION_OVERHEAD + NTRU_SESSION_REQUEST_MAX];

	if (!is_due(node, backoff, node->now(node->user))) {
		return 0;
	}

	int result = node->request(node->user, record + RECORD_PAYLOAD, NTRU_SESSION_REQUEST_MAX);

	if (result == -ENODATA) {
		backoff->tries = 0;
		return 0;
	}
	if (result >= 0) {
		result = result > NTRU_SESSION_REQUEST_MAX
				 ? -EMSGSIZE
				 : send_record(node, TYPE_ASK, record, (size_t)result);
	}
	ntru_node_back_off(node, backoff, node->state.last_tag, node->now(node->user));
	return result;
}

static int64_t earlier(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

static int64_t before(int64_t wake, const struct ntru_session_backoff *backoff)
{
	return backoff->tries != 0 ? earlier(wake, backoff->due) : wake;
}

static uint32_t time_to_sleep(const struct ntru_session_node *node)
{
	const struct ntru_session *session = &node->state.session;
	const struct ntru_session_backoff *hello = &node->state.hello_backoff;
	const int64_t now = node->now(node->user);
	int64_t wake = now + UINT32_MAX;

	if (wants_handshake(node, now)) {
		wake = is_due(node, hello, now) ? now : hello->due;
	} else if (session->open && may_rekey(node)) {
		wake = session->born + rekey_age(node);
	}
	if (session->open) {
		wake = earlier(wake, session->born + 2 * rekey_age(node));
		wake = before(wake, &node->state.reading_backoff);
		wake = before(wake, &node->state.request_backoff);
		wake = before(wake, &node->state.confirm_backoff);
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
	if (node->extended && !node->state.ticket_loaded) {
		ntru_node_load_ticket(node);
	}

	const int64_t now = node->now(node->user);

	if (node->idle_ms != NULL) {
		ntru_node_mind_line(node, now);
	}
	ntru_node_expire(node);

	/* The reading goes first, so that it does not wait for a key generation. */
	const int reading = poll_reading(node, now);
	const int request =
		node->state.session.extended && node->request != NULL ? poll_request(node) : 0;
	const int handshake = poll_handshake(node);

	*wait_ms = time_to_sleep(node);
	ntru_link_scrub_stack();
	return handshake != 0 ? handshake : reading != 0 ? reading : request;
}

bool ntru_session_node_is_extended(const struct ntru_session_node *node)
{
	return node != NULL && node->state.session.extended;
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
