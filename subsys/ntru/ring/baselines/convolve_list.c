/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The index-list multiplier: one rotation of the operand for each nonzero coefficient. The standard
 * variant runs it once for a product, and the product-form variant three times. Not constant time.
 */

#include "ring/baselines/rotation.h"

#ifdef NTRU_CONVOLVE_LIST_

void ntru_ring_convolve(ntru_half *out, ntru_half *a, size_t n, const uint16_t *positions,
			size_t weight)
{
	for (size_t i = 0; i < 2 * weight; i++) {
		ntru_ring_add_rotation(out, a, n, positions[i], i >= weight);
	}
	ntru_ring_reduce(out, n);
}

void ntru_ring_multiply(struct ntru_workspace *ws, const uint8_t *a, const struct ntru_sparse *b)
{
	ring_multiply_by_lists(ws, a, b);
}

#endif
