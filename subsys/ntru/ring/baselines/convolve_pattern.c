/* SPDX-License-Identifier: Apache-2.0 */

/* The pattern multiplier: see pattern.h. */

#include "ring/baselines/pattern.h"

#ifdef NTRU_CONVOLVE_PATTERN_

#include "base/words.h"
#include "ring/baselines/rotation.h"

static void add_term(ntru_half *out, const ntru_half *a, size_t n, unsigned int term)
{
	ntru_ring_add_rotation(out, a, n, term / 2, term % 2 != 0);
}

void ntru_pattern_convolve(ntru_half *out, ntru_half *a, size_t n, const uint8_t *plan)
{
	ntru_half *combined = pattern_scratch(a, n);
	unsigned int current = NO_PATTERN;
	size_t at = PLAN_TERMS;

	for (size_t left = plan_word(plan, PLAN_SINGLES); left > 0; left--, at++) {
		add_term(out, a, n, plan_word(plan, at));
	}
	for (size_t left = plan_word(plan, PLAN_PAIRS); left > 0; left--, at += 2) {
		const unsigned int first = plan_word(plan, at);
		const unsigned int pattern = pair_pattern(first, plan_word(plan, at + 1));

		if (pattern != current) {
			/* The pattern is that of the pair 1 and +-x^d, so it is also that second
			 * term. */
			ntru_blocks_copy(combined, a, ring_blocks(n));
			add_term(combined, a, n, pattern);
			current = pattern;
		}
		add_term(out, combined, n, first);
	}
	ntru_ring_reduce(out, n);
}

void ntru_ring_convolve(ntru_half *out, ntru_half *a, size_t n, const uint16_t *positions,
			size_t weight)
{
	ntru_pattern_convolve(out, a, n, ntru_pattern_search(a, n, positions, weight, REACH_ONCE));
}

void ntru_ring_multiply(struct ntru_workspace *ws, const uint8_t *a, const struct ntru_sparse *b)
{
	ring_multiply_by_lists(ws, a, b);
}

#endif
