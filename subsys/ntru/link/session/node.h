/* SPDX-License-Identifier: Apache-2.0 */

/* What the files of a node's end share. */

#ifndef NTRU_LINK_SESSION_NODE_H_
#define NTRU_LINK_SESSION_NODE_H_

#include "link/session/session.h"

/* session_hello.c: the handshake. */

/* Makes a new ephemeral key and hello. */
int ntru_node_write_hello(struct ntru_session_node *node);

/* Opens the session. After a failure the hello still awaits its answer. */
int ntru_node_read_welcome(struct ntru_session_node *node, uint8_t *message, size_t len);

/* Erases the ephemeral key. The hello's bytes stay, since a transport may be resending them. */
void ntru_node_end_handshake(struct ntru_session_node *node);

/* The gate MAC of the last hello. */
static inline const uint8_t *hello_gate(const struct ntru_session_node *node)
{
	return node->state.hello + hello_size(node->key->public_key.set) - GATE_SIZE;
}

/* session_node.c: timers, and sending. */

bool ntru_node_is_usable(const struct ntru_session_node *node);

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
