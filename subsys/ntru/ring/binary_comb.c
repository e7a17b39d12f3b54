/* SPDX-License-Identifier: Apache-2.0 */

/*
 * ntru_binary_product() by the comb method: four bits of every word of b at a time, from the top,
 * each choosing a multiple of a from a table. The table's addresses are secret.
 */

#include "ring/binary.h"

#if defined(CONFIG_NTRU_KEYGEN) && defined(CONFIG_NTRU_VARIANT_CONSTANT_TIME) &&                   \
	defined(BINARY_COMB)

#include "base/ct.h"
#include "base/wipe.h"

/* Sets row k of the zeroed `table` to a times the polynomial whose coefficients are k's bits. */
static NTRU_NOINLINE void tabulate(ntru_word *table, size_t row, const ntru_word *a)
{
	uint32_t before = 0;

	for (const ntru_word *end = table + row - 3; table != end; table++) {
		const uint32_t word = *a++;
		const uint32_t times_x = word << 1 | before >> 31;
		const uint32_t times_x2 = word << 2 | before >> 30;
		const uint32_t times_x3 = word << 3 | before >> 29;
		uint32_t high = 0;
		ntru_word *to = table;

		before = word;
		NTRU_UNROLL
		for (size_t k = 0; k < 4; k++) {
			to[0] = high;
			to[row] = high ^ word;
			to += 2 * row;
			NTRU_KEEP(to);
			to[0] = high ^ times_x;
			to[row] = high ^ times_x ^ word;
			to += 2 * row;
			NTRU_KEEP(to);
			high ^= k == 1 ? times_x2 ^ times_x3 : times_x2;
		}
	}
}

/*
 * Adds to `sum` the rows that four words select, by their four bits above `shift`, each row a word
 * further up than the last.
 */
void ntru_binary_add_rows(ntru_word *sum, const ntru_word *table, size_t row,
			  const ntru_word *selectors, unsigned int shift);

#ifndef CONFIG_NTRU_ASM

/* The twin of arch/binary_armv6m.S. The zeros between the rows make it one loop. */
void ntru_binary_add_rows(ntru_word *sum, const ntru_word *table, size_t row,
			  const ntru_word *selectors, unsigned int shift)
{
	const ntru_word *row0 = table + (selectors[0] >> shift & 15U) * row;
	const ntru_word *row1 = table + (selectors[1] >> shift & 15U) * row - 1;
	const ntru_word *row2 = table + (selectors[2] >> shift & 15U) * row - 2;
	const ntru_word *row3 = table + (selectors[3] >> shift & 15U) * row - 3;

	for (size_t i = 0; i < row; i++) {
		sum[i] ^= row0[i] ^ row1[i] ^ row2[i] ^ row3[i];
	}
}

#endif

/* Multiplies by x^4, four words at a time. */
static NTRU_NOINLINE void shift_up(ntru_word *sum, const ntru_word *end)
{
	uint32_t carry = 0;

	do {
		NTRU_UNROLL
		for (size_t i = 0; i < 4; i++) {
			uint32_t word = sum[i];

			sum[i] = word << 4 | carry;
			carry = word >> 28;
		}
		sum += 4;
	} while (sum < end);
}

/* Copies an element, and puts three words of zeros behind it. */
static void copy_padded(ntru_word *out, const ntru_word *a, size_t words)
{
	out[words] = out[words + 1] = out[words + 2] = 0;
	do {
		words--;
		out[words] = ct_opaque(a[words]);
	} while (words != 0);
}

/* The scratch: three zeros, the table's 16 rows, two rows for the sum, one for a factor. */
#define TABLE_AT       3
#define SUM_AT(row)    (TABLE_AT + 16 * (row))
#define FACTOR_AT(row) (TABLE_AT + 18 * (row))

const ntru_word *ntru_binary_product(const ntru_word *a, const ntru_word *b, size_t n,
				     ntru_word *scratch)
{
	const size_t words = BINARY_WORDS(n);
	const size_t row = BINARY_ROW(n);
	ntru_word *sum = scratch + SUM_AT(row);
	ntru_word *factor = scratch + FACTOR_AT(row);

	ntru_wipe(scratch, sizeof(ntru_word) * FACTOR_AT(row));
	copy_padded(factor, a, words);
	tabulate(scratch + TABLE_AT, row, factor);
	copy_padded(factor, b, words);
	for (unsigned int shift = 28;; shift -= 4) {
		for (size_t i = 0; i < words; i += 4) {
			ntru_binary_add_rows(sum + i, scratch + TABLE_AT, row, factor + i, shift);
		}
		if (shift == 0) {
			break;
		}
		shift_up(sum, sum + 2 * words);
	}
	return sum;
}

#endif
