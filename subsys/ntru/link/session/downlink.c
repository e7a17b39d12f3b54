/* SPDX-License-Identifier: Apache-2.0 */

/* What a node does with the messages of its gateway. */

#include "link/session/node.h"

#if defined(CONFIG_NTRU_SESSION) && defined(CONFIG_NTRU_KEYGEN)

#include <errno.h>
#include <string.h>

#include "base/compiler.h"
#include "base/bytes.h"
#include "seal/scrub.h"
#include "link/common/sender.h"

/*
 * The hello's back-off runs on until the gateway uses the session, so one that loses every session
 * cannot make the node spin.
 */
static void begin(struct ntru_session_node *node, enum ntru_session_event event)
{
	node->state.reading_backoff.tries = 0;
	node->state.request_backoff.tries = 0;
	node->state.confirm_backoff.tries = 0;
	node->state.downlink_next = 0;
	node->state.in_flight = false;
	node->state.renew = false;
	node->state.confirm = true;
	node->state.heard = false;
	ntru_node_tell(node, event);
}

static int take_welcome(struct ntru_session_node *node, uint8_t *message, size_t len)
{
	const bool is_renewed = message[HEADER_TYPE] == TYPE_RENEWED;
	int err = ntru_node_read_welcome(node, message, len);

	if (err != 0) {
		return err;
	}
	if (is_renewed) {
		ntru_session_extend(&node->state.session);
		/* The old ticket does not open this session, so a failure costs only a handshake.
		 */
		(void)ntru_node_store_ticket(node);
	}
	begin(node, is_renewed ? NTRU_SESSION_RENEWED : NTRU_SESSION_OPENED);
	return 0;
}

static int take_resumed(struct ntru_session_node *node, uint8_t *message, size_t len)
{
	int err = ntru_node_read_resumed(node, message, len);

	if (err == 0) {
		begin(node, NTRU_SESSION_RESUMED);
	}
	return err;
}

/* A full handshake follows at once, as the same try. */
static void take_refusal(struct ntru_session_node *node)
{
	struct ntru_session_backoff *backoff = &node->state.hello_backoff;

	ntru_node_end_handshake(node);
	ntru_node_drop_ticket(node);
	backoff->tries -= backoff->tries > 0;
	backoff->due = node->now(node->user);
}

/* A notice counts only if it answers what the node sent last, so an old one does nothing. */
static int take_notice(struct ntru_session_node *node, const uint8_t *notice, size_t len)
{
	if (len != NOTICE_SIZE || notice[HEADER_FLAGS] != 0) {
		return -EBADMSG;
	}

	const uint8_t *cause = notice + NOTICE_CAUSE;
	const uint32_t value = get_be32(notice + NOTICE_VALUE);
	const uint16_t id = node->state.session.id;
	const bool of_hello =
		node->state.greeting && memcmp(cause, hello_gate(node), NOTICE_CAUSE_SIZE) == 0;
	const bool of_record =
		node->state.session.open && (value == id || value == short_session_name(id)) &&
		!node->state.confirm && memcmp(cause, node->state.last_tag, NOTICE_CAUSE_SIZE) == 0;
	int err = ntru_link_gate_check(node->sender->identity->secret, notice, len);
	const uint8_t reason = notice[NOTICE_REASON];

	if (err != 0) {
		return err;
	}
	if (reason == REASON_NO_SESSION && of_record) {
		ntru_node_close(node);
		if (node->state.greeting) {
			node->state.hello_backoff.tries = 0; /* the gateway is back */
		}
		ntru_node_tell(node, NTRU_SESSION_UNKNOWN);
	} else if (reason == REASON_NO_SESSION && of_hello && !is_greeting(node, TYPE_HELLO)) {
		take_refusal(node);
	} else if (reason == REASON_REVOKED && (of_record || of_hello)) {
		ntru_node_close(node);
		ntru_node_slow_down(node);
		ntru_node_tell(node, NTRU_SESSION_REVOKED);
	} else if (reason == REASON_STALE && of_hello) {
		ntru_node_end_handshake(node);
		ntru_link_skip_past(node->sender, value);
		ntru_node_tell(node, NTRU_SESSION_STALE);
	} else if (reason == REASON_KEY_UNKNOWN && of_hello) {
		ntru_node_tell(node, NTRU_SESSION_KEY_UNKNOWN);
	} else if (reason == REASON_KEY_MISMATCH && of_hello) {
		ntru_node_tell(node, NTRU_SESSION_KEY_MISMATCH);
	} else {
		return -ENOENT;
	}
	return 0;
}

static int take_ack(struct ntru_session_node *node, const uint8_t *payload, size_t len)
{
	const bool has_mail = len == RECEIPT_SIZE + 1 && node->state.session.extended;

	if (len != RECEIPT_SIZE && !has_mail) {
		return -EBADMSG;
	}
	if (has_mail && node->mail != NULL) {
		node->mail(node->user);
	}

	const uint32_t counter = get_be32(payload);

	if (!node->state.in_flight || counter < node->state.reading_first ||
	    counter > node->state.reading_last) {
		return -EALREADY;
	}
	/* Each try has a counter of its own, so a repeat does not spoil the measurement. */
	if (counter == node->state.reading_first || counter == node->state.reading_last) {
		const uint32_t sent = counter == node->state.reading_last ? node->state.last_sent
									  : node->state.first_sent;
		const uint32_t taken = (uint32_t)node->now(node->user) - sent;
		/* The time for which its own transport held it back is no part of the trip. */
		const uint32_t idle = node->hold_ms != 0 && node->idle_ms != NULL
					      ? (uint32_t)node->idle_ms(node->user)
					      : UINT32_MAX;

		ntru_node_measure(node, taken < idle ? taken : idle, false);
	}

	int err = ntru_session_status(node->acknowledged(node->user, node->state.reading_id));

	if (err == 0) {
		node->state.in_flight = false;
		node->state.reading_backoff.tries = 0;
	}
	return err;
}

