/* SPDX-License-Identifier: Apache-2.0 */

/* The compression functions; see ntru_hash_algorithm::compress. */

#ifndef NTRU_SYMMETRIC_SHA_H_
#define NTRU_SYMMETRIC_SHA_H_

#include "symmetric/hash.h"

extern const uint32_t ntru_sha256_constants[64];

/* Reads `len` bytes, a multiple of 4 that is not zero, as big-endian words. */
void ntru_hash_load(ntru_word *out, const uint8_t *in, size_t len);

void ntru_sha1_compress(ntru_word *state, ntru_word *block);
void ntru_sha256_compress(ntru_word *state, ntru_word *block);

/* The accelerator's driver has this. It calls the one above for what the hardware cannot do. */
void ntru_accel_sha256_compress(ntru_word *state, ntru_word *block);

extern const uint64_t ntru_sha512_initial[8];
extern const uint64_t ntru_sha512_constants[80];

/* Absorbs the block whose 16 numbers start at work[8], and overwrites all NTRU_SHA512_WORK. */
void ntru_sha512_compress(ntru_double *state, ntru_double *work);

/* Rotates right by 1 to 31 bits. */
NTRU_INLINE uint32_t sha_rotate(uint32_t x, unsigned int bits)
{
	return x >> bits | x << (32U - bits);
}

#endif /* NTRU_SYMMETRIC_SHA_H_ */
