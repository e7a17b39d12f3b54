/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The parts of convolve_toeplitz.c, the constant-time multiplier whose addresses are public.
 *
 * A word holds two coefficients, at bits 0 and 21. The product of two such words has the four
 * products of their coefficients in three lanes, at bits 0, 21 and 42. A lane must not carry into
 * the next, so each starts at 2^20, and the sum that it takes must stay within that much
 * either way. TOEPLITZ_TAKES() ensures that for every key; docs/internals/architecture.md has the
 * proof.
 */

#ifndef NTRU_RING_TOEPLITZ_H_
#define NTRU_RING_TOEPLITZ_H_

/* The most words in a side of a leaf. Every leaf has a multiple of 8. */
#ifdef CONFIG_NTRU_PROFILE_SMALL
#define TOEPLITZ_LEAF 24
#else
#define TOEPLITZ_LEAF 48
#endif

/* The words of a binary polynomial in product form. */
#define TOEPLITZ_BITMAP 24

#if defined(CONFIG_NTRU_ASM) && defined(__ARM_FEATURE_SIMD32) &&                                   \
	defined(CONFIG_NTRU_VARIANT_CONSTANT_TIME) && !defined(CONFIG_NTRU_SECRET_ADDRESSES)
#define TOEPLITZ_ASM
#endif

#ifndef __ASSEMBLER__

#include "ring/ring.h"

/*
 * Whether the multiplier takes a set. TOEPLITZ_SUM bounds what the positive coefficients of F add
 * up to, and the negative ones too. A coefficient meets at most 2047 in a low lane, and 1024 in a
 * high one. Key generation also multiplies n coefficients of -16..15 by 0..31.
 */
#define TOEPLITZ_SUM(d1, d2, d3) ((d2) > 0 ? 2L * (d1) * (d2) + (d3) : (long)(d1))
#define TOEPLITZ_TAKES(n, d1, d2, d3)                                                              \
	((2047 + 1024) * TOEPLITZ_SUM(d1, d2, d3) + 2047 < 1L << 20 &&                             \
	 16L * 31 * (n) + 2047 < 1L << 20 &&                                                       \
	 ((d2) == 0 || ((n) < 32 * TOEPLITZ_BITMAP && 4 * (d2) + 2 < 64)))

#ifdef NTRU_CONVOLVE_TOEPLITZ_

#define TOEPLITZ_HIGH 21

/* The workspace's `operand`. */
struct __attribute__((may_alias)) toeplitz_work {
	uint16_t a[16 * NTRU_BLOCKS_MAX_ + 16];
	int8_t small[2 * NTRU_TOEPLITZ_WORDS_(NTRU_DEGREE_MAX_)];
	uint32_t scratch[NTRU_TOEPLITZ_SCRATCH_(NTRU_DEGREE_MAX_)];
};

NTRU_INLINE struct toeplitz_work *toeplitz_work(struct ntru_workspace *ws)
{
	return (struct toeplitz_work *)ws->operand;
}

/*
 * Sets `product` to a * small, modulo mask + 1, which is a power of two up to 2048. The first n
 * coefficients of `a` stay.
 */
void ntru_toeplitz_multiply(struct ntru_workspace *ws, size_t n, uint32_t mask);

/* expand.c: sets `small` to the coefficients of b. Overwrites the scratch and `product`. */
void ntru_toeplitz_expand(struct ntru_workspace *ws, const struct ntru_sparse *b);

/*
 * The inner loops, in toeplitz_leaf.c and arch/. Lengths are multiples of 8.
 *
 * The leaf sets out[k] to the sum over j of matrix[k + j] * vector[j], with its first two lanes in
 * the low 11 bits of a halfword each. The third goes to the next word, and that of the last is
 * returned. It may use 2 * len words of scratch.
 */
uint32_t ntru_toeplitz_leaf(ntru_word *out, const ntru_word *matrix, const ntru_word *vector,
			    size_t len, ntru_word *scratch);

/* out[i] = matrix[i] - matrix[i + half], for i < 3 * half, lane by lane and under a mask. */
void ntru_toeplitz_subtract(ntru_word *out, const ntru_word *matrix, size_t half, uint32_t lanes);

/*
 * Adds `both` to the first half of `out`, and takes the second from it, in halfwords under the mask
 * `pair`. If that is 0, the result is as a leaf's.
 */
void ntru_toeplitz_join(ntru_word *out, const ntru_word *both, size_t half, uint32_t pair);

/*
 * Sets `out` to the bits of `doubled`, which is twice as long, that follow bit number `before`.
 * That is secret, and below 32 * TOEPLITZ_BITMAP. It uses four more words of scratch than it
 * writes.
 */
void ntru_toeplitz_rotate(ntru_word *out, const ntru_word *doubled, uint32_t before,
			  ntru_word *scratch);

#endif /* NTRU_CONVOLVE_TOEPLITZ_ */
#endif /* __ASSEMBLER__ */

#endif /* NTRU_RING_TOEPLITZ_H_ */
