/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Both products with public addresses and no DSP instructions: Karatsuba on the Hankel form, in
 * place. With the table in quarters A, B, C, D and the vector in halves u0, u1, three products of
 * half the size do:
 *
 *   P = (B, C)(u1 - u0)    out0 = (A + B, B + C) u0 + P    out1 = (B + C, C + D) u1 - P
 *
 * The sums overwrite their operands and are undone afterwards, so no level needs memory of its own.
 */

#include <ntru/sntrup_work.h>

#ifdef NTRU_SNTRUP_KARATSUBA_

#include <stdbool.h>

#include "base/words.h"
#include "sntrup/hankel.h"

#define STEP 8

/* Modulo 3 a halfword holds two coefficients, and a sum three, this many bits apart. */
#define LANE_BITS 11

#ifndef CONFIG_NTRU_ASM

void ntru_sntrup_hankel_add(ntru_word *out, const sntrup_coefficient *t,
			    const sntrup_coefficient *u, size_t n)
{
#if defined(__SSE2__) || defined(__ARM_NEON)
	for (size_t k = 0; k < n; k++) {
		uint32_t sum = 0;

		/* A length that is plainly a multiple of 8 lets a compiler vectorise at -O2. */
		for (size_t i = 0; i < n / STEP * STEP; i++) {
			sum += (uint32_t)((int32_t)t[k + i] * u[i]);
		}
		out[k] += sum;
	}
#else
	/* Four sums at a time, so that each coefficient is loaded once for four products. */
	for (const ntru_word *end = out + n; out != end; out += 4, t += 4) {
		uint32_t sums[4] = {out[0], out[1], out[2], out[3]};
		int32_t window[4] = {t[0], t[1], t[2]};
		const sntrup_coefficient *next = t + 3;

		for (const sntrup_coefficient *at = u; at != u + n; at += 4, next += 4) {
#pragma GCC unroll 4
			for (size_t i = 0; i < 4; i++) {
				window[(i + 3) % 4] = next[i];
#pragma GCC unroll 4
				for (size_t k = 0; k < 4; k++) {
					sums[k] += (uint32_t)(window[(i + k) % 4] * at[i]);
				}
			}
		}
#pragma GCC unroll 4
		for (size_t k = 0; k < 4; k++) {
			out[k] = sums[k];
		}
	}
#endif
}

#endif

/* a += b, or if `undo` a -= b. Here and below, n is a multiple of STEP. */
NTRU_INLINE void add(sntrup_coefficient *restrict a, const sntrup_coefficient *restrict b, size_t n,
		     bool undo)
{
	for (; n > 0; n -= STEP, a += STEP, b += STEP) {
		NTRU_UNROLL
		for (size_t i = 0; i < STEP; i++) {
			a[i] = (int16_t)(undo ? a[i] - b[i] : a[i] + b[i]);
		}
	}
}

/* A, B, C become A + B, B + C, C + D; or the reverse. */
NTRU_INLINE void add_quarters(sntrup_coefficient *restrict a, sntrup_coefficient *restrict b,
			      sntrup_coefficient *restrict c, const sntrup_coefficient *restrict d,
			      size_t n, bool undo)
{
	for (; n > 0; n -= STEP, a += STEP, b += STEP, c += STEP, d += STEP) {
		NTRU_UNROLL
		for (size_t i = 0; i < STEP; i++) {
			int16_t x = a[i];
			int16_t y = b[i];
			int16_t z = c[i];
			int16_t last = d[i];

			if (undo) {
				z = (int16_t)(z - last);
				y = (int16_t)(y - z);
				x = (int16_t)(x - y);
			} else {
				x = (int16_t)(x + y);
				y = (int16_t)(y + z);
				z = (int16_t)(z + last);
			}
			a[i] = x;
			b[i] = y;
			c[i] = z;
		}
	}
}

NTRU_INLINE void add_sums(ntru_word *restrict a, const ntru_word *restrict b, size_t n, bool undo)
{
	for (; n > 0; n -= STEP, a += STEP, b += STEP) {
		NTRU_UNROLL
		for (size_t i = 0; i < STEP; i++) {
			a[i] = undo ? a[i] - b[i] : a[i] + b[i];
		}
	}
}

/* Around the product P: u1 is u1 - u0 meanwhile, and what out0 gains, out1 loses. */
static NTRU_NOINLINE void around_middle(ntru_word *out, sntrup_coefficient *u, size_t half,
					bool after)
{
	if (after) {
		add_sums(out + half, out, half, true);
		add(u + half, u, half, false);
	} else {
		add_sums(out + half, out, half, false);
		add(u + half, u, half, true);
	}
}

static NTRU_NOINLINE void around_sides(sntrup_coefficient *t, size_t half, bool after)
{
	if (after) {
		add_quarters(t, t + half, t + 2 * half, t + 3 * half, half, true);
	} else {
		add_quarters(t, t + half, t + 2 * half, t + 3 * half, half, false);
	}
}

/*
 * ntru_sntrup_hankel_add() for n = leaf << levels. Each level doubles the operands' bounds. The
 * table is left as it was only with `keep`.
 */
