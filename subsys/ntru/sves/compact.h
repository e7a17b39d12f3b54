/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Closing the gaps in an array, with public addresses. An item must move down by the number of gaps
 * before it. It moves by one bit of that number at a time, lowest first, and in that order no two
 * items ever meet. A halfword holds an item in its low bits, and the next bits of that number
 * above.
 */

#ifndef NTRU_SVES_COMPACT_H_
#define NTRU_SVES_COMPACT_H_

#include "base/ct.h"

/* An array is word-aligned, and has room for this many zeros behind it. */
#define COMPACT_SPARE 10

/* Stores an item of `width` bits, or 0 for a gap, and takes its first step, which goes to `below`.
 */
NTRU_INLINE void compact_place(ntru_half *slot, ntru_half *below, uint32_t item, uint32_t is_item,
			       uint32_t steps, unsigned int width)
{
	const uint32_t labelled = (item | steps >> 1 << width) & is_item;
	const uint32_t moving = labelled & ct_negative(steps << 31);

	*slot = (uint16_t)(labelled ^ moving);
	*below |= (uint16_t)moving;
}

/*
 * Takes the steps after the first, which was of `step` places, as far as the labels go and `gaps`
 * needs. Returns the next step.
 */
size_t ntru_compact_descend(ntru_half *slots, size_t len, size_t gaps, size_t step,
			    unsigned int width);

/*
 * Writes the first `count` positions among `len` halfwords, whose low 11 bits are 1 more than a
 * position, or 0 for a gap. If there are too few, what it writes is still positions.
 */
void ntru_compact_positions(ntru_half *out, size_t count, ntru_half *slots, size_t len);

#endif /* NTRU_SVES_COMPACT_H_ */
