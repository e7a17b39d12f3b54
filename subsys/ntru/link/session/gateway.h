/* SPDX-License-Identifier: Apache-2.0 */

/* What the files of a gateway's end share. */

#ifndef NTRU_LINK_SESSION_GATEWAY_H_
#define NTRU_LINK_SESSION_GATEWAY_H_

#include "base/bytes.h"
#include "link/session/ticket.h"

/* Tells a hello from another with the same counter. */
static inline uint32_t ntru_gateway_hello_tag(const uint8_t *hello, size_t len)
{
	return get_be32(hello + len - sizeof(uint32_t));
}

/* slots.c: the tables of sessions and of replies. */

/* The slot of a node, after erasing what has expired in it; or NULL if it then holds nothing. */
struct ntru_session_slot *ntru_gateway_slot(struct ntru_session_gateway *gateway, uint32_t node);

/* The index of a node's slot, or slot_count. A difference of pointers would be a division. */
size_t ntru_gateway_place(const struct ntru_session_gateway *gateway, uint32_t node);

/* The same, or else a free slot, or else that of the longest silent node. */
struct ntru_session_slot *ntru_gateway_claim_slot(struct ntru_session_gateway *gateway,
						  uint32_t node);

/* Remembers a hello with a spent counter, unless that would take another node's session. */
void ntru_gateway_note_spent(struct ntru_session_gateway *gateway, const uint8_t *hello,
			     size_t len);

/* The reply that is kept for a node, or NULL. */
struct ntru_session_reply *ntru_gateway_reply(const struct ntru_session_gateway *gateway,
					      uint32_t node);

/* The same, or else a free one, or else the oldest; emptied. */
struct ntru_session_reply *ntru_gateway_claim_reply(const struct ntru_session_gateway *gateway,
						    uint32_t node);

/* Erases the pending session, and the reply and the ticket that go with it. */
void ntru_gateway_drop_pending(const struct ntru_session_gateway *gateway,
			       struct ntru_session_slot *slot);

/* welcome.c: the answers to a node that has no session. */

int ntru_gateway_take_hello(struct ntru_session_gateway *gateway, const uint8_t *hello, size_t len);

/* A notice that cannot be made or sent is lost like any other. */
void ntru_gateway_notify(const struct ntru_session_gateway *gateway,
			 const struct ntru_link_peer *peer, enum notice_reason reason,
			 uint32_t value, const uint8_t *cause, size_t len);

/* Answers a record of a session that is not in the table. */
int ntru_gateway_take_stray(const struct ntru_session_gateway *gateway, const uint8_t *record,
			    size_t len);

/* resumed.c */

int ntru_gateway_take_resume(struct ntru_session_gateway *gateway, const uint8_t *request);

#endif /* NTRU_LINK_SESSION_GATEWAY_H_ */
