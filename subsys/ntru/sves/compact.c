/* SPDX-License-Identifier: Apache-2.0 */

#include "sves/compact.h"

#ifndef CONFIG_NTRU_SECRET_ADDRESSES

#include "ring/ring.h"

/* Moves the items that have this bit down by `words`, two at a time. */
static NTRU_NOINLINE void move(ntru_word *to, const ntru_word *end, size_t words, unsigned int bit)
{
	const uint32_t lanes = ct_opaque(UINT32_C(0x10001));
	ntru_word *from = to + words;

	do {
		NTRU_UNROLL
		for (size_t i = 0; i < 4; i++) {
			const uint32_t pair = from[i];
			const uint32_t below = to[i];
			const uint32_t marks = pair >> bit & lanes;
			const uint32_t moving = pair & ((marks << 16) - marks);

			from[i] = pair ^ moving;
			to[i] = below | moving;
		}
		to += 4;
		from += 4;
		NTRU_KEEP(to);
		NTRU_KEEP(from);
	} while (from < end);
}

size_t ntru_compact_descend(ntru_half *slots, size_t len, size_t gaps, size_t step,
			    unsigned int width)
{
	for (size_t i = 0; i < COMPACT_SPARE; i++) {
		((volatile ntru_half *)slots)[len + i] = 0;
	}
	for (; 2 * step <= gaps && width < 16; step *= 2, width++) {
		move((ntru_word *)slots, (ntru_word *)slots + (len + 1) / 2, step, width);
	}
	return 2 * step;
}

void ntru_compact_positions(ntru_half *out, size_t count, ntru_half *slots, size_t len)
{
	unsigned int done = 0;

	for (size_t step = 1; step <= len - count; done += 17 - RING_BITS) {
		uint32_t gaps = 0;

		for (ntru_half *slot = slots; slot != slots + len; slot++) {
			const uint32_t item = *slot & RING_MASK;
			const uint32_t is_item = ct_less(0, item);

			/* One of the first has too few gaps before it to move. */
			compact_place(slot, slot < slots + step ? slot : slot - step, item, is_item,
				      gaps >> done, RING_BITS);
			gaps += 1 + is_item;
		}
		step = ntru_compact_descend(slots, len, len - count, step, RING_BITS);
	}
	for (size_t i = 0; i < count; i++) {
		const uint32_t item = slots[i] & RING_MASK;

		out[i] = (uint16_t)(item + ct_less(0, item));
	}
}

#endif
