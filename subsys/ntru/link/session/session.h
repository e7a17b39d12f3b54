/* SPDX-License-Identifier: Apache-2.0 */

/* What both ends know of a session: its records, and the layout of notices. */

#ifndef NTRU_LINK_SESSION_H_
#define NTRU_LINK_SESSION_H_

#include <ntru/session.h>

#include "link/common/message.h"

/* Offsets in a record. Version, type and node are where every message has them. */
enum {
	RECORD_SESSION = 2,
	RECORD_COUNTER = 8,
	RECORD_PAYLOAD = NTRU_SESSION_HEADER_SIZE,
};

/* A short record has only the low bytes of the session id and the counter on the line. */
enum {
	SHORT_VERSION = 2,
	SHORT_SESSION = 2,
	SHORT_COUNTER = 3,
	SHORT_PAYLOAD = 8,
	SHORT_SAVING = RECORD_PAYLOAD - SHORT_PAYLOAD,
	SHORT_OVERHEAD = NTRU_SESSION_OVERHEAD - SHORT_SAVING,
};

/* An end that offers or takes an extended session counts its records from here. */
#define EXTENDED_COUNTER UINT32_C(0x80000000)

/* The payload of TYPE_ACK, a counter, and of TYPE_KEY_ACK, a key id. */
#define RECEIPT_SIZE 4

/* Offsets in a notice. */
enum {
	NOTICE_REASON = 2,
	NOTICE_VALUE = 8,
	NOTICE_CAUSE = 12, /* the end of the message that it answers: a tag or a gate MAC */
	NOTICE_CAUSE_SIZE = 16,
	NOTICE_SIZE = NOTICE_CAUSE + NOTICE_CAUSE_SIZE + GATE_SIZE,
};

enum notice_reason {
	REASON_NO_SESSION = 1,
	REASON_STALE,
	REASON_KEY_UNKNOWN,
	REASON_REVOKED,
	REASON_KEY_MISMATCH,
};

_Static_assert(NTRU_SESSION_OVERHEAD == RECORD_PAYLOAD + NTRU_AEAD_TAG_SIZE &&
		       NTRU_SESSION_SHORT_SIZE == NOTICE_SIZE,
	       "the public macros match the format");

static inline size_t hello_size(const struct ntru_set *set)
{
	const struct ntru_set_info *info = ntru_set_info(set);

	return SEALED_OVERHEAD + (size_t)info->ciphertext_size + info->public_key_size;
}

static inline size_t welcome_size(const struct ntru_set *set)
{
	return SEALED_OVERHEAD + 2 * (size_t)ntru_set_info(set)->ciphertext_size +
	       NTRU_AEAD_TAG_SIZE;
}

static inline size_t renew_size(const struct ntru_set *set)
{
	return SEALED_OVERHEAD + (size_t)ntru_set_info(set)->public_key_size;
}

static inline size_t renewed_size(const struct ntru_set *set)
{
	return SEALED_OVERHEAD + (size_t)ntru_set_info(set)->ciphertext_size;
}

static inline bool record_is_short(const uint8_t *record)
{
	return record[HEADER_VERSION] == SHORT_VERSION;
}

static inline size_t record_head_size(const uint8_t *record)
{
	return record_is_short(record) ? SHORT_PAYLOAD : RECORD_PAYLOAD;
}

/* How a notice names the session of a record. No long record can draw that of a short one. */
static inline uint32_t short_session_name(uint16_t id)
{
	return UINT32_C(0x10000) | (uint8_t)id;
}

/* A member for which 0 stands for the default. */
static inline uint32_t or_default(uint32_t value, uint32_t fallback)
{
	return value != 0 ? value : fallback;
}

/* A callback's result as 0 or a negative errno value. */
int ntru_session_status(int result);

/* Opens `session` from a finished handshake, whose hello had this header. Untouched on failure. */
int ntru_session_start(struct ntru_session *session, const struct ntru_noise *noise,
		       const uint8_t header[HEADER_SIZE], int64_t now);

/* Makes a session that has carried no record an extended one. */
void ntru_session_extend(struct ntru_session *session);

/* Whether a message has the length, version and type of a record. */
bool ntru_session_is_record(const uint8_t *message, size_t len);

/* Whether `session` is open, and is the one that a record names. */
bool ntru_session_owns(const struct ntru_session *session, const uint8_t *record);

/*
 * Makes a record around the payload that is at RECORD_PAYLOAD, with the counter `session->sent`.
 * Returns its length, or -EOVERFLOW if the counters are spent.
 */
int ntru_session_encrypt(struct ntru_session *session, enum message_type type, uint32_t node,
			 uint8_t *record, size_t payload_len);

/* Turns a record into a short one, which starts SHORT_SAVING bytes later. */
void ntru_session_shorten(uint8_t *record);

/* The counter of a record that `session` owns. */
uint32_t ntru_session_counter(const struct ntru_session *session, const uint8_t *record);

/*
 * Authenticates a record, and then marks it in the window. `payload` may be where the record has
 * it. Returns its length, -EBADMSG or -EALREADY.
 */
int ntru_session_decrypt(struct ntru_session *session, const uint8_t *record, size_t len,
			 uint8_t *payload);

#endif /* NTRU_LINK_SESSION_H_ */
