/* SPDX-License-Identifier: Apache-2.0 */

/* The public key, g / 3f in R/q, step by step. See divsteps.h. */

#include "sntrup/divsteps.h"

#if defined(CONFIG_NTRU_KEYGEN) && !defined(DIVSTEPS_JUMP)

#include "sntrup/layout.h"

#define RUNS 3

/* v and r are in three places. The last is in `work`, and holds their last two words. */
struct run {
	ntru_word *pairs;
	size_t n;
};

NTRU_INLINE ntru_half *high_half(ntru_word *pair)
{
	return (ntru_half *)pair + 1;
}

/* The second whole word of `bytes`. */
static ntru_word *borrow(uint8_t *bytes)
{
	return (ntru_word *)(bytes + (0U - (uintptr_t)bytes) % 4) + 1;
}

static void step_quotient(const struct run *runs, const struct divstep *step)
{
	ntru_word *last = runs[RUNS - 1].pairs + runs[RUNS - 1].n - 1;
	uint32_t fallen;

	for (size_t i = 0; i < RUNS; i++) {
		ntru_sntrup_sweep(runs[i].pairs, runs[i].n, step);
		if (i > 0) {
			*high_half(runs[i - 1].pairs + runs[i - 1].n - 1) =
				*high_half(runs[i].pairs - 1);
		}
	}
	fallen = *high_half(runs[0].pairs - 1);
	*high_half(last) = (uint16_t)fallen;
	*high_half(last - 1) = (uint16_t)divsteps_lift(
		step->q, (int32_t)(*high_half(last - 1) + fallen - step->q));
}

sntrup_coefficient *ntru_sntrup_divide(const struct ntru_sntrup_set *set, void *work,
				       const uint8_t *g, const uint8_t *f, uint8_t *public_key,
				       uint8_t *tail)
{
	struct sntrup_modulus m = sntrup_modulus(set);
	size_t p = set->p;
	uint32_t q = set->q;
	ntru_word *fg = (ntru_word *)work + 1;
	const struct run runs[RUNS] = {
		{borrow(public_key), SNTRUP_LENT_BY_PUBLIC(p)},
		{borrow(tail), SNTRUP_LENT_BY_TAIL(p)},
		{fg + p + 2, p - SNTRUP_LENT_BY_PUBLIC(p) - SNTRUP_LENT_BY_TAIL(p)},
	};
	uint32_t delta = 1;
	size_t index = p;
	int32_t scale;

	for (const struct run *run = runs; run != runs + RUNS; run++) {
		for (size_t i = 0; i < run->n; i++) {
			run->pairs[i] = divsteps_lift(q, sntrup_small_at(g, --index)) << 16;
		}
	}
	for (size_t i = 0; i < p; i++) {
		fg[i] = divsteps_lift(q, 3 * divsteps_divisor(p, f, p - 1 - i)) << 16;
	}
	fg[0] |= 1;
	fg[p - 1] |= q - 1;
	fg[p] = q - 1;

	for (size_t steps = 2 * p - 1; steps > 0; steps--) {
		const struct divstep step = divsteps_next(set, &delta, *fg);

		ntru_sntrup_sweep(fg, divsteps_length(p, steps), &step);
		*high_half(fg + p) = 0;
		step_quotient(runs, &step);
	}

	scale = divsteps_invert(m, (int32_t)(*fg & 0xffff));
	index = p;
	for (const struct run *run = runs; run != runs + RUNS; run++) {
		for (size_t i = 0; i < run->n; i++) {
			((sntrup_coefficient *)work)[--index] = (int16_t)sntrup_reduce(
				m, scale * (int32_t)(run->pairs[i] & 0xffff));
		}
	}
	return work;
}

#endif
