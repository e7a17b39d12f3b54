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

static int take_welcome(struct ntru_session_node *node, uint8_t *message, size_t len)
{
	int err = ntru_node_read_welcome(node, message, len);

	if (err != 0) {
		return err;
	}
	/*
	 * The hello's back-off runs on until the gateway uses the session, so one that loses every
	 * session cannot make the node spin.
	 */
	node->state.reading_backoff.tries = 0;
	node->state.downlink_next = 0;
	node->state.in_flight = false;
	node->state.renew = false;
	node->state.confirm = true;
	ntru_node_tell(node, NTRU_SESSION_OPENED);
	return 0;
}

/* A notice counts only if it answers what the node sent last, so an old one does nothing. */
static int take_notice(struct ntru_session_node *node, const uint8_t *notice, size_t len)
{
	if (len != NOTICE_SIZE || notice[HEADER_FLAGS] != 0) {
		return -EBADMSG;
	}

	const uint8_t *cause = notice + NOTICE_CAUSE;
	const uint32_t value = get_be32(notice + NOTICE_VALUE);
	const bool of_hello =
		node->state.greeting && memcmp(cause, hello_gate(node), NOTICE_CAUSE_SIZE) == 0;
	const bool of_record = node->state.session.open && value == node->state.session.id &&
			       !node->state.confirm &&
			       memcmp(cause, node->state.last_tag, NOTICE_CAUSE_SIZE) == 0;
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
	if (len != RECEIPT_SIZE) {
		return -EBADMSG;
	}

	const uint32_t counter = get_be32(payload);

	if (!node->state.in_flight || counter < node->state.reading_first ||
	    counter > node->state.reading_last) {
		return -EALREADY;
	}

	int err = ntru_session_status(node->acknowledged(node->user, node->state.reading_id));

	if (err == 0) {
		node->state.in_flight = false;
		node->state.reading_backoff.tries = 0;
	}
	return err;
}

static int take_command(struct ntru_session_node *node, const uint8_t *record, size_t len)
{
	if (node->command == NULL) {
		return -ENOTSUP;
	}

	int err = ntru_session_status(node->command(node->user, record + RECORD_PAYLOAD, len));

	return err != 0 ? err : ntru_node_send_receipt(node, TYPE_ACK, record + RECORD_COUNTER);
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

static int take_record(struct ntru_session_node *node, uint8_t *record, size_t record_len)
{
	const uint8_t type = record[HEADER_TYPE];
	const uint32_t counter = get_be32(record + RECORD_COUNTER);
	uint8_t *payload = record + RECORD_PAYLOAD;

	if (!ntru_session_owns(&node->state.session, record)) {
		return -ENOENT;
	}

	const bool first = node->state.session.window.next == 0;
	int len = ntru_session_decrypt(&node->state.session, record, record_len, payload);

	if (len < 0) {
		return len;
	}
	if (first && !node->state.greeting) {
		node->state.hello_backoff.tries = 0;
	}
	if (type == TYPE_ACK) {
		return take_ack(node, payload, (size_t)len);
	}
	if (type == TYPE_KEY_ACK) {
		return -EBADMSG;
	}
	if (counter < node->state.downlink_next) {
		return -EALREADY;
	}
	node->state.downlink_next = counter + 1;
	return type == TYPE_KEY ? take_key(node, payload, (size_t)len)
				: take_command(node, record, (size_t)len);
}

static int receive(struct ntru_session_node *node, uint8_t *message, size_t len)
{
	if (len < NTRU_SESSION_OVERHEAD || message[HEADER_VERSION] != LINK_VERSION) {
		return -EBADMSG;
	}
	if (get_be32(message + HEADER_NODE) != node->sender->identity->node) {
		return -ENOENT;
	}
	switch (message[HEADER_TYPE]) {
	case TYPE_WELCOME:
		return take_welcome(node, message, len);
	case TYPE_NOTICE:
		return take_notice(node, message, len);
	default:
		return ntru_session_is_record(message, len) ? take_record(node, message, len)
							    : -EBADMSG;
	}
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
