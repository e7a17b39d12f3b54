/* SPDX-License-Identifier: Apache-2.0 */

/* What both ends know of a message: header || Noise message || gate MAC. */

#ifndef NTRU_LINK_MESSAGE_H_
#define NTRU_LINK_MESSAGE_H_

#include <ntru/link.h>

#include "link/common/noise.h"

/* Offsets in the header. */
enum {
	HEADER_VERSION = 0,
	HEADER_TYPE = 1,
	HEADER_SUITE = 2,
	HEADER_FLAGS = 3,
	HEADER_NODE = 4,
	HEADER_KEY_ID = 8,
	HEADER_COUNTER = 12,
	HEADER_SIZE = 16,
};

/* The second byte of every message. */
enum message_type {
	TYPE_SEALED = 1,
	TYPE_HELLO,
	TYPE_WELCOME,
	TYPE_NOTICE,
	TYPE_DATA, /* records, from this to TYPE_ANSWER */
	TYPE_ACK,
	TYPE_KEY,
	TYPE_KEY_ACK,
	TYPE_BATCH, /* this and the rest are for extended sessions */
	TYPE_ASK,
	TYPE_ANSWER,
	TYPE_RENEW,
	TYPE_RENEWED,
	TYPE_RESUMED,
};

#define LINK_VERSION 1
#define KEY_ID_SIZE  4 /* the start of the key's fingerprint */
#define GATE_SIZE    16

/* A sealed message, less its KEM ciphertext and its payload. */
#define SEALED_OVERHEAD (HEADER_SIZE + NTRU_AEAD_TAG_SIZE + GATE_SIZE)

_Static_assert(NTRU_LINK_MESSAGE_SIZE_MAX(0) == SEALED_OVERHEAD + NTRU_CIPHERTEXT_SIZE_MAX,
	       "the public macro matches the format");

/* Derives the Noise PSK from an enrolment secret. */
int ntru_link_psk(const uint8_t *secret, uint8_t psk[NTRU_NOISE_PSK_SIZE]);

/* Computes the gate MAC of the `len` bytes that come before it. */
int ntru_link_gate(const uint8_t *secret, const uint8_t *message, size_t len,
		   uint8_t gate[GATE_SIZE]);

/* Writes the gate MAC at the end of a message of `len` bytes. */
static inline int ntru_link_gate_write(const uint8_t *secret, uint8_t *message, size_t len)
{
	return ntru_link_gate(secret, message, len - GATE_SIZE, message + len - GATE_SIZE);
}

/* Returns -EBADMSG unless a message of `len` bytes ends in its gate MAC. */
int ntru_link_gate_check(const uint8_t *secret, const uint8_t *message, size_t len);

#endif /* NTRU_LINK_MESSAGE_H_ */
