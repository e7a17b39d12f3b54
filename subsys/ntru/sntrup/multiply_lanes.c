/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The product in R/3 (e v in the specification's Decrypt) for cores with DSP instructions, with
 * public addresses: Karatsuba over lanes.h. Each byte of a factor is from 0 to 2, and each of a
 * product at most 30.
 */

#include <ntru/sntrup_work.h>

#ifdef NTRU_SNTRUP_TOOM_

#include "base/words.h"
#include "sntrup/lanes.h"

#define EACH(byte) (UINT32_C(0x01010101) * (byte))
#define FOLDED_MAX 30
#define BATCH      (3 * LANES_STRIP) /* words of a factor between two folds */

_Static_assert(FOLDED_MAX + 4 * BATCH * 2 * 2 <= UINT8_MAX && 6 * FOLDED_MAX <= UINT8_MAX,
	       "a byte overflows in a leaf, or in Karatsuba's sums");

/* Adds each byte's bits from `bits` up to those below. 4 and 16 are 1 modulo 3. */
NTRU_INLINE uint32_t fold(uint32_t x, unsigned int bits)
{
	uint32_t high = x & ~EACH((1U << bits) - 1);

	return x - high + (high >> bits);
}

/* The remainders of bytes that are at most 5. */
NTRU_INLINE uint32_t trim(uint32_t x)
{
	uint32_t over = (x + EACH(1)) & EACH(4);

	return x - over + (over >> 2);
}

/* What a batch has touched. Loads that follow one another overlap. */
NTRU_INLINE void fold_all(ntru_word *at)
{
	const ntru_word *end = at + LANES_LEAF + BATCH;

	do {
		NTRU_UNROLL
		for (size_t i = 0; i < 20; i += 4) {
			const uint32_t four[4] = {at[i], at[i + 1], at[i + 2], at[i + 3]};

			NTRU_UNROLL
			for (size_t j = 0; j < 4; j++) {
				at[i + j] = fold(four[j], 4);
			}
		}
		at += 20;
		NTRU_KEEP(at);
	} while (at != end);
}

static NTRU_NOINLINE void multiply_leaves(ntru_word *out, const ntru_word *a, const ntru_word *b)
{
	ntru_blocks_zero(out, 2 * LANES_LEAF / 8);
	for (const ntru_word *end = b + LANES_LEAF; b != end; b += BATCH, out += BATCH) {
		NTRU_UNROLL
		for (size_t i = 0; i < BATCH; i += LANES_STRIP) {
			ntru_sntrup_lanes_add(out + i, a, b + i);
		}
		fold_all(out);
	}
}

static NTRU_NOINLINE void add_halves(ntru_word *out, const ntru_word *a, size_t half)
{
	const ntru_word *upper = a + half;
	const ntru_word *end = upper;

	do {
		NTRU_UNROLL
		for (size_t i = 0; i < 6; i++) {
			out[i] = trim(a[i] + upper[i]);
		}
		out += 6;
		a += 6;
		upper += 6;
	} while (a != end);
}

/* `out` has the low product and the high one. Adds what `middle` has beyond them; -1 is 2. */
static NTRU_NOINLINE void add_middle(ntru_word *out, const ntru_word *middle, size_t half)
{
	const ntru_word *end = out + half;

	do {
		uint32_t first = out[0];
		uint32_t second = out[half];
		uint32_t third = out[2 * half];
		uint32_t fourth = out[3 * half];
		uint32_t low = middle[0];
		uint32_t high = middle[half];

		out[half] = fold(second + low + 2 * (first + third), 4);
		out[2 * half] = fold(third + high + 2 * (second + fourth), 4);
		middle++;
	} while (++out != end);
}

/* NOLINTNEXTLINE(misc-no-recursion): two deep */
static void karatsuba(ntru_word *out, const ntru_word *a, const ntru_word *b, size_t n,
		      ntru_word *scratch)
{
	size_t half = n / 2;

	if (n == LANES_LEAF) {
		multiply_leaves(out, a, b);
		return;
	}
	add_halves(scratch, a, half);
	add_halves(scratch + half, b, half);
	karatsuba(scratch + n, scratch, scratch + half, half, scratch + 2 * n);
	karatsuba(out, a, b, half, scratch + 2 * n);
	karatsuba(out + n, a + half, b + half, half, scratch + 2 * n);
	add_middle(out, scratch + n, half);
}

/* The first factor takes the place of its coefficients. Both come as each coefficient plus 1. */
static NTRU_NOINLINE void spread(struct lanes_area *area, const uint8_t *small, size_t p)
{
	const sntrup_coefficient *a = (sntrup_coefficient *)area;
	ntru_word *first = area->factors[0];
	ntru_word *second = area->factors[1];
	size_t last = p / 4;
	size_t i = 0;

	do {
		first[i] = trim(EACH(3) + (uint32_t)a[0] + ((uint32_t)a[1] << 8) +
				((uint32_t)a[2] << 16) + ((uint32_t)a[3] << 24));
		a += 4;
	} while (++i != last);
	first[last] = trim(3 + (uint32_t)a[0]);
	second[last] = trim(2 + (small[last] & 3U));
	do {
		uint32_t four = small[--i];

		four |= four << 12;
		second[i] = trim(EACH(2) + ((four | four << 6) & EACH(3)));
	} while (i != 0);
	for (i = last + 1; i < LANES_LENGTH; i++) {
		first[i] = 0;
		second[i] = 0;
	}
}

void ntru_sntrup_multiply_mod3(const struct ntru_sntrup_set *set, sntrup_coefficient *area,
			       const uint8_t *small)
{
	struct lanes_area *parts = (struct lanes_area *)area;
	const ntru_word *low = parts->product;
	const ntru_word *high = low + set->p / 4;
	uint32_t wrapped;

	spread(parts, small, set->p);
	karatsuba(parts->product, parts->factors[0], parts->factors[1], LANES_LENGTH,
		  parts->scratch);

	/* x^p is x + 1, and is the second byte at `high`. The folds leave 20, 8 and 4 at most. */
	wrapped = *high & ~UINT32_C(0xff);
	for (const ntru_word *last = high; low <= last; area += 4) {
		uint32_t next = *++high;
		uint32_t four = *low++ + wrapped + (wrapped >> 8 | next << 24) + EACH(1);

		four = trim(fold(fold(fold(four, 4), 2), 2));
		wrapped = next;
		NTRU_UNROLL
		for (size_t i = 0; i < 4; i++) {
			area[i] = (int16_t)((int32_t)(four >> 8 * i & 0xff) - 1);
		}
	}
}

#endif
