/* SPDX-License-Identifier: Apache-2.0 */

/* What the files of a node's end share. */

#ifndef NTRU_LINK_SESSION_NODE_H_
#define NTRU_LINK_SESSION_NODE_H_

#include "link/session/ticket.h"

/* hello.c: the handshake and the renewal. */

/* Makes a new ephemeral key, and a message of TYPE_HELLO or TYPE_RENEW. */
int ntru_node_write_hello(struct ntru_session_node *node, enum message_type type);

/* Opens the session. After a failure the hello still awaits its answer. */
int ntru_node_read_welcome(struct ntru_session_node *node, uint8_t *message, size_t len);

/* Erases the ephemeral key. The hello's bytes stay, since a transport may be resending them. */
void ntru_node_end_handshake(struct ntru_session_node *node);

/* The last hello may be a renewal, or a request to resume. */
static inline size_t greeting_size(const struct ntru_session_node *node)
{
	const uint8_t type = node->state.hello[HEADER_TYPE];

	return type == TYPE_RESUME  ? RESUME_SIZE
	       : type == TYPE_RENEW ? renew_size(node->key->public_key.set)
				    : hello_size(node->key->public_key.set);
}

static inline bool is_greeting(const struct ntru_session_node *node, enum message_type type)
{
	return node->state.greeting && node->state.hello[HEADER_TYPE] == type;
}

/* The gate MAC of the last hello. */
static inline const uint8_t *hello_gate(const struct ntru_session_node *node)
{
	return node->state.hello + greeting_size(node) - GATE_SIZE;
}

/* resume.c: the ticket. */

/* Reads the stored ticket, once after each reset. */
void ntru_node_load_ticket(struct ntru_session_node *node);

/* Stores the ticket that is in RAM, with the counter of the last hello. */
int ntru_node_store_ticket(struct ntru_session_node *node);

/* Erases the ticket in RAM, so that a full handshake follows. */
void ntru_node_drop_ticket(struct ntru_session_node *node);

/* Makes a request to resume, in the place of a hello. */
int ntru_node_write_resume(struct ntru_session_node *node);

/* Replaces the ticket, and only then opens the session. */
int ntru_node_read_resumed(struct ntru_session_node *node, uint8_t *message, size_t len);

/* timers.c */

/* Starts the next wait. `tag` is that of the message sent, so no two nodes keep in step. */
void ntru_node_back_off(const struct ntru_session_node *node, struct ntru_session_backoff *backoff,
			const uint8_t tag[NOTICE_CAUSE_SIZE], int64_t now);

/* Holds the waits back while their messages are still on their way out. */
void ntru_node_mind_line(struct ntru_session_node *node, int64_t now);

/* Takes the round trip of a message. If that was repeated, it is only a guess. */
void ntru_node_measure(struct ntru_session_node *node, uint32_t ms, bool is_guess);

static inline uint32_t longest_wait(const struct ntru_session_node *node)
{
	return or_default(node->retry_max_ms, NTRU_SESSION_RETRY_MAX_MS);
}

static inline int64_t rekey_age(const struct ntru_session_node *node)
{
	return or_default(node->rekey_ms, NTRU_SESSION_REKEY_MS);
}

/* A wait that is longer than any that is ever set has been hit by a flipped bit. */
static inline bool is_due(const struct ntru_session_node *node,
			  const struct ntru_session_backoff *backoff, int64_t now)
{
	return backoff->tries == 0 || now >= backoff->due ||
	       (uint64_t)backoff->due - (uint64_t)now > 2 * (uint64_t)longest_wait(node);
}

/* So many doublings take any first wait to any longest one. */
#define TRIES_MAX 32

/* node.c: sending. */

bool ntru_node_is_usable(const struct ntru_session_node *node);

/* Whether a handshake, a request or the first record is still to be sent or answered. */
bool ntru_node_has_work(const struct ntru_session_node *node);

void ntru_node_tell(const struct ntru_session_node *node, enum ntru_session_event event);

/* Erases the session, and forgets what was in flight in it. */
void ntru_node_close(struct ntru_session_node *node);

/* Closes a session that has passed twice its limits. */
void ntru_node_expire(struct ntru_session_node *node);

/* Makes the next wait for the answer to a hello the longest, and starts it if none is running. */
void ntru_node_slow_down(struct ntru_session_node *node);

/* Sends a record whose payload is RECEIPT_SIZE bytes, or is empty if `payload` is NULL. */
int ntru_node_send_receipt(struct ntru_session_node *node, enum message_type type,
			   const uint8_t *payload);

#endif /* NTRU_LINK_SESSION_NODE_H_ */