static int take_command(struct ntru_session_node *node, uint32_t counter, const uint8_t *payload,
			size_t len)
{
	uint8_t receipt[RECEIPT_SIZE];

	if (node->command == NULL) {
		return -ENOTSUP;
	}

	int err = ntru_session_status(node->command(node->user, payload, len));

	put_be32(receipt, counter);
	return err != 0 ? err : ntru_node_send_receipt(node, TYPE_ACK, receipt);
}

static int take_answer(struct ntru_session_node *node, const uint8_t *payload, size_t len)
{
	int err = node->answer == NULL
			  ? -ENOTSUP
			  : ntru_session_status(node->answer(node->user, payload, len));

	if (err == 0) {
		node->state.request_backoff.tries = 0;
	}
	return err;
}

static NTRU_NOINLINE int take_key(struct ntru_session_node *node, const uint8_t *blob, size_t len)
{
	const struct ntru_public_key *known = &node->sender->identity->gateway;
	struct ntru_public_key key;
	int err = node->store_key == NULL ? -ENOTSUP : ntru_public_key_import(&key, blob, len);

	if (err != 0) {
		return err;
	}
	if (key.set != known->set || len != ntru_set_info(key.set)->public_key_size) {
		return -EBADMSG;
	}
	if (memcmp(key.fingerprint, known->fingerprint, sizeof(key.fingerprint)) != 0) {
		err = ntru_session_status(node->store_key(node->user, blob, len));
		if (err != 0) {
			return err;
		}
		known = &node->sender->identity->gateway;
		if (memcmp(key.fingerprint, known->fingerprint, sizeof(key.fingerprint)) != 0) {
			return -EINVAL;
		}
		/* A handshake with the new key shows the gateway that the old one is not needed. */
		ntru_node_end_handshake(node);
		node->state.hello_backoff.tries = 0;
		node->state.renew = true;
	}
	return ntru_node_send_receipt(node, TYPE_KEY_ACK, key.fingerprint);
}

static int take_payload(struct ntru_session_node *node, uint8_t type, uint32_t counter,
			const uint8_t *payload, size_t len)
{
	if (type == TYPE_ACK) {
		return take_ack(node, payload, len);
	}
	if (type != TYPE_DATA && type != TYPE_KEY &&
	    (type != TYPE_ANSWER || !node->state.session.extended)) {
		return -EBADMSG;
	}
	if (counter < node->state.downlink_next) {
		return -EALREADY;
	}
	node->state.downlink_next = counter + 1;
	return type == TYPE_KEY      ? take_key(node, payload, len)
	       : type == TYPE_ANSWER ? take_answer(node, payload, len)
				     : take_command(node, counter, payload, len);
}

/* After a full handshake, the ticket is worth its flash only if the gateway has one too. */
static void settle_ticket(struct ntru_session_node *node)
{
	if (node->state.session.extended) {
		(void)ntru_node_store_ticket(node);
		return;
	}
	ntru_node_drop_ticket(node);
	if (node->state.ticket_stored) {
		node->state.ticket_stored = node->store_ticket(node->user, NULL) != 0;
	}
}

static int take_record(struct ntru_session_node *node, uint8_t *record, size_t record_len)
{
	struct ntru_session *session = &node->state.session;
	uint8_t *payload = record + record_head_size(record);

	if (!ntru_session_owns(session, record)) {
		return -ENOENT;
	}

	const uint32_t counter = ntru_session_counter(session, record);
	const int len = ntru_session_decrypt(session, record, record_len, payload);

	if (len < 0) {
		return len;
	}

	const bool first = !node->state.heard;
	const bool settles = first && node->extended && !session->extended;

	node->state.heard = true;
	node->state.confirm_backoff.tries = 0;
	if (first && !node->state.greeting) {
		node->state.hello_backoff.tries = 0;
	}
	if (settles) {
		session->extended = counter >= EXTENDED_COUNTER;
	}
	if (record[HEADER_TYPE] == TYPE_ACK) {
		node->state.receipted = false; /* it comes last */
	}

	const int err = take_payload(node, record[HEADER_TYPE], counter, payload, (size_t)len);

	if (settles) {
		settle_ticket(node);
	}
	return err;
}

static int receive(struct ntru_session_node *node, uint8_t *message, size_t len)
{
	if (len < SHORT_OVERHEAD ||
	    (message[HEADER_VERSION] != LINK_VERSION && !record_is_short(message))) {
		return -EBADMSG;
	}
	if (get_be32(message + HEADER_NODE) != node->sender->identity->node) {
		return -ENOENT;
	}

	const uint8_t type = message[HEADER_TYPE];

	if (ntru_session_is_record(message, len)) {
		return take_record(node, message, len);
	}
	if (record_is_short(message)) {
		return type == TYPE_RESUMED ? take_resumed(node, message, len) : -EBADMSG;
	}
	if (type == TYPE_WELCOME || type == TYPE_RENEWED) {
		return take_welcome(node, message, len);
	}
	return type == TYPE_NOTICE ? take_notice(node, message, len) : -EBADMSG;
}

int ntru_session_node_receive(struct ntru_session_node *node, uint8_t *message, size_t len)
{
	if (!ntru_node_is_usable(node) || message == NULL) {
		return -EINVAL;
	}
	ntru_node_expire(node);

	int err = receive(node, message, len);

	ntru_link_scrub_stack();
	return err;
}

#endif /* CONFIG_NTRU_SESSION && CONFIG_NTRU_KEYGEN */
