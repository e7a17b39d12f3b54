/* SPDX-License-Identifier: Apache-2.0 */

/* Batcher's merge exchange: Knuth, The Art of Computer Programming, algorithm 5.2.2M. */

#include "sntrup/sort.h"

#if !defined(SORT_BY_RADIX)

#include "base/ct.h"

#if !defined(CONFIG_NTRU_ASM) && !defined(CONFIG_NTRU_ASM_AVR)

void ntru_sntrup_exchange(ntru_word *x, size_t n, size_t distance, size_t stride)
{
	for (size_t i = 0; i < n; i += stride) {
		uint32_t a = x[i];
		uint32_t b = x[i + distance];
		/* The borrow of b - a: its top bit, unless theirs differ, and then a's. */
		uint32_t change = (a ^ b) & ct_negative((b - a) ^ ((a ^ b) & ((b - a) ^ a)));

		x[i] = a ^ change;
		x[i + distance] = b ^ change;
	}
}

#endif

/* Orders x[i] and x[i + distance] for each i below n that has `bit` clear, by the longer loop. */
static void pass(ntru_word *x, size_t n, size_t distance, size_t bit)
{
	if (bit <= 16) {
		for (size_t i = 0; i < bit && i < n; i++) {
			ntru_sntrup_exchange(x + i, n - i, distance, 2 * bit);
		}
	} else {
		for (size_t i = 0; i < n; i += 2 * bit) {
			ntru_sntrup_exchange(x + i, n - i < bit ? n - i : bit, distance, 1);
		}
	}
}

static void sort(ntru_word *x, size_t n)
{
	size_t top = 1;

	while (2 * top < n) {
		top *= 2;
	}
	for (size_t bit = top; bit > 0; bit /= 2) {
		pass(x, n - bit, bit, bit);
		for (size_t far = top; far > bit; far /= 2) {
			pass(x + bit, n - far, far - bit, bit);
		}
	}
}

void ntru_sntrup_sort_small(uint8_t *small, ntru_word *words, size_t p)
{
	const ntru_word *last = words + p - 1;

	sort(words, p);
	for (const ntru_word *at = words; at != last; at += 4) {
		*small++ =
			(uint8_t)((at[0] & 3) | (at[1] & 3) << 2 | (at[2] & 3) << 4 | at[3] << 6);
	}
	*small = (uint8_t)(*last & 3);
}

#endif
