/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Pattern multiplication (Guillen et al., DATE 2017). Not constant time.
 *
 * Two terms of b that lie d apart contribute one rotation of a + x^d * a, or of a - x^d * a if
 * their signs differ. That distance and that choice are the pair's pattern. k pairs with the same
 * pattern cost k + 1 passes over the operand, where an index list takes 2k.
 *
 * A plan is b's terms, in the order to multiply by them, as 16-bit little-endian words: the count
 * of single terms, the count of pairs, the single terms, and the pairs, each with its lower
 * position first. Pairs with the same pattern stand together. Plans are stored: see
 * <ntru/patterns.h>.
 */

#ifndef NTRU_RING_BASELINES_PATTERN_H_
#define NTRU_RING_BASELINES_PATTERN_H_

#include <stdbool.h>

#include "ring/ring.h"

/* The words of a plan. */
enum {
	PLAN_SINGLES,
	PLAN_PAIRS,
	PLAN_TERMS
};

#define NO_PATTERN 0xffffU

/*
 * How many unpaired terms ahead the overlapping search looks when it counts patterns. For a plan
 * that serves one product, looking further costs more than it saves.
 */
#define REACH_ONCE 2
#define REACH_KEPT NTRU_TERMS_MAX_

/* A term is twice its position, plus 1 if its coefficient is -1. */
NTRU_INLINE unsigned int make_term(size_t position, bool minus)
{
	return 2 * (unsigned int)position + minus;
}

/* A pattern is twice the distance, plus 1 if the signs differ. */
NTRU_INLINE unsigned int pair_pattern(unsigned int first, unsigned int second)
{
	return (second ^ (first & 1U)) - (first & ~1U);
}

NTRU_INLINE unsigned int plan_word(const uint8_t *plan, size_t index)
{
	return plan[2 * index] | (unsigned int)plan[2 * index + 1] << 8;
}

/* Behind its coefficients, the workspace's `operand` has room for an element and then a plan. */
NTRU_INLINE ntru_half *pattern_scratch(ntru_half *operand, size_t n)
{
	return operand + 16 * ring_blocks(n);
}

/*
 * Finds a plan for b, which is as for ntru_ring_convolve() and has at most n terms. The plan lies
 * in `operand`, whose first n coefficients stay.
 */
const uint8_t *ntru_pattern_search(ntru_half *operand, size_t n, const uint16_t *positions,
				   size_t weight, size_t reach);

/* ntru_ring_convolve(), with b given by a plan, which needs no alignment. */
void ntru_pattern_convolve(ntru_half *out, ntru_half *a, size_t n, const uint8_t *plan);

#endif /* NTRU_RING_BASELINES_PATTERN_H_ */
