/* SPDX-License-Identifier: Apache-2.0 */

/* HMAC-SHA-256 (RFC 2104) and HKDF-SHA-256 (RFC 5869). Errors are those of hash.h. */

#ifndef NTRU_SYMMETRIC_HMAC_H_
#define NTRU_SYMMETRIC_HMAC_H_

#include "symmetric/hash.h"

struct ntru_hmac {
	struct ntru_hash hash;
	uint32_t outer[NTRU_SHA256_SIZE / 4]; /* what the outer hash starts from */
};

/* Keys are always 32 bytes. Every init needs a final, which wipes the state. */
void ntru_hmac_init(struct ntru_hmac *hmac, const uint8_t key[NTRU_SHA256_SIZE]);
void ntru_hmac_update(struct ntru_hmac *hmac, const void *data, size_t len);
int ntru_hmac_final(struct ntru_hmac *hmac, uint8_t mac[NTRU_SHA256_SIZE]);

/*
 * Extracts and expands. `salt` is 32 bytes, or NULL for none. `out` may be the same memory as
 * `salt` or `secret`; it is at most 255 digests long, and is zero after a failure.
 */
int ntru_hkdf(const uint8_t *salt, const void *secret, size_t secret_len, const void *info,
	      size_t info_len, uint8_t *out, size_t out_len);

#endif /* NTRU_SYMMETRIC_HMAC_H_ */
