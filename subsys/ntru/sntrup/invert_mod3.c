/* SPDX-License-Identifier: Apache-2.0 */

/* 1/g in R/3, bit-sliced. See divsteps.h. */

#ifdef CONFIG_NTRU_KEYGEN

#include "sntrup/divsteps.h"

/* The first coefficient, 32 times. */
NTRU_INLINE struct trits spread(const struct trits *a)
{
	return (struct trits){ct_negative(a->nonzero << 31), ct_negative(a->negative << 31)};
}

/* Adds a trit, given as two bits, to coefficient i. */
static void add_at(struct trits *sum, size_t i, uint32_t nonzero, uint32_t negative)
{
	struct trits term = {nonzero << i % 32, negative << i % 32};

	term = trits_add(sum[i / 32], term);
	sum[i / 32].nonzero = term.nonzero;
	sum[i / 32].negative = term.negative;
}

uint32_t ntru_sntrup_invert_mod3(const struct ntru_sntrup_set *set, sntrup_coefficient *area,
				 uint8_t *inverse, const uint8_t *small)
{
	size_t p = set->p;
	size_t words = p / 32 + 1;
	struct trits *f = (struct trits *)area + 8 * words;
	struct trits *g = f + words + 1;
	struct trits *v = g + words;
	struct trits *r = v + words + 1;
	uint32_t delta = 1;
	int32_t sign;

	for (size_t i = 0; i < p; i++) {
		area[i] = (int16_t)sntrup_centre(SNTRUP_MODULUS_3,
						 divsteps_divisor(p, small, p - 1 - i));
	}
	ntru_sntrup_trits_pack(f, 4 * words + 2, area, 0);
	ntru_sntrup_trits_pack(g, words, area, p);
	add_at(f, 0, 1, 0);
	add_at(f, p - 1, 1, 1);
	add_at(f, p, 1, 1);
	add_at(r, p - 1, 1, 0);

	for (size_t steps = 2 * p - 1; steps > 0; steps--) {
		/* Each of 1 and -1 is its own inverse, so a swap does not change -g[0] / f[0]. */
		const struct trits factor = trits_negate(trits_multiply(spread(f), spread(g)));
		uint32_t swap = divsteps_swap(&delta, factor.nonzero);

		ntru_sntrup_trits_sweep(f, g, (divsteps_length(p, steps) + 31) / 32, swap, &factor);
		ntru_sntrup_trits_sweep(v, r, words, swap, &factor);
		for (size_t i = p - 2; i < p; i++) {
			add_at(r, i, r[-1].nonzero >> 31, r[-1].negative >> 31);
		}
	}

	sign = (int32_t)(spread(f).negative | 1);
	ntru_sntrup_trits_unpack(area, p, v);
	for (size_t i = 0, j = p - 1; i <= j; i++, j--) {
		int32_t first = area[i];

		area[i] = (int16_t)(sign * area[j]);
		area[j] = (int16_t)(sign * first);
	}
	(void)ntru_sntrup_small_pack(set, inverse, area);
	return ~ct_nonzero(delta);
}

#endif
