/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The product in R/3 for cores with no data cache, by a comb. A table holds the nine multiples of
 * one factor by c0 + c1 x, and each two coefficients of the other choose the row to add.
 */

#include <ntru/sntrup_work.h>

#ifdef NTRU_SNTRUP_SPARSE_

#include "base/words.h"
#include "sntrup/trits.h"

/* Row (c0 + 1) + 3 (c1 + 1). Bits that no encoder writes reach row 12, which is in the area too. */
#define ROWS     9
#define ZERO_ROW 4
#define ONE_ROW  5
#define X_ROW    7

/* out = a * x^bits. They may be the same. */
static void shift_up(struct trits *out, const struct trits *a, size_t words, unsigned int bits)
{
	struct trits low = {0, 0};

	for (size_t i = 0; i < words; i++) {
		struct trits high = {a[i].nonzero, a[i].negative};

		low = trits_window(low, high, 32 - bits);
		out[i].nonzero = low.nonzero;
		out[i].negative = low.negative;
		low = high;
	}
}

/* Fills all rows from row ONE_ROW. Opposite rows are each other's negatives. */
static void fill_table(struct trits *table, size_t words)
{
	const struct trits *one = table + ONE_ROW * words;

	for (size_t row = X_ROW - 1; row < ROWS; row++) {
		shift_up(table + row * words, one, words, 1);
	}
	for (size_t i = 0; i < words; i++) {
		table[ZERO_ROW * words + i].nonzero = 0;
		table[ZERO_ROW * words + i].negative = 0;
	}
	/* Each is subtracted by being added twice. */
	ntru_sntrup_trits_add(table + (X_ROW - 1) * words, one, words);
	ntru_sntrup_trits_add(table + (X_ROW - 1) * words, one, words);
	ntru_sntrup_trits_add(table + (X_ROW + 1) * words, one, words);
	for (size_t row = 0; row < ZERO_ROW; row++) {
		const struct trits *from = table + (ROWS - 1 - row) * words;

		for (size_t i = 0; i < words; i++) {
			table[row * words + i].nonzero = from[i].nonzero;
			table[row * words + i].negative = trits_negate(from[i]).negative;
		}
	}
}

void ntru_sntrup_multiply_mod3(const struct ntru_sntrup_set *set, sntrup_coefficient *area,
			       const uint8_t *small)
{
	size_t p = set->p;
	size_t words = p / 32 + 1;
	/* The rows are 8 bytes a word and the factor 64, so only the row of 1 must start past it.
	 */
	struct trits *table = (struct trits *)area + 3 * words;
	struct trits *product = table + ROWS * words;
	struct trits *high = product + 2 * words;

	ntru_sntrup_trits_pack(table + ONE_ROW * words, words, area, p);
	fill_table(table, words);
	ntru_blocks_zero(product, (words + 1) / 2);
	for (size_t first = 32; first > 0;) {
		first -= 2;
		shift_up(product, product, 2 * words, 2);
		for (size_t i = first; i < p; i += 32) {
			size_t two = (size_t)small[i / 4] >> (2 * (i % 4));
			size_t row = (two & 3) + 3 * (i + 1 < p ? two >> 2 & 3 : 1);

			ntru_sntrup_trits_add(product + i / 32, table + row * words, words);
		}
	}
	/* x^p is x + 1. What the low part has from x^p up is never unpacked. */
	for (size_t i = 0; i < words; i++) {
		struct trits word =
			trits_window(product[words - 1 + i], product[words + i], p % 32);

		high[i].nonzero = word.nonzero;
		high[i].negative = word.negative;
	}
	ntru_sntrup_trits_add(product, high, words);
	shift_up(high, high, words, 1);
	ntru_sntrup_trits_add(product, high, words);
	ntru_sntrup_trits_unpack(area, p, product);
}

#endif
