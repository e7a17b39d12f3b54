/* SPDX-License-Identifier: Apache-2.0 */

/* Poly1305 (RFC 8439, section 2.5) over whole blocks, which is all that the AEAD gives it. */

#ifndef NTRU_SYMMETRIC_POLY1305_H_
#define NTRU_SYMMETRIC_POLY1305_H_

#include <stdint.h>

#define NTRU_POLY1305_BLOCK 16
#define NTRU_POLY1305_LIMBS 10

/* It holds secrets, and is the caller's to wipe. The assembly knows its layout. */
struct ntru_poly1305 {
	uint32_t carried[NTRU_POLY1305_LIMBS];
	uint32_t sum[NTRU_POLY1305_LIMBS];
	/* Five times r's limbs 1 to 9, then its limbs 0 to 9. */
	uint32_t factors[2 * NTRU_POLY1305_LIMBS - 1];
};

/* `r` is the first half of the one-time key. It is clamped where it lies. */
void ntru_poly1305_init(struct ntru_poly1305 *poly, uint8_t r[NTRU_POLY1305_BLOCK]);

void ntru_poly1305_block(struct ntru_poly1305 *poly, const uint8_t block[NTRU_POLY1305_BLOCK]);

/* sum = carried * r, modulo 2^130 - 5; the part of a block that has a twin in assembly. */
void ntru_poly1305_multiply(struct ntru_poly1305 *poly);

/* `s` is the second half of the key. `tag` may be the same memory. */
void ntru_poly1305_final(struct ntru_poly1305 *poly, const uint8_t s[NTRU_POLY1305_BLOCK],
			 uint8_t tag[NTRU_POLY1305_BLOCK]);

#endif /* NTRU_SYMMETRIC_POLY1305_H_ */
