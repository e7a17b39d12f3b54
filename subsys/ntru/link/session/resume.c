/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The node's end of a resumption. It writes to flash once: the next ticket, with the counter that
 * this session has taken, before the first record. So no power cut lets it use a key twice.
 */

#include "link/session/node.h"

#if defined(CONFIG_NTRU_SESSION) && defined(CONFIG_NTRU_KEYGEN)

#include <errno.h>
#include <string.h>

#include "link/common/sender.h"

/* Offsets in a stored ticket. */
enum {
	STORED_COUNTER = TICKET_SECRET_SIZE,
	STORED_ROUND_TRIP = STORED_COUNTER + 4,
};

_Static_assert(NTRU_SESSION_TICKET_SIZE == STORED_ROUND_TRIP + 2,
	       "the public macro matches the format");

/* Any later, an answer says more of the gateway's absence than of the line. */
#define GUESS_MAX_MS 45000

void ntru_node_load_ticket(struct ntru_session_node *node)
{
	uint8_t stored[NTRU_SESSION_TICKET_SIZE];

	node->state.ticket_loaded = true;
	node->state.ticket_stored = node->load_ticket != NULL && node->store_ticket != NULL &&
				    node->load_ticket(node->user, stored) == 0;
	/* A node whose counters were erased must show the gateway that, with a hello. */
	if (node->state.ticket_stored && node->sender->reserved != 0) {
		memcpy(node->state.ticket, stored, TICKET_SECRET_SIZE);
		ntru_link_skip_past(node->sender, get_be32(stored + STORED_COUNTER));
		node->state.round_trip = get_be16(stored + STORED_ROUND_TRIP);
		node->state.has_ticket = true;
	}
	ntru_wipe(stored, sizeof(stored));
}

int ntru_node_store_ticket(struct ntru_session_node *node)
{
	uint8_t stored[NTRU_SESSION_TICKET_SIZE];

	node->state.has_ticket = true;
	if (node->store_ticket == NULL) {
		return 0;
	}
	memcpy(stored, node->state.ticket, TICKET_SECRET_SIZE);
	memcpy(stored + STORED_COUNTER, node->state.hello + HEADER_COUNTER, sizeof(uint32_t));
	put_be16(stored + STORED_ROUND_TRIP, node->state.round_trip);
	node->state.ticket_stored = true;

	const int err = ntru_session_status(node->store_ticket(node->user, stored));

	ntru_wipe(stored, sizeof(stored));
	return err;
}

void ntru_node_drop_ticket(struct ntru_session_node *node)
{
	ntru_wipe(node->state.ticket, sizeof(node->state.ticket));
	node->state.has_ticket = false;
}

int ntru_node_write_resume(struct ntru_session_node *node)
{
	const struct ntru_link_identity *identity = node->sender->identity;
	const uint32_t counter = node->sender->reserved - node->sender->unused + 1;
	uint8_t *request = node->state.hello;

	if (counter == 0) {
		return -EOVERFLOW;
	}
	request[HEADER_VERSION] = LINK_VERSION;
	request[HEADER_TYPE] = TYPE_RESUME;
	put_be16(request + RECORD_SESSION, (uint16_t)counter);
	put_be32(request + HEADER_NODE, identity->node);
	put_be32(request + RECORD_COUNTER, RESUME_NO_COUNTER);
	put_be32(request + HEADER_COUNTER, counter);

	int err = ntru_session_status(node->ctx->random(node->ctx->random_user,
							request + RESUME_NONCE, RESUME_NONCE_SIZE));

	if (err == 0) {
		err = ntru_ticket_bind(node->state.ticket, identity->gateway.fingerprint, request,
				       request + RESUME_BINDER);
	}
	if (err == 0) {
		err = ntru_link_gate_write(identity->secret, request, RESUME_SIZE);
	}
	node->state.greeting = err == 0;
	if (err != 0) {
		ntru_wipe(request, RESUME_SIZE);
	}
	return err;
}

/* The answer tells the age of the last NTRU keys, so the node needs no clock that outlasts it. */
static int64_t age_of(const struct ntru_session_node *node, uint16_t told)
{
	const int64_t age = (int64_t)told << RESUMED_AGE_SHIFT;

	return told == UINT16_MAX || age > rekey_age(node) ? rekey_age(node) : age;
}

/* The answer is authentic. */
static int accept(struct ntru_session_node *node, const struct ntru_session *session,
		  const uint8_t *payload, size_t len)
{
	const int64_t now = node->now(node->user);
	const uint32_t taken = (uint32_t)now - node->state.hello_made;

	if (taken <= GUESS_MAX_MS) {
		ntru_node_measure(node, taken, node->state.hello_sends > 1);
	}
	ntru_link_skip_past(node->sender, get_be32(node->state.hello + HEADER_COUNTER));
	ntru_node_end_handshake(node);

	int err = ntru_ticket_advance(node->state.ticket, node->state.ticket);

	if (err == 0) {
		err = ntru_node_store_ticket(node);
	}
	/* The old ticket may still be in flash, and would open this session. */
	if (err != 0) {
		ntru_node_drop_ticket(node);
		return err;
	}
	node->state.session = *session;
	node->state.session.born = now - age_of(node, get_be16(payload));
	if (node->memo != NULL) {
		node->memo(node->user, payload + RESUMED_AGE_SIZE, len - RESUMED_AGE_SIZE);
	}
	return 0;
}

int ntru_node_read_resumed(struct ntru_session_node *node, uint8_t *message, size_t len)
{
	struct ntru_session session;

	if (len < RESUMED_SIZE_MIN || len > RESUMED_SIZE_MIN + RESUMED_MEMO_MAX) {
		return -EBADMSG;
	}
	if (!is_greeting(node, TYPE_RESUME) || !node->state.has_ticket) {
		return -ENOENT;
	}
	len -= RESUME_NONCE_SIZE;

	int result = ntru_ticket_open(node->state.ticket, node->state.hello, message + len, false,
				      &session);

	if (result == 0) {
		result = ntru_session_owns(&session, message)
				 ? ntru_session_decrypt(&session, message, len,
							message + SHORT_PAYLOAD)
				 : -ENOENT;
	}
	if (result >= 0) {
		result = accept(node, &session, message + SHORT_PAYLOAD, (size_t)result);
	}
	ntru_wipe(&session, sizeof(session));
	return result;
}

#endif /* CONFIG_NTRU_SESSION && CONFIG_NTRU_KEYGEN */