/* NOLINTNEXTLINE(misc-no-recursion): at most three deep */
static void karatsuba(ntru_word *out, sntrup_coefficient *t, sntrup_coefficient *u, size_t n,
		      size_t leaf, bool keep)
{
	size_t half = n / 2;

	if (n == leaf) {
		ntru_sntrup_hankel_add(out, t, u, n);
		return;
	}
	around_middle(out, u, half, false);
	karatsuba(out, t + half, u + half, half, leaf, true);
	around_middle(out, u, half, true);
	around_sides(t, half, false);
	karatsuba(out, t, u, half, leaf, true);
	karatsuba(out + half, t + half, u + half, half, leaf, keep);
	if (keep) {
		around_sides(t, half, true);
	}
}

/* The area holds the table (2n), the vector (n) and the sums (n words), all padded with zeros. */
static int32_t prepare(const struct ntru_sntrup_set *set, struct sntrup_modulus m,
		       sntrup_coefficient *area, const uint8_t *small)
{
	size_t p = set->p;
	size_t n = set->padded;
	sntrup_coefficient *u = area + 2 * n;
	size_t kept = p / 16 + 1;
	int32_t top;

	for (size_t i = p; i < 16 * kept; i++) {
		area[i] = 0;
	}
	ntru_blocks_zero(area + 16 * kept, 5 * n / 16 - kept);
	top = ntru_sntrup_hankel_table(p, m, area, small);
	*u = (int16_t)sntrup_small_at(small, p - 1);
	for (sntrup_coefficient *at = u + p - 4; at > u; at -= 4) {
		int32_t four = *small++;

		NTRU_KEEP(at);
		NTRU_UNROLL
		for (size_t i = 0; i < 4; i++) {
			at[3 - i] = (int16_t)((four >> 2 * i & 3) - 1);
		}
	}
	return top;
}

void ntru_sntrup_multiply(const struct ntru_sntrup_set *set, sntrup_coefficient *area,
			  const uint8_t *small)
{
	struct sntrup_modulus m = sntrup_modulus(set);
	size_t p = set->p;
	size_t n = set->padded;
	ntru_word *sums = (ntru_word *)(area + 3 * n);
	int32_t top = prepare(set, m, area, small);

	/* Three levels take the table to 4q in size. A fourth would overflow 16 bits. */
	karatsuba(sums, area, area + 2 * n, n, n / 8, false);
	for (sntrup_coefficient *out = area; out < area + p; out += 4, sums += 4) {
		NTRU_UNROLL
		for (size_t i = 0; i < 4; i++) {
			out[i] = (int16_t)sntrup_reduce(m, (int32_t)sums[i]);
		}
	}
	sntrup_hankel_finish(p, m, area, top);
}

/* Halves n coefficients. Of each two, the one at index `high` goes to the high lane. */
NTRU_INLINE void pair_up(sntrup_coefficient *a, size_t n, size_t high)
{
	for (const sntrup_coefficient *from = a, *end = a + n; from != end; from += 8, a += 4) {
		NTRU_UNROLL
		for (size_t i = 0; i < 4; i++) {
			a[i] = (int16_t)(from[2 * i + 1 - high] +
					 from[2 * i + high] * (1 << LANE_BITS));
		}
	}
}

/* Takes the lowest lane off `sum`, as a signed number. */
NTRU_INLINE int32_t take_lane(uint32_t *sum)
{
	int32_t lane = (int32_t)(*sum << (32 - LANE_BITS)) >> (32 - LANE_BITS);

	*sum = (uint32_t)((int32_t)(*sum - (uint32_t)lane) >> LANE_BITS);
	return lane;
}

/* x is at most 768 in size. */
NTRU_INLINE int16_t centre_mod3(int32_t x)
{
	return (int16_t)(x - 3 * ((x * 10923 + (INT32_C(1) << 14)) >> 15));
}

/*
 * With t[2i] + X t[2i+1] and u[2i+1] + X u[2i] in halfwords, a product of half the size does. The
 * middle lane of sum k is out[2k]; its top lane and the bottom lane of the next make out[2k+1].
 */
void ntru_sntrup_multiply_mod3(const struct ntru_sntrup_set *set, sntrup_coefficient *area,
			       const uint8_t *small)
{
	size_t p = set->p;
	size_t n = set->padded;
	sntrup_coefficient *u = area + 2 * n;
	ntru_word *sums = (ntru_word *)(area + 3 * n);
	int32_t top = prepare(set, SNTRUP_MODULUS_3, area, small);
	uint32_t sum;

	pair_up(area, 2 * n, 1);
	pair_up(u, n, 0);
	karatsuba(sums, area, u, n / 2, n / 8, false);
	sum = *sums++;
	(void)take_lane(&sum);
	for (sntrup_coefficient *out = area; out < area + p; out += 2) {
		uint32_t next = *sums++;

		out[0] = centre_mod3(take_lane(&sum));
		out[1] = centre_mod3((int32_t)sum + take_lane(&next));
		sum = next;
	}
	sntrup_hankel_finish(p, SNTRUP_MODULUS_3, area, top);
}

#endif
