/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The product in R/q (h r in the specification's Encrypt, c f in its Decrypt) for cores with DSP
 * instructions, with public addresses. See toom.h. Every reduction centres, so no operand of a
 * kernel is more than a sum of two centred values, whatever the factors are.
 */

#include <ntru/sntrup_work.h>

#ifdef NTRU_SNTRUP_TOOM_

#include <stdbool.h>

#include "base/wipe.h"
#include "base/words.h"
#include "sntrup/toom.h"

_Static_assert(TOOM_BLOCK == FILTER_TAPS, "a block is the taps of one filter");

/* They are not reached from the set, so that a program with no product does not link them. */
NTRU_INLINE const struct toom_tables *tables_of(const struct ntru_sntrup_set *set)
{
	const struct toom_tables *tables = NULL;

	/* The first linked set needs no test. */
#define PICK(name)                                                                                 \
	tables = tables == NULL || set->p == NTRU_DEGREE_(name) ? &ntru_toom_##name : tables;
	NTRU_LINKED_SNTRUP_(PICK)
	return tables;
}

/* Writes the small factor as 8 rows, with each block backwards, as taps are. */
static NTRU_NOINLINE void spread_small(ntru_word *panel, const uint8_t *small, size_t p)
{
	const uint8_t *last = small + p / 4;
	ntru_word *at;

	ntru_blocks_zero(panel, TOOM_INPUTS * TOOM_ROW / 8);
	/* p is 1 modulo 4, and not 1 modulo a block. */
	do {
		const uint8_t *end = last - small < TOOM_BLOCK / 2 ? last : small + TOOM_BLOCK / 2;

		at = panel += TOOM_BLOCK;
		do {
			uint32_t four = *small++;

			four |= four << 18;
			*--at = pair_subtract(four >> 2 & 0x30003, 0x10001);
			*--at = pair_subtract(four >> 6 & 0x30003, 0x10001);
		} while (small != end);
	} while (small != last);
	at[-1] = pair_of(0, sntrup_small_at(last, 0));
}

/* A pair of the value at y or -y, from that of the even blocks. */
NTRU_INLINE uint32_t value_at(const ntru_word *even, bool negative)
{
	return negative ? pair_subtract(*even, even[TOOM_BLOCK])
			: pair_add(*even, even[TOOM_BLOCK]);
}

/*
 * For the values a and b at a point y, the window is (y a, a). Coefficient i of x a b modulo
 * x^48 - y is then the window from i on, times b backwards. The odd ones start between two pairs,
 * so their taps are moved down a place, and the one that falls off comes back times y.
 */
NTRU_INLINE void arrange(struct toom_area *area, const ntru_word *row, bool negative, uint32_t y,
			 int32_t q)
{
	uint32_t after = pair_scale(value_at(row + TOOM_PANEL, negative), y, q);

	for (size_t group = TOOM_BLOCK; group > 0; group -= 12) {
		ntru_word *window = area->window + group;
		ntru_word *low = area->filter.low + group;
		ntru_word *high = area->filter.high + group;

		NTRU_UNROLL
		for (size_t i = 1; i <= 12; i++) {
			uint32_t a = value_at(row + group - i, negative);
			uint32_t b = value_at(row + TOOM_PANEL + group - i, negative);

			*(window - i) = pair_scale(a, y, q);
			*(window + TOOM_BLOCK - i) = a;
			*(low - i) = b;
			*(high - i) = pair_between(b, after);
			after = b;
		}
	}
}

/*
 * Multiplies at y and -y, where y = point + 1. The sum and the difference, from which come the
 * product's even and odd blocks, go to the first 8 rows of the two panels: those are spent by then.
 */
static NTRU_NOINLINE void multiply_at(const struct ntru_sntrup_set *set, struct toom_area *area,
				      size_t point)
{
	const ntru_word *row = (ntru_word *)area + point * TOOM_ROW;
	ntru_word *out = area->panels[point / TOOM_INPUTS] + point % TOOM_INPUTS * TOOM_ROW;
	uint32_t y = (uint32_t)tables_of(set)->evaluate[1].at[point][0] * set->q_inverse;

	arrange(area, row, false, y, set->q);
	ntru_sntrup_filter(area->products[0], area->window, TOOM_BLOCK, &area->filter,
			   set->q_inverse, set->q);
	arrange(area, row, true, 0U - y, set->q);
	ntru_sntrup_filter(area->products[1], area->window, TOOM_BLOCK, &area->filter,
			   set->q_inverse, set->q);
	for (size_t group = 0; group < TOOM_BLOCK; group += 12) {
		NTRU_UNROLL
		for (size_t i = 0; i < 12; i++) {
			uint32_t plus = area->products[0][group + i];
			uint32_t minus = area->products[1][group + i];

			out[group + i] = pair_add(plus, minus);
			out[TOOM_BLOCK + group + i] = pair_subtract(plus, minus);
		}
	}
}

static void transform(const struct ntru_sntrup_set *set, ntru_word *panel,
		      const struct toom_matrix *matrices)
{
	ntru_sntrup_transform(panel, &matrices[0], set->q_inverse, set->q);
	ntru_sntrup_transform(panel + TOOM_BLOCK, &matrices[1], set->q_inverse, set->q);
}

/*
 * The two panels add up to x times the plain product, over R. This divides by x, and adds the terms
 * from x^p up at x^0 and x^1. Six centred values fit a halfword.
 */
static NTRU_NOINLINE void fold(const struct ntru_sntrup_set *set, ntru_word *low)
{
	const ntru_word *high = low + (set->p + 1) / 2;
	const ntru_word *end = high;
	uint32_t factor = set->q_inverse;
	int32_t q = set->q;
	uint32_t before = pair_add(low[0], low[TOOM_PANEL]);

	do {
		NTRU_UNROLL
		for (size_t i = 0; i < 4; i++) {
			uint32_t wrapped = pair_add(high[i], high[TOOM_PANEL + i]);
			uint32_t after =
				pair_add(pair_add(low[i + 1], low[TOOM_PANEL + i + 1]), wrapped);

			low[i] = pair_scale(pair_add(pair_between(before, after), wrapped), factor,
					    q);
			before = after;
		}
		low += 4;
		high += 4;
		NTRU_KEEP(low);
		NTRU_KEEP(high);
	} while (low < end);
}

void ntru_sntrup_multiply(const struct ntru_sntrup_set *set, sntrup_coefficient *area,
			  const uint8_t *small)
{
	struct toom_area *parts = (struct toom_area *)area;

	ntru_wipe(area + set->p, 4 * TOOM_INPUTS * TOOM_ROW - 2 * (size_t)set->p);
	spread_small(parts->panels[1], small, set->p);
	for (size_t i = 0; i < 2; i++) {
		transform(set, parts->panels[i], tables_of(set)->evaluate);
	}
	for (size_t point = 0; point < TOOM_ROWS; point++) {
		multiply_at(set, parts, point);
	}
	for (size_t i = 0; i < 2; i++) {
		transform(set, parts->panels[i], tables_of(set)->interpolate[i]);
	}
	fold(set, (ntru_word *)area);
}

#endif
