/* SPDX-License-Identifier: Apache-2.0 */

/* Setting bits at secret positions, in the layout of binary.h. */

#ifndef NTRU_RING_BITMAP_H_
#define NTRU_RING_BITMAP_H_

#include "ring/binary.h"

#define BITMAP_PADDED(n) (((size_t)(n) + 127) / 128 * 4)

/* Sets `bits` to 1 at `count` positions, and to 0 elsewhere. Returns the end of the positions. */
const ntru_half *ntru_bitmap_scatter(ntru_word *bits, size_t n, const ntru_half *positions,
				     size_t count);

/*
 * Sets one bit, under a mask, with public addresses. Returns the exclusive or of all
 * BITMAP_PADDED(n) words, which has changed if the bit is new.
 */
uint32_t ntru_bitmap_set(ntru_word *bits, size_t n, uint32_t position, uint32_t mask);

#endif /* NTRU_RING_BITMAP_H_ */
