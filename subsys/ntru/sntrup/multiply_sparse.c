/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The product in R/q for cores with no data cache: a sum of w windows of the Hankel table, read at
 * secret addresses, two coefficients to a word.
 *
 * A term's sign is secret, and so is whether its window starts on a word. So the terms are sorted
 * into four classes, each with sums of its own, and padded to a fixed number of groups. A term at
 * an odd position reads from one coefficient earlier, which the end of each block makes good. The
 * product overwrites the part of the table that the windows have left behind.
 */

#include <ntru/sntrup_work.h>

#if defined(NTRU_SNTRUP_SPARSE_) && !defined(CONFIG_NTRU_ASM_AVR)

#include "base/words.h"
#include "sntrup/hankel.h"
#include "sntrup/sparse.h"

#define STRIDE      (SPARSE_GROUP + 1)
#define ZEROS_BYTES (2 * SPARSE_BLOCK) /* a window starts with these, and then has the table */
#define CLASS_BYTES (4 * SPARSE_BLOCK)

#ifndef CONFIG_NTRU_ASM

void ntru_sntrup_sum_groups(ntru_word *sums, const void *window, const ntru_half *plan,
			    size_t groups)
{
	for (; groups > 0; groups--, plan += STRIDE) {
		ntru_word *into = sums + plan[SPARSE_GROUP] / 4;

		for (size_t j = 0; j < SPARSE_BLOCK / 2; j += 4) {
			const uint8_t *from = (const uint8_t *)window + 4 * j;
			uint32_t total[4] = {0};

			for (size_t term = 0; term < SPARSE_GROUP; term++) {
				const ntru_word *words = (const ntru_word *)(from + plan[term]);

#pragma GCC unroll 4
				for (size_t i = 0; i < 4; i++) {
					total[i] += words[i];
				}
			}
#pragma GCC unroll 4
			for (size_t i = 0; i < 4; i++) {
				*into++ += total[i];
				*into++ += total[i] >> 16;
			}
		}
	}
}

#endif

/*
 * Lists the nonzero coefficients, of which the first w count. An entry is the offset of the term's
 * window in bytes, plus its class: 1 if the position is odd, and 2 if the sign is plus.
 */
static NTRU_NOINLINE void list_terms(const struct ntru_sntrup_set *set, ntru_half *terms,
				     const uint8_t *small)
{
	uint32_t offset = ZEROS_BYTES + 2U * (set->p - 1U);

	ntru_wipe(terms, 2 * (size_t)set->w);
	for (; offset != ZEROS_BYTES; offset -= 8) {
		uint32_t four = *small++;

#pragma GCC unroll 4
		for (uint32_t i = 0; i < 4; i++, four >>= 2) {
			*terms = (uint16_t)(offset - (i + 1) / 2 * 4 + i % 2 + (four & 2));
			terms += ct_even(four);
		}
	}
	*terms = (uint16_t)(offset + (*small & 2U));
}

/* Each class has an open group, and takes the next unused one when that is full. */
static NTRU_NOINLINE void make_plan(ntru_half *plan, size_t groups, const ntru_half *terms,
				    size_t w)
{
	uint16_t next[SPARSE_CLASSES] = {0};
	uint16_t end[SPARSE_CLASSES] = {0};
	uint32_t unused = 0;

	ntru_wipe(plan, 2 * STRIDE * groups);
	for (; w > 0; w--, terms++) {
		uint32_t kind = *terms & 3U;
		uint32_t opens = ct_equal(next[kind], end[kind]);
		uint32_t at = ct_select(opens, unused, next[kind]);

		end[kind] = (uint16_t)ct_select(opens, unused + SPARSE_GROUP, end[kind]);
		next[kind] = (uint16_t)(at + 1);
		plan[at] = (uint16_t)(*terms - kind);
		plan[end[kind]] = (uint16_t)(kind * CLASS_BYTES);
		unused += opens & STRIDE;
	}
}

/*
 * Writes out[0] to out[15], which start one coefficient before the block. `even` is what the even
 * terms gave for the first of them; the next block's is returned.
 */
static NTRU_NOINLINE int32_t finish_block(struct sntrup_modulus m, sntrup_coefficient *out,
					  const ntru_word *minus, int32_t even)
{
	const size_t odd = SPARSE_BLOCK;
	const size_t plus = 2 * SPARSE_BLOCK;

	for (const sntrup_coefficient *end = out + SPARSE_BLOCK; out != end; out += 2, minus += 2) {
		uint32_t odd_high = minus[plus + odd + 1] - minus[odd + 1];
		uint32_t odd_low = minus[plus + odd] - minus[odd] - (odd_high << 16);

		out[0] = (int16_t)sntrup_reduce(m, even + (int32_t)odd_low);
		even = (int32_t)(minus[plus + 1] - minus[1]);
		out[1] = (int16_t)sntrup_reduce(
			m, (int32_t)(minus[plus] - minus[0] - ((uint32_t)even << 16) + odd_high));
	}
	return even;
}

/* SPARSE_GROUPS(w), for which a compiler would call its division routine. */
NTRU_INLINE size_t groups_for(uint32_t w)
{
	return (size_t)((w + SPARSE_CLASSES * (SPARSE_GROUP - 1)) *
				(UINT32_C(0x20000) / SPARSE_GROUP + 1) >>
			17);
}

void ntru_sntrup_multiply(const struct ntru_sntrup_set *set, sntrup_coefficient *area,
			  const uint8_t *small)
{
	struct sntrup_modulus m = sntrup_modulus(set);
	size_t p = set->p;
	size_t groups = groups_for(set->w);
	sntrup_coefficient *table = area + SPARSE_TABLE_AT;
	ntru_word *sums = (ntru_word *)(area + SPARSE_SUMS_AT(p));
	ntru_half *plan = (ntru_half *)(area + SPARSE_PLAN_AT(p));
	ntru_half *terms = (ntru_half *)area + p;
	int32_t even = 0;
	int32_t top;

	list_terms(set, terms, small);
	make_plan(plan, groups, terms, set->w);
	top = ntru_sntrup_hankel_table(p, m, area, small);

	/* The table moves up, and its entries become unsigned. The last block reads past it. */
	for (size_t i = 2 * p - 1; i < 2 * p + SPARSE_BLOCK; i++) {
		table[i] = 0;
	}
	area[2 * p - 1] = 0;
	for (ntru_word *at = (ntru_word *)area + p; at != (ntru_word *)area;) {
		uint32_t pair = *--at;
		/* A negative low half carries into the high one when q is added to it. */
		uint32_t negative = pair >> 15 & 0x10001U;

		at[SPARSE_TABLE_AT / 2] = pair + negative * (uint32_t)m.q - (negative << 16);
	}
	for (size_t k = 0; k <= p; k += SPARSE_BLOCK) {
		sntrup_coefficient *window = table + k - SPARSE_BLOCK;

		ntru_blocks_zero(window, 1);
		ntru_blocks_zero(sums, SPARSE_CLASSES * CLASS_BYTES / 32);
		ntru_sntrup_sum_groups(sums, window, plan, groups);
		even = finish_block(m, k == 0 ? area : area + k - 1, sums, even);
		/* There is no room before the first block, whose first output means nothing. */
		for (size_t i = 0; k == 0 && i < SPARSE_BLOCK - 1; i++) {
			area[i] = area[i + 1];
		}
	}
	sntrup_hankel_finish(p, m, area, top);
}

#endif
