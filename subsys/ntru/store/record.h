/* SPDX-License-Identifier: Apache-2.0 */

/* A provisioning record: "NTRP", version, kind, two zeros, length, body, CRC-32. */

#ifndef NTRU_LINK_RECORD_H_
#define NTRU_LINK_RECORD_H_

#include "store/crc32.h"

enum ntru_record_kind {
	RECORD_NODE = 1,    /* an entry, then the gateway's public key */
	RECORD_SEED = 2,    /* generation, seed */
	RECORD_GATEWAY = 3, /* key length, entry count, private key, entries */
	/* Those of a key store: a 32-bit number, and then: */
	RECORD_NODE_KEY = 4,           /* the private key of that node */
	RECORD_GATEWAY_PUBLIC_KEY = 5, /* a public key; the highest number is the newest */
	RECORD_GATEWAY_KEY = 6,        /* a private key; likewise */
	RECORD_ENROLMENT = 7,          /* the secret and the public key of that node */
	RECORD_IMAGE = 8, /* for ntru_partition: records of kinds 1, 2 and 4, end to end */
};

#define RECORD_MAGIC_SIZE 4
#define RECORD_KIND       5  /* where it is */
#define RECORD_BODY       12 /* where it starts */
#define RECORD_ENVELOPE   (RECORD_BODY + NTRU_CRC32_SIZE)
#define RECORD_BODY_MAX   (INT16_MAX - RECORD_ENVELOPE)

/* Returns the length of the body, which is at least `shortest`, or an error of provision.h. */
int ntru_record_open(const uint8_t *data, size_t size, enum ntru_record_kind kind, size_t shortest);

/* Writes what comes before a body of `len` bytes. */
void ntru_record_begin(uint8_t out[RECORD_BODY], enum ntru_record_kind kind, size_t len);

/* Puts the envelope around a body that is in place, and returns the record's length. */
int ntru_record_close(uint8_t *out, enum ntru_record_kind kind, size_t len);

#endif /* NTRU_LINK_RECORD_H_ */
