/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The ring Z[x] / (2048, x^n - 1), for odd n.
 *
 * An element is either packed, as on the wire, or a word-aligned array of 16-bit coefficients. An
 * array has room for whole blocks of 16, and code may read and write the spare ones at its end.
 * Unless a function says otherwise, every coefficient is in 0..2047 on entry and on exit, the spare
 * ones too, so that two can be added in one word.
 */

#ifndef NTRU_RING_RING_H_
#define NTRU_RING_RING_H_

#include <ntru/engine.h>

#include "base/words.h"

#define RING_BITS      11
#define RING_MASK      0x7ffU
#define RING_PAIR_MASK UINT32_C(0x07ff07ff)

/*
 * Keeps the loads before it together, which lets a Cortex-M3 or M4 overlap them. Where they are
 * volatile too, that is to keep them from becoming an LDRD, which overlaps nothing.
 */
#define NTRU_LOADED() __asm__ volatile("" : : : "memory")

NTRU_INLINE size_t ring_blocks(size_t n)
{
	return (n + 15) / 16;
}

NTRU_INLINE size_t ring_packed_size(size_t n)
{
	return (RING_BITS * n + 7) / 8;
}

/* The bits of a packed element's last byte that belong to no coefficient. */
NTRU_INLINE uint32_t ring_fill_bits(const uint8_t *packed, size_t n)
{
	return packed[ring_packed_size(n) - 1] & (0xffU >> (RING_BITS * n % 8));
}

/* Writes exactly ring_packed_size(n) bytes, with zero fill bits. */
void ntru_ring_pack(uint8_t *out, const ntru_half *in, size_t n);

/* Writes n coefficients, and up to 7 spare ones. */
void ntru_ring_unpack(ntru_half *out, const uint8_t *in, size_t n);

/* Sets the workspace's `product` to a * b. Fails only if the engine does. */
int ntru_ring_product(const struct ntru_ctx *ctx, const uint8_t *a, const struct ntru_sparse *b);

/* After that, makes sure that `a` is in the first whole blocks of `operand`. Most multipliers leave
 * it. */
NTRU_INLINE void ring_restore(struct ntru_workspace *ws, const uint8_t *a, size_t n,
			      int product_form)
{
#if defined(NTRU_CONVOLVE_SPARSE_) && !defined(CONFIG_NTRU_PROFILE_SMALL) && !defined(__AVR__)
	if (product_form) {
		ntru_ring_unpack(ws->operand, a, n);
	}
#else
	(void)ws, (void)a, (void)n, (void)product_form;
#endif
}

/*
 * The multiplier behind ntru_ring_product(), which has unpacked `a` into `operand`. Each
 * convolve_*.c is one, and <ntru/workspace.h> chooses.
 */
void ntru_ring_multiply(struct ntru_workspace *ws, const uint8_t *a, const struct ntru_sparse *b);

/*
 * What a multiplier has if it takes one list of positions at a time. It adds a * b to `out`,
 * where b is +1 at the first `weight` of `positions` and -1 at as many after them. `a` is the
 * workspace's `operand`: its first n coefficients stay, and the rest is the multiplier's to use.
 */
void ntru_ring_convolve(ntru_half *out, ntru_half *a, size_t n, const uint16_t *positions,
			size_t weight);

/* ntru_ring_multiply() by ntru_ring_convolve(). In product form that is (a * b1) * b2 + a * b3. */
NTRU_INLINE void ring_multiply_by_lists(struct ntru_workspace *ws, const uint8_t *a,
					const struct ntru_sparse *b)
{
	const uint16_t *positions = b->positions;

	for (size_t part = 0; part < 3 && b->weight[part] > 0; part++) {
		if (part == 1) {
			ntru_blocks_copy(ws->operand, ws->product, ring_blocks(b->n));
		}
		if (part == 2) {
			ntru_ring_unpack(ws->operand, a, b->n);
		} else {
			ntru_blocks_zero(ws->product, ring_blocks(b->n));
		}
		ntru_ring_convolve(ws->product, ws->operand, b->n, positions, b->weight[part]);
		positions += 2 * (size_t)b->weight[part];
	}
}

/*
 * Repeats the n coefficients of `a`, so that a[i] is a[i mod n] for all i < 2n + extra. `extra` is
 * from one block up to ring_blocks(n) of them.
 */
void ntru_ring_repeat(ntru_half *a, size_t n, size_t extra);

#endif /* NTRU_RING_RING_H_ */
