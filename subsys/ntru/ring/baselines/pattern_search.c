/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The search for patterns. It is greedy: take every pair of the commonest pattern, and count again,
 * until no pattern occurs twice. The three kinds differ only in which terms may pair.
 */

#include "ring/baselines/pattern.h"

#ifdef CONFIG_NTRU_VARIANT_PATTERN

#include "base/words.h"

#if defined(CONFIG_NTRU_PATTERN_UNMIXED)
#define OPPOSITE_SIGNS  false
#define NEIGHBOURS_ONLY true
#elif defined(CONFIG_NTRU_PATTERN_MIXED)
#define OPPOSITE_SIGNS  true
#define NEIGHBOURS_ONLY true
#else
#define OPPOSITE_SIGNS  true
#define NEIGHBOURS_ONLY false
#endif

/* During the search: in place of a term that has paired, and on one whose next neighbour has. */
#define TAKEN 0x4000U
#define ALONE 0x2000U

_Static_assert(sizeof(uint16_t) * (32 * NTRU_BLOCKS_MAX_ + PLAN_TERMS + NTRU_TERMS_MAX_) <=
		       sizeof(((struct ntru_workspace *)0)->operand),
	       "two elements and a plan must fit in the operand");

NTRU_INLINE unsigned int unmarked(unsigned int term)
{
	return NEIGHBOURS_ONLY ? term & (ALONE - 1) : term;
}

/* Lists the terms by rising position, and returns their count. `dense` takes n + 1 numbers. */
static NTRU_NOINLINE size_t sort(ntru_half *terms, ntru_half *dense, size_t n,
				 const uint16_t *positions, size_t weight)
{
	ntru_half *next = terms;
	ntru_half *at = dense;

	ntru_blocks_zero(dense, ring_blocks(n));
	for (size_t i = 0; i < weight; i++) {
		dense[positions[i]]++;
		dense[positions[weight + i]]--;
	}
	dense[n] = 1;
	for (;;) {
		bool minus;

		while (*at == 0) {
			at++;
		}
		if (at == dense + n) {
			return (size_t)(next - terms);
		}
		minus = *at > INT16_MAX;
		*next++ = (uint16_t)make_term((size_t)(at - dense), minus);
		*at = (uint16_t)(minus ? *at + 1U : *at - 1U);
	}
}

/* `counts` is 2n bytes. One that wraps has been noted as the highest by then. */
static NTRU_NOINLINE unsigned int commonest(const ntru_half *terms, size_t len, size_t reach,
					    uint8_t *counts, size_t n)
{
	const uint8_t *best = NULL;
	unsigned int highest = 1;

	ntru_blocks_zero(counts, ring_blocks(n));
	for (size_t step = 1; step < len && step <= (NEIGHBOURS_ONLY ? 1 : reach); step++) {
		const ntru_half *first = terms;
		const ntru_half *second = terms + step;

		do {
			const unsigned int pattern =
				pair_pattern(unmarked(*first), unmarked(*second));

			if ((OPPOSITE_SIGNS || pattern % 2 == 0) && *first == unmarked(*first) &&
			    ++counts[pattern] > highest) {
				highest++;
				best = counts + pattern;
			}
			first++;
		} while (++second != terms + len);
	}
	return best != NULL ? (unsigned int)(best - counts) : NO_PATTERN;
}

/* Moves the pairs of one pattern to the end of the list. Returns how many terms are before them. */
static NTRU_NOINLINE size_t take(ntru_half *terms, size_t len, unsigned int pattern,
				 ntru_half *spare)
{
	const ntru_half *end = terms + len;
	ntru_half *kept = terms;
	ntru_half *moved = spare;
	ntru_half *second = terms;

	for (ntru_half *first = terms; first != end; first++) {
		const unsigned int term = *first;
		/* With a mark on `term`, this is no term at all. */
		const unsigned int wanted = (term + (pattern & ~1U)) ^ (pattern & 1U);

		if (term >= TAKEN) {
			continue;
		}
		if (NEIGHBOURS_ONLY || second <= first) {
			second = first + 1;
		}
		while (!NEIGHBOURS_ONLY && second != end && *second < (wanted & ~1U)) {
			second++;
		}
		if (second == end || unmarked(*second) != wanted) {
			*kept++ = (uint16_t)term;
			continue;
		}
		*moved++ = (uint16_t)term;
		*moved++ = (uint16_t)wanted;
		*second++ = TAKEN;
		if (NEIGHBOURS_ONLY && kept != terms) {
			kept[-1] |= ALONE;
		}
	}
	for (ntru_half *to = kept; spare != moved;) {
		*to++ = *spare++;
	}
	return (size_t)(kept - terms);
}

const uint8_t *ntru_pattern_search(ntru_half *operand, size_t n, const uint16_t *positions,
				   size_t weight, size_t reach)
{
	ntru_half *scratch = pattern_scratch(operand, n);
	ntru_half *plan = scratch + 16 * ring_blocks(n);
	ntru_half *terms = plan + PLAN_TERMS;
	const size_t total = sort(terms, scratch, n, positions, weight);
	size_t singles = total;
	unsigned int pattern;

	while ((pattern = commonest(terms, singles, reach, (uint8_t *)scratch, n)) != NO_PATTERN) {
		singles = take(terms, singles, pattern, scratch);
	}
	for (size_t i = 0; NEIGHBOURS_ONLY && i < singles; i++) {
		terms[i] = (uint16_t)unmarked(terms[i]);
	}
	plan[PLAN_SINGLES] = (uint16_t)singles;
	plan[PLAN_PAIRS] = (uint16_t)((total - singles) / 2);
	return (const uint8_t *)plan;
}

#endif
