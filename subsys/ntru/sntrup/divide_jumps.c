/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The public key, g / 3f in R/q (the specification's KeyGen), by jumps of 24 division steps. See
 * divsteps.h, and filter.h, which does nearly all the work.
 *
 * The first 24 coefficients of f and g decide a jump. What it does to all of them is a pair of
 * filters, and the same pair then serves v and r. Those start as 0 and 1, and grow a jump at a
 * time; the product with the dividend comes last. Every step and every filter scales all four
 * alike.
 */

#include "sntrup/divsteps.h"

#if defined(CONFIG_NTRU_KEYGEN) && defined(DIVSTEPS_JUMP)

#include "base/wipe.h"
#include "base/words.h"
#include "sntrup/jumps.h"

/*
 * Takes the steps of a jump. A row of `tracks` says how f (low) and g (high) are made from the old
 * f, or in the second row the old g: word JUMP - j is the factor of its coefficient j places on.
 * That gains a word at each step, as the copy of f and g below it loses one.
 */
static NTRU_NOINLINE void find_jump(const struct ntru_sntrup_set *set, struct jumps_area *area,
				    uint32_t *delta)
{
	ntru_word *of_f = area->tracks[0] + 1;
	ntru_word *of_g = area->tracks[1] + 1;

	for (size_t i = 0; i < JUMP; i++) {
		of_f[i] = divsteps_lift(set->q, pair_low(area->pairs[i])) |
			  divsteps_lift(set->q, pair_high(area->pairs[i])) << 16;
		of_g[i] = 0;
	}
	of_f[JUMP] = pair_of(1, 0);
	of_g[JUMP] = pair_of(0, 1);
	for (size_t done = 0; done < JUMP; done++) {
		const struct divstep step = divsteps_next(set, delta, *of_f);
		size_t n = done / 8 * 8 + 8; /* the sweep is fastest in eights */

		ntru_sntrup_sweep(of_f, JUMP + 1, &step);
		ntru_sntrup_sweep(of_g + JUMP + 1 - n, n, &step);
		((ntru_half *)(of_f + JUMP - 1 - done))[0] = 0;
		((ntru_half *)(of_f + JUMP))[1] = 0;
		((ntru_half *)(of_g + JUMP))[1] = 0;
	}
	for (size_t j = 0; j < JUMP; j++) {
		area->filter.low[j] = pair_of(pair_low(of_f[JUMP - j]), pair_low(of_g[JUMP - j]));
		area->filter.high[j] = pair_of_tops(of_f[JUMP - 1 - j], of_g[JUMP - 1 - j]);
	}
}

/* Filters at least the first `wanted` pairs in place, and not more blocks than that takes. */
static void apply(const struct ntru_sntrup_set *set, const struct filter *filter, ntru_word *pairs,
		  size_t wanted)
{
	size_t n = FILTER_BLOCK * (size_t)sntrup_third((uint32_t)(wanted + FILTER_BLOCK - 1) / 2);

	ntru_sntrup_filter(pairs, pairs, n, filter, set->q_inverse, set->q);
}

NTRU_NOINLINE sntrup_coefficient *ntru_sntrup_divide(const struct ntru_sntrup_set *set, void *work,
						     const uint8_t *g, const uint8_t *f,
						     uint8_t *public_key, uint8_t *tail)
{
	sntrup_coefficient *out = ((struct sntrup_work *)work)->area;
	struct jumps_area *area = (struct jumps_area *)out;
	struct sntrup_modulus m = sntrup_modulus(set);
	size_t p = set->p;
	size_t steps = JUMP * (size_t)sntrup_third((uint32_t)(2 * p - 1 + JUMP - 1) / (JUMP / 3));
	/* Steps past the last only move v up. Its coefficient `top` is then the result's first. */
	size_t top = steps - (p - 1);
	ntru_word *fg = area->pairs;
	ntru_word *vr = fg + steps + FILTER_BLOCK;
	uint32_t delta = 1;
	int32_t scale;

	(void)public_key;
	(void)tail;
	ntru_wipe(area, sizeof(*area));
	for (size_t i = 0; i < p; i++) {
		fg[i] = pair_of(0, 3 * sntrup_small_at(f, p - 1 - i));
	}
	fg[0] |= pair_of(1, 0);
	fg[p - 1] |= pair_of(-1, 0);
	fg[p] = pair_of(-1, 0);
	vr[0] = pair_of(0, 1);

	for (size_t done = JUMP; done <= steps; done += JUMP) {
		find_jump(set, area, &delta);
		apply(set, &area->filter, fg, done == steps ? 1 : divsteps_length(p, steps - done));
		vr -= JUMP;
		ntru_blocks_zero(vr, JUMP / 8);
		apply(set, &area->filter, vr, (done < top ? done : top) + 1);
	}

	/* v is turned round above itself, and then moved down to where a product takes it. */
	scale = divsteps_invert(m, pair_low(*fg));
	for (size_t i = 0; i < p; i++) {
		((sntrup_coefficient *)(vr + top + 1))[i] =
			(int16_t)sntrup_reduce(m, scale * pair_low(vr[top - i]));
	}
	ntru_blocks_copy(out, vr + top + 1, p / 16 + 1);
	ntru_sntrup_multiply(set, out, g);
	return out;
}

#endif
