/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The twin of arch/toeplitz_armv7em.S. It has no long multiplication, which some cores lack and a
 * Cortex-M3 ends early. The low word of a product holds two lanes, and a second pass, of half the
 * length, finds the third.
 */

#include "ring/toeplitz.h"

#if defined(NTRU_CONVOLVE_TOEPLITZ_) && !defined(TOEPLITZ_ASM)

#include "base/ct.h"

#define BIAS (UINT32_C(1) << 20)
#define HIGH (UINT32_MAX << TOEPLITZ_HIGH)

/* How many sums stay in registers, beside as many words of the matrix. */
#if (defined(__riscv) && !defined(__riscv_32e)) || defined(__aarch64__)
#define ROWS 8
#else
#define ROWS 4
#endif

/* Even in the small profile, since only that keeps the arrays in registers. */
#if __GNUC__ < 8 && !defined(__clang__)
#define WRITTEN_OUT
#else
#define WRITTEN_OUT _Pragma("GCC unroll 16")
#endif

/* Adds the sum over j of matrix[k + j] * vector[j] to sums[k]. `len` is a multiple of 4. */
NTRU_INLINE void add_rows(uint32_t *sums, const ntru_word *matrix, const ntru_word *vector,
			  size_t len)
{
	const ntru_word *end = vector + len;
	uint32_t window[ROWS];

	WRITTEN_OUT
	for (size_t k = 0; k < ROWS - 1; k++) {
		window[k] = matrix[k];
	}
	do {
		WRITTEN_OUT
		for (size_t j = 0; j < ROWS; j++) {
			if (j == 4 && vector + 4 == end) {
				return;
			}
			window[(j + ROWS - 1) % ROWS] = matrix[j + ROWS - 1];
			WRITTEN_OUT
			for (size_t k = 0; k < ROWS; k++) {
				sums[k] += window[(j + k) % ROWS] * vector[j];
				NTRU_KEEP(sums[k]);
			}
		}
		matrix += ROWS;
		vector += ROWS;
	} while (vector != end);
}

/* Puts two high lanes in each word. A signed low lane may have borrowed, which `bias` undoes. */
NTRU_INLINE void join_high_lanes(ntru_word *out, const ntru_word *low, const ntru_word *high,
				 size_t len, uint32_t bias)
{
	const ntru_word *end = out + len;

	do {
		NTRU_UNROLL
		for (size_t i = 0; i < 4; i++) {
			const uint32_t below = low[i] + bias;

			out[i] = ((high[i] + bias) & HIGH) +
				 (bias != 0 ? (uint32_t)((int32_t)below >> TOEPLITZ_HIGH)
					    : below >> TOEPLITZ_HIGH);
		}
		low += 4;
		high += 4;
		out += 4;
	} while (out != end);
}

uint32_t ntru_toeplitz_leaf(ntru_word *out, const ntru_word *matrix, const ntru_word *vector,
			    size_t len, ntru_word *scratch)
{
	const size_t half = len / 2;
	uint32_t carry = 0;

	join_high_lanes(scratch, vector + half, vector, half, BIAS);
	join_high_lanes(scratch + half, matrix, matrix + half, 3 * half, 0);
	for (size_t row = 0; row < len; row += ROWS, out += ROWS) {
		uint32_t sums[ROWS];

		WRITTEN_OUT
		for (size_t k = 0; k < ROWS; k++) {
			sums[k] = BIAS;
		}
		add_rows(sums, scratch + half + row, scratch, half);
		WRITTEN_OUT
		for (size_t k = 0; k < ROWS; k++) {
			const uint32_t third = sums[k] >> TOEPLITZ_HIGH;

			sums[k] = carry + BIAS;
			carry = third;
		}
		add_rows(sums, matrix + row, vector, len);
		WRITTEN_OUT
		for (size_t k = 0; k < ROWS; k++) {
			out[k] = (sums[k] & RING_MASK) | sums[k] >> TOEPLITZ_HIGH << 16;
		}
	}
	return carry;
}

void ntru_toeplitz_subtract(ntru_word *out, const ntru_word *matrix, size_t half, uint32_t lanes)
{
	for (const ntru_word *end = matrix + half; matrix != end; matrix += 4, out += 4) {
		uint32_t words[4];

		NTRU_UNROLL
		for (size_t part = 0; part < 4; part++) {
			NTRU_UNROLL
			for (size_t i = 0; i < 4; i++) {
				const uint32_t next = matrix[part * half + i];

				if (part > 0) {
					out[(part - 1) * half + i] =
						(words[i] - next + BIAS) & lanes;
				}
				words[i] = next;
			}
		}
	}
}

void ntru_toeplitz_join(ntru_word *out, const ntru_word *both, size_t half, uint32_t pair)
{
	const ntru_word *end = both + half;
	ntru_word *second = out + half;

	pair = pair != 0 ? pair : RING_PAIR_MASK;
	do {
		NTRU_UNROLL
		for (size_t i = 0; i < 8; i++) {
			const uint32_t word = both[i];

			out[i] = (word + out[i]) & pair;
			second[i] = (word - second[i] + 0x8000U) & pair;
		}
		out += 8;
		second += 8;
		both += 8;
	} while (both != end);
}

/* x >> count, for a secret count. An AVR has no barrel shifter, and would loop `count` times. */
NTRU_INLINE uint32_t shift_down(uint32_t x, uint32_t count)
{
#ifdef __AVR__
	for (uint8_t step = 1; step < 32; step *= 2) {
		x = ct_select(ct_nonzero(count & step), x >> step, x);
	}
	return x;
#else
	return x >> count;
#endif
}

/* A barrel shifter: by 16, 8 and 4 words, and then by 2 words, 1 word and the bits. */
void ntru_toeplitz_rotate(ntru_word *out, const ntru_word *doubled, uint32_t before,
			  ntru_word *scratch)
{
	const uint32_t by16 = ct_negative(before << 22);
	const uint32_t by8 = ct_negative(before << 23);
	const uint32_t by4 = ct_negative(before << 24);

	for (size_t first = 0; first < 4; first++) {
		uint32_t words[10];

		WRITTEN_OUT
		for (size_t i = 0; i < 10; i++) {
			words[i] = doubled[first + 4 * i];
			/* No distance has both 16 and 8. */
			if (i < 8) {
				words[i] = ct_select(by16, doubled[first + 4 * i + 16], words[i]);
			}
			if (i >= 2) {
				words[i - 2] = ct_select(by8, words[i], words[i - 2]);
			}
			if (i >= 3) {
				scratch[first + 4 * (i - 3)] =
					ct_select(by4, words[i - 2], words[i - 3]);
			}
		}
	}

	const uint32_t by2 = ct_negative(before << 25);
	const uint32_t by1 = ct_negative(before << 26);
	const uint32_t factor = ct_opaque(ct_shift_left(1, 31 - before % 32, 31));
	uint32_t coarse = ct_select(by2, scratch[3], scratch[1]);
	uint32_t word = ct_select(by1, coarse, ct_select(by2, scratch[2], scratch[0]));

	for (const ntru_word *end = out + TOEPLITZ_BITMAP; out != end; out += 8, scratch += 8) {
		NTRU_UNROLL
		for (size_t i = 0; i < 8; i++) {
			const uint32_t next = ct_select(by2, scratch[i + 4], scratch[i + 2]);
			const uint32_t low = shift_down(word >> 1, before % 32);

			word = ct_select(by1, next, coarse);
			coarse = next;
			out[i] = low | word * factor;
		}
	}
}

#endif
