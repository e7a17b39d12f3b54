/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Division modulo x^p - x - 1 by 2p - 1 division steps (Bernstein and Yang, TCHES 2019).
 *
 * All four polynomials are kept highest coefficient first. f and g start as the modulus and the
 * divisor, v and r as 0 and the dividend. A step may swap the two of each pair, then cancels g's
 * first coefficient with a multiple of f, does the same to r with v, and moves both down a place.
 * For r that is a multiplication by x, so what falls off comes back at x^1 and x^0. In the end f is
 * a constant, and v / f is the quotient times x^(p-1): so the divisor is first multiplied by that.
 * divide_jumps.c keeps v and r in another way.
 */

#ifndef NTRU_SNTRUP_DIVSTEPS_H_
#define NTRU_SNTRUP_DIVSTEPS_H_

#include "sntrup/trits.h"

/* Division in R/q goes in jumps where their kernel is at hand, and otherwise step by step. */
#if defined(NTRU_SNTRUP_TOOM_) && !defined(CONFIG_NTRU_PROFILE_SMALL)
#define DIVSTEPS_JUMP
#endif

/* Coefficient i of small * x^(p-1), from -2 to 2. That power is 1 + 1/x. */
NTRU_INLINE int32_t divsteps_divisor(size_t p, const uint8_t *small, size_t i)
{
	return (i == 0 ? 0 : sntrup_small_at(small, i)) +
	       sntrup_small_at(small, i + 1 == p ? 0 : i + 1);
}

/* Returns the mask of whether this step swaps, given that of g's first coefficient not being 0. */
NTRU_INLINE uint32_t divsteps_swap(uint32_t *delta, uint32_t g_leads)
{
	uint32_t swap = ct_negative(0U - *delta) & g_leads;

	*delta = ct_select(swap, 0U - *delta, *delta) + 1;
	return swap;
}

/* How many coefficients of f and g can still matter, with this many steps to go. */
NTRU_INLINE size_t divsteps_length(size_t p, size_t steps)
{
	return steps > p ? p + 1 : steps;
}

/*
 * Returns g / 3f in R/q, somewhere in `work`, all of which it may use. It may also overwrite the
 * key's `public_key` and `tail`. `g` may be the `small` of `work`.
 */
sntrup_coefficient *ntru_sntrup_divide(const struct ntru_sntrup_set *set, void *work,
				       const uint8_t *g, const uint8_t *f, uint8_t *public_key,
				       uint8_t *tail);

/* One step in R/q, as its kernel takes it. */
struct divstep {
	uint32_t swap;     /* a mask */
	uint32_t by_kept;  /* -g[0] / q modulo 2^32, with -g[0] taken from 1 to q */
	uint32_t by_other; /* f[0] / q modulo 2^32 */
	uint32_t q;
	uint32_t q_inverse; /* modulo 2^32 */
};

/*
 * Each of n words, which is not zero, has a coefficient of f or v in its low half and one of g or r
 * in its high half, both from 0 to q - 1. After the swap the low half stays. The combination, times
 * -2^-32 modulo q, goes to the high half of the word before: the first to that of pairs[-1].
 */
void ntru_sntrup_sweep(ntru_word *pairs, size_t n, const struct divstep *step);

/* Decides a step from the first such word of f and g. */
NTRU_INLINE struct divstep divsteps_next(const struct ntru_sntrup_set *set, uint32_t *delta,
					 uint32_t first)
{
	uint32_t f0 = first & 0xffff;
	uint32_t g0 = first >> 16;
	uint32_t swap = divsteps_swap(delta, ct_nonzero(g0));

	return (struct divstep){
		.swap = swap,
		.by_kept = (set->q - ct_select(swap, f0, g0)) * set->q_inverse,
		.by_other = ct_select(swap, g0, f0) * set->q_inverse,
		.q = set->q,
		.q_inverse = set->q_inverse,
	};
}

/* The remainder from 0 to q - 1, of x from -q to q - 1. */
NTRU_INLINE uint32_t divsteps_lift(uint32_t q, int32_t x)
{
	return (uint32_t)x + (q & ct_negative((uint32_t)x));
}

/* 1/x, as x^(q-2). */
static inline int32_t divsteps_invert(struct sntrup_modulus m, int32_t x)
{
	int32_t result = 1;

	for (int32_t exponent = m.q - 2; exponent > 0; exponent >>= 1) {
		if ((exponent & 1) != 0) {
			result = sntrup_reduce(m, result * x);
		}
		x = sntrup_reduce(m, x * x);
	}
	return result;
}

/*
 * One step in R/3. `other` becomes other + factor * kept, moved down a place; the coefficient that
 * falls off is left at the top of other[-1]. By the mask, `kept` becomes what `other` was. The sum
 * needs no swap: that would only multiply it by the factor, which is then 1 or -1.
 */
void ntru_sntrup_trits_sweep(struct trits *kept, struct trits *other, size_t words, uint32_t swap,
			     const struct trits *factor);

#endif /* NTRU_SNTRUP_DIVSTEPS_H_ */
