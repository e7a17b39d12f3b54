/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Numbers modulo p = 2^130 - 5 have ten limbs of 13 bits, so that every product, and every sum of
 * ten, fits 32 bits. A longer product would not take constant time: the Cortex-M0's is a library
 * call that branches, and the Cortex-M3's ends early.
 *
 * `sum` is a product whose limbs have not been carried. Each is below 3 * 2^30, which leaves room
 * to add a block. tests/assurance/proofs/poly1305.c proves the bounds.
 */

#include "symmetric/poly1305.h"

#ifdef CONFIG_NTRU_AEAD_DIRECT

#include <stddef.h>

#include "base/ct.h"

#define LIMBS     NTRU_POLY1305_LIMBS
#define LIMB_BITS 13
#define LIMB_MASK UINT32_C(0x1fff)

/* Two bytes of the block, at their place in the limb where they start. */
#define HALF(n) (((uint32_t)block[2 * (n) + 1] << 8 | block[2 * (n)]) << (16 * (n) % LIMB_BITS))

#define CARRY(limb, term)                                                                          \
	do {                                                                                       \
		carry += (term);                                                                   \
		poly->carried[limb] = carry & LIMB_MASK;                                           \
		carry >>= LIMB_BITS;                                                               \
	} while (0)

/* carried = sum + block, modulo p. Its top limb may pass 13 bits a little, and no other does. */
static void add(struct ntru_poly1305 *poly, const uint8_t *block)
{
	const uint32_t *sum = poly->sum;
	const uint32_t top = sum[9] + (sum[8] >> LIMB_BITS);
	uint32_t carry = 5 * (top >> LIMB_BITS);

	CARRY(0, sum[0] + HALF(0));
	CARRY(1, sum[1] + HALF(1));
	CARRY(2, sum[2] + HALF(2));
	CARRY(3, sum[3] + HALF(3));
	CARRY(4, sum[4] + HALF(4));
	CARRY(5, sum[5]);
	CARRY(6, sum[6] + HALF(5));
	CARRY(7, sum[7] + HALF(6));
	CARRY(8, (sum[8] & LIMB_MASK) + HALF(7));
	poly->carried[9] = (top & LIMB_MASK) + carry;
}

/* Each block has a 1 above its 128 bits. */
NTRU_INLINE void take_block(struct ntru_poly1305 *poly, const uint8_t *block)
{
	add(poly, block);
	poly->carried[9] += UINT32_C(1) << (128 % LIMB_BITS);
}

#if !(defined(CONFIG_NTRU_ASM) && __ARM_ARCH_ISA_THUMB < 2)
void ntru_poly1305_multiply(struct ntru_poly1305 *poly)
{
	const uint32_t *x = poly->carried;
	const uint32_t *f = poly->factors;

	for (uint32_t *out = poly->sum; out != poly->sum + LIMBS; out++, f++) {
		*out = x[0] * f[9] + x[1] * f[8] + x[2] * f[7] + x[3] * f[6] + x[4] * f[5] +
		       x[5] * f[4] + x[6] * f[3] + x[7] * f[2] + x[8] * f[1] + x[9] * f[0];
	}
}
#endif

void ntru_poly1305_init(struct ntru_poly1305 *poly, uint8_t r[NTRU_POLY1305_BLOCK])
{
	for (size_t i = 3; i < NTRU_POLY1305_BLOCK - 1; i += 4) {
		r[i] &= 0x0f;
		r[i + 1] &= 0xfc;
	}
	r[NTRU_POLY1305_BLOCK - 1] &= 0x0f;
	NTRU_UNROLL
	for (size_t i = 0; i < LIMBS; i++) {
		poly->sum[i] = 0;
	}
	add(poly, r);
	poly->factors[LIMBS - 1] = poly->carried[0];
	for (size_t i = 1; i < LIMBS; i++) {
		poly->factors[i - 1] = 5 * poly->carried[i];
		poly->factors[LIMBS - 1 + i] = poly->carried[i];
	}
}

void ntru_poly1305_block(struct ntru_poly1305 *poly, const uint8_t block[NTRU_POLY1305_BLOCK])
{
	take_block(poly, block);
	ntru_poly1305_multiply(poly);
}

void ntru_poly1305_final(struct ntru_poly1305 *poly, const uint8_t s[NTRU_POLY1305_BLOCK],
			 uint8_t tag[NTRU_POLY1305_BLOCK])
{
	static const uint8_t nothing[NTRU_POLY1305_BLOCK];
	const uint32_t *limb = poly->carried;
	uint32_t bits = 5;
	unsigned int have = 0;

	/* It is below 2p, and reaches p if adding 5 carries into bit 130. -p is 5 mod 2^128. */
	add(poly, nothing);
	for (size_t i = 0; i < LIMBS; i++) {
		bits = (bits + limb[i]) >> LIMB_BITS;
	}
	bits = 5 * ct_opaque(bits);

	for (size_t i = 0; i < NTRU_POLY1305_BLOCK; i++) {
		if (have < 8) {
			bits += *limb++ << have;
			have += LIMB_BITS;
		}
		bits += s[i];
		tag[i] = (uint8_t)bits;
		bits >>= 8;
		have -= 8;
	}
}

#endif /* CONFIG_NTRU_AEAD_DIRECT */
