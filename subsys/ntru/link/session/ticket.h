/* SPDX-License-Identifier: Apache-2.0 */

/*
 * What both ends know of a ticket: a secret from the last exchange, which opens one more session.
 * The resumption follows TLS 1.3's with a PSK alone (RFC 8446, sections 2.2 and 4.2.11.2). As in
 * OSCORE's key update, each use replaces the secret, by a one-way function.
 */

#ifndef NTRU_LINK_SESSION_TICKET_H_
#define NTRU_LINK_SESSION_TICKET_H_

#include "base/bytes.h"
#include "link/session/session.h"

#define TICKET_SECRET_SIZE 32

/*
 * To a gateway without tickets, the request to resume is a record of a session that it does not
 * have, so it answers with a notice. No true record has its counter.
 */
#define TYPE_RESUME       TYPE_KEY_ACK
#define RESUME_NO_COUNTER UINT32_MAX

/* Offsets in the request. Its counter is where a hello has it. */
enum {
	RESUME_NONCE = HEADER_SIZE,
	RESUME_NONCE_SIZE = 8,
	RESUME_BINDER = RESUME_NONCE + RESUME_NONCE_SIZE,
	RESUME_BINDER_SIZE = 8,
	RESUME_SIZE = RESUME_BINDER + RESUME_BINDER_SIZE + GATE_SIZE,
};

/* The answer is a short record of the new session, and then the gateway's nonce. */
enum {
	RESUMED_AGE_SIZE = 2,
	RESUMED_AGE_SHIFT = 12, /* its unit is 4,096 ms */
	RESUMED_MEMO_MAX = 64,
	RESUMED_SIZE_MIN = SHORT_OVERHEAD + RESUMED_AGE_SIZE + RESUME_NONCE_SIZE,
};

static inline bool ntru_ticket_is_resume(const uint8_t *message, size_t len)
{
	return len == RESUME_SIZE && message[HEADER_VERSION] == LINK_VERSION &&
	       message[HEADER_TYPE] == TYPE_RESUME &&
	       get_be32(message + RECORD_COUNTER) == RESUME_NO_COUNTER;
}

/* The first ticket of a finished handshake or renewal. */
int ntru_ticket_issue(const struct ntru_noise *noise, uint8_t ticket[TICKET_SECRET_SIZE]);

/* The psk of a renewal. */
int ntru_ticket_psk(const uint8_t *ticket, uint8_t psk[NTRU_NOISE_PSK_SIZE]);

/* The ticket after this one. `next` may be `ticket`. */
int ntru_ticket_advance(const uint8_t *ticket, uint8_t next[TICKET_SECRET_SIZE]);

/* What proves that a request comes from the holder of `ticket`, who knows this gateway key. */
int ntru_ticket_bind(const uint8_t *ticket, const uint8_t key_id[KEY_ID_SIZE],
		     const uint8_t *request, uint8_t binder[RESUME_BINDER_SIZE]);

/* Opens the extended session of a request and of the gateway's nonce. The caller wipes it. */
int ntru_ticket_open(const uint8_t *ticket, const uint8_t *request,
		     const uint8_t nonce[RESUME_NONCE_SIZE], bool at_gateway,
		     struct ntru_session *session);

#endif /* NTRU_LINK_SESSION_TICKET_H_ */
