/* SPDX-License-Identifier: Apache-2.0 */

/*
 * ntru_binary_multiply() by the comb method, as in binary_comb.c, with twice the table. Its rows
 * are multiples of `a` repeated, so every row covers the whole sum, which needs no reduction.
 */

#include "ring/binary.h"
#include "ring/ring.h"

#ifdef RING_ROWS

#include "base/ct.h"

#define ROW BINARY_ROW(NTRU_DEGREE_MAX_)

/* Thumb-2 reaches every row from one pointer. Thumb-1 would load each distance as a constant. */
#if defined(__thumb__) && !defined(__thumb2__)
#define KEEP_ON_THUMB_1(variable) NTRU_KEEP(variable)
#else
#define KEEP_ON_THUMB_1(variable) ((void)0)
#endif

_Static_assert(BINARY_WORDS(NTRU_DEGREE_MAX_) <= ROWS_XORED, "a row for each word of b");

/* The last 32 coefficients. */
NTRU_INLINE uint32_t top(const ntru_word *a, size_t n)
{
	return a[n / 32] << (32 - n % 32) | a[n / 32 - 1] >> n % 32;
}

/* Writes `a` repeated without end, for as many words as it has on either side of `middle`. */
static NTRU_NOINLINE void repeat(ntru_word *middle, const ntru_word *a, size_t n)
{
	const unsigned int used = n % 32;
	const size_t last = n / 32;
	const ntru_word *from = a;
	ntru_word *below = middle - last - 1;
	uint32_t before = top(a, n) >> used;

	do {
		const uint32_t word = *from++;

		*middle++ = word;
		*below++ = before | word << (32 - used);
		before = word >> used;
	} while (from != a + last + 1);
	middle[-1] |= a[0] << used;
}

/* Sets row k of `table` to `a` times the polynomial whose coefficients are k's bits. */
static NTRU_NOINLINE void tabulate(ntru_word *table, const ntru_word *a, const ntru_word *end)
{
	uint32_t before = 0;
	size_t row = ROW;

	KEEP_ON_THUMB_1(row);
	do {
		const uint32_t word = *a++;
		/* What changes from row k - 1 to row k, by how many zeros k ends in. */
		const uint32_t one = word ^ (word << 1 | before >> 31);
		const uint32_t two = one ^ (word << 2 | before >> 30);
		const uint32_t three = two ^ (word << 3 | before >> 29);
		uint32_t multiple = 0;
		ntru_word *to = table++;

		NTRU_UNROLL
		for (unsigned int k = 2; k <= 16; k += 2) {
			to[0] = multiple;
			to[row] = multiple ^= word;
			multiple ^= k % 4 != 0 ? one : k % 8 != 0 ? two : three;
			to += 2 * row;
			KEEP_ON_THUMB_1(to);
			KEEP_ON_THUMB_1(multiple);
		}
		before = word;
	} while (a != end);
}

void ntru_binary_multiply(ntru_word *out, const ntru_word *a, const ntru_word *b, size_t n,
			  ntru_word *scratch)
{
	const size_t words = BINARY_WORDS(n);
	const struct comb comb = {b, scratch + words, ROW, words};
	ntru_word *sum = scratch + 16 * ROW;

	/* The multiple 1 of the table is written over with itself. */
	repeat(scratch + ROW + words, a, n);
	tabulate(scratch, scratch + ROW, scratch + ROW + 2 * words);
	ntru_blocks_zero(sum, (words + 7) / 8);
	for (unsigned int shift = 32; shift > 0;) {
		shift -= 4;
		ntru_rows_xor(sum, &comb, shift, top(sum, n));
	}
	sum[n / 32] &= UINT32_MAX >> (32 - n % 32);
	for (const ntru_word *end = sum + words; sum != end; sum++) {
		*out++ = ct_opaque(*sum);
	}
}

#endif
