/* SPDX-License-Identifier: Apache-2.0 */

#include "ring/bitmap.h"

#include "base/ct.h"
#include "base/wipe.h"
#include "ring/ring.h"

#ifdef CONFIG_NTRU_SECRET_ADDRESSES

const ntru_half *ntru_bitmap_scatter(ntru_word *bits, size_t n, const ntru_half *positions,
				     size_t count)
{
	ntru_wipe(bits, sizeof(ntru_word) * BINARY_WORDS(n));
	for (const ntru_half *end = positions + count; positions != end; positions++) {
		bits[*positions / 32U] |= ct_shift_left(1, *positions % 32U, 31);
	}
	return positions;
}

#else

/* Eight words from bit `first`. `turned` is a position's bit, rotated up by its word's number. */
static NTRU_NOINLINE void scatter_eight(ntru_word *out, const ntru_half *at, const ntru_half *end,
					uint32_t first)
{
	uint32_t words[8];

	NTRU_UNROLL
	for (size_t i = 0; i < 8; i++) {
		words[i] = 0;
	}
	do {
		const uint32_t place = *at - first;
		uint32_t bit = ct_shift_left(1, place % 32, 31);
		const uint32_t turned = ct_shift_left(1, (place + place / 32) % 32, 31);

		/* Words that are 32 apart would pass for each other. */
		if (NTRU_DEGREE_MAX_ > 1024) {
			bit &= ct_less(place >> 8, 1);
		}
		NTRU_UNROLL
		for (size_t i = 0; i < 8; i++) {
			words[i] |= bit & (turned >> i | turned << (32 - i) % 32);
			NTRU_KEEP(words[i]);
		}
	} while (++at != end);
	NTRU_UNROLL
	for (size_t i = 0; i < 8; i++) {
		out[i] = words[i];
	}
}

const ntru_half *ntru_bitmap_scatter(ntru_word *bits, size_t n, const ntru_half *positions,
				     size_t count)
{
	const size_t last = BINARY_WORDS(n) - 8;

	for (size_t word = 0; word < last; word += 8) {
		scatter_eight(bits + word, positions, positions + count, 32 * (uint32_t)word);
	}
	scatter_eight(bits + last, positions, positions + count, 32 * (uint32_t)last);
	return positions + count;
}

uint32_t ntru_bitmap_set(ntru_word *bits, size_t n, uint32_t position, uint32_t mask)
{
	const ntru_word *end = bits + BITMAP_PADDED(n);
	const uint32_t bit = ct_shift_left(1, position % 32, 31) & mask;
	const uint32_t odd = bit & ct_negative(position << 26);
	const uint32_t high = ct_negative(position << 25);
	/* The bit in its group of four words, and how many groups there are before that one. */
	const uint32_t group[4] = {ct_opaque((bit ^ odd) & ~high), ct_opaque(odd & ~high),
				   ct_opaque((bit ^ odd) & high), ct_opaque(odd & high)};
	uint32_t turn = ct_shift_left(1, 31 - position / 128, 31);
	uint32_t sum = 0;

	do {
		const uint32_t here = ct_negative(turn);

		NTRU_UNROLL
		for (size_t i = 0; i < 4; i += 2) {
			uint32_t first = bits[i];
			uint32_t second = bits[i + 1];

			NTRU_LOADED();
			bits[i] = first |= group[i] & here;
			bits[i + 1] = second |= group[i + 1] & here;
			sum ^= first ^ second;
			NTRU_KEEP(sum);
		}
		turn <<= 1;
		bits += 4;
		NTRU_KEEP(bits);
	} while (bits != end);
	return sum;
}

#endif
