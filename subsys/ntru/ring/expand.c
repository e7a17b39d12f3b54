/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A sparse polynomial in dense form, with public addresses.
 *
 * Each list of positions becomes two bitmaps, one for each sign. In product form, b1 * b2 is a sum
 * of b1's bitmaps, rotated by each position of b2. The sum is bit-sliced: a word holds one binary
 * digit of 32 counts. A bitmap is subtracted by adding its complement, which leaves all counts 1
 * too high.
 */

#include "ring/toeplitz.h"

#ifdef NTRU_CONVOLVE_TOEPLITZ_

#include "base/ct.h"
#include "ring/bitmap.h"

#define DIGITS 6
#define BYTES  UINT32_C(0x01010101)

/* In `product`. Only a set in product form has the scratch, and then no more counts before it. */
#define SCRATCH_AT (DIGITS * TOEPLITZ_BITMAP)

/* Over `small` and the scratch behind it. */
struct __attribute__((may_alias)) bitmaps {
	uint32_t doubled[2][2 * TOEPLITZ_BITMAP];
	uint32_t rotated[4][TOEPLITZ_BITMAP];
};

_Static_assert(sizeof(struct bitmaps) <=
		       sizeof(struct toeplitz_work) - offsetof(struct toeplitz_work, small),
	       "the bitmaps must fit behind the operand");

/* Starts the counts at 1 more than the coefficients of one list. */
static void start_counts(ntru_word *counts, ntru_word *scratch, size_t n, const uint16_t *positions,
			 size_t weight)
{
	ntru_word *plus = scratch;
	ntru_word *minus = plus + BINARY_WORDS(n);

	(void)ntru_bitmap_scatter(minus, n, ntru_bitmap_scatter(plus, n, positions, weight),
				  weight);
	ntru_blocks_zero(counts, (DIGITS * BINARY_WORDS(n) + 7) / 8);
	for (size_t i = 0; i < BINARY_WORDS(n); i++, counts += DIGITS) {
		counts[0] = plus[i] ^ ~minus[i];
		counts[1] = plus[i] & ~minus[i];
	}
}

/* The bitmap of these positions, twice in a row. */
static NTRU_NOINLINE void scatter_twice(ntru_word *bits, size_t n, const uint16_t *positions,
					size_t count)
{
	const unsigned int used = n % 32;

	ntru_blocks_zero(bits, 2 * TOEPLITZ_BITMAP / 8);
	(void)ntru_bitmap_scatter(bits, n, positions, count);
	for (ntru_word *from = bits + n / 32, *to = from + n / 32;; from--, to--) {
		to[1] |= *from >> (32 - used);
		to[0] |= *from << used;
		if (from == bits) {
			break;
		}
	}
}

/*
 * Adds the first and the last of four bitmaps, and subtracts the others. That is three full adders,
 * each with one input inverted: where its other two differ, the carry is the one not inverted.
 */
static NTRU_NOINLINE void count_four(volatile ntru_word *counts, const ntru_word *rotated,
				     size_t words)
{
	const ntru_word *end = rotated + words;

	do {
		uint32_t ones = counts[0];
		const uint32_t twos = counts[1];
		const uint32_t first = rotated[0];
		const uint32_t last = rotated[3 * TOEPLITZ_BITMAP];
		uint32_t differ = rotated[TOEPLITZ_BITMAP];
		uint32_t also = rotated[2 * TOEPLITZ_BITMAP];
		uint32_t carry;
		uint32_t no_carry;
		uint32_t digits[DIGITS];

		NTRU_LOADED();
		differ ^= first;
		also ^= last;
		carry = ones ^ (differ & (first ^ ones));
		ones ^= differ; /* inverted, until the second adder */
		no_carry = last ^ (also | (last ^ ones));
		counts[0] = ones ^ also;
		differ = carry ^ no_carry;
		counts[1] = ~(twos ^ differ);
		carry = twos ^ (differ & (carry ^ twos));
		NTRU_UNROLL
		for (size_t i = 2; i < DIGITS; i++) {
			digits[i] = counts[i];
		}
		NTRU_LOADED();
		NTRU_UNROLL
		for (size_t i = 2; i < DIGITS; i++) {
			counts[i] = digits[i] ^ carry;
			carry &= digits[i];
		}
		counts += DIGITS;
		NTRU_KEEP(counts);
	} while (++rotated != end);
}

/* Writes the counts less `excess`, a byte each. */
static NTRU_NOINLINE void write_counts(int8_t *out, const ntru_word *counts, size_t words,
				       uint32_t excess)
{
	const uint32_t lanes = ct_opaque(BYTES);
	const uint32_t offset = (0x80U - excess) * BYTES;

	for (; words > 0; words--, counts += DIGITS, out += 32) {
		uint32_t digits[DIGITS];

		NTRU_UNROLL
		for (size_t i = 0; i < DIGITS; i++) {
			digits[i] = counts[i];
		}
		NTRU_UNROLL
		for (size_t bit = 0; bit < 8; bit++) {
			uint32_t four = 0;

			NTRU_UNROLL
			for (size_t i = DIGITS; i > 0; i--) {
				four = ct_opaque(2 * four + (digits[i - 1] >> bit & lanes));
			}
			four = (four + offset) ^ 0x80U * BYTES;
			NTRU_UNROLL
			for (size_t i = 0; i < 4; i++) {
				out[bit + 8 * i] = (int8_t)(four >> 8 * i);
			}
		}
	}
}

void ntru_toeplitz_expand(struct ntru_workspace *ws, const struct ntru_sparse *b)
{
	struct toeplitz_work *work = toeplitz_work(ws);
	struct bitmaps *bitmaps = (struct bitmaps *)work->small;
	ntru_word *counts = (ntru_word *)ws->product;
	const size_t n = b->n;
	const size_t first = b->weight[0];
	const size_t second = b->weight[1];
	const uint16_t *by = b->positions + 2 * first;

	if (second == 0) {
		start_counts(counts, work->scratch, n, b->positions, first);
	} else {
		start_counts(counts, work->scratch, n, by + 2 * second, b->weight[2]);
		scatter_twice(bitmaps->doubled[0], n, b->positions, first);
		scatter_twice(bitmaps->doubled[1], n, b->positions + first, first);
	}
	for (size_t pair = 0; pair < second; pair++) {
		for (size_t i = 0; i < 4; i++) {
			ntru_toeplitz_rotate(bitmaps->rotated[i], bitmaps->doubled[i % 2],
					     (uint32_t)(n - 1 - by[pair + i / 2 * second]),
					     counts + SCRATCH_AT);
		}
		count_four(counts, bitmaps->rotated[0], BINARY_WORDS(n));
	}
	write_counts(work->small, counts, BINARY_WORDS(n), 2 * (uint32_t)second + 1);
}

#endif
