/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The public key h = 3g / f, where f = 1 + 3F. The two steps share the workspace's `carried`, and
 * may use the packed element `h` as working memory. They fail if the engine does.
 */

#ifndef NTRU_RING_QUOTIENT_H_
#define NTRU_RING_QUOTIENT_H_

#include "ring/ring.h"

/* Inverts f modulo 2. Returns 1 if it has no inverse. */
int ntru_ring_invert(const struct ntru_ctx *ctx, uint8_t *h, const struct ntru_sparse *F);

/*
 * Writes h. The workspace's `product` lists the positions where g is +1, `minus` + 1 of them, and
 * then the `minus` where it is -1. The masked sampler makes no such list, and leaves a binary
 * polynomial for each sign in `trits` instead.
 */
int ntru_ring_divide(const struct ntru_ctx *ctx, uint8_t *h, const struct ntru_sparse *F,
		     size_t minus);

/* quotient_lift.c: the same, by products that an engine can take every one of. */
int ntru_ring_divide_by_bits(const struct ntru_ctx *ctx, uint8_t *h, const struct ntru_sparse *F,
			     size_t minus);

/* quotient_bytes.c: writes h with no engine, from a binary polynomial for each sign of g in
 * `trits`. */
void ntru_ring_divide_bytes(struct ntru_workspace *ws, uint8_t *h, const struct ntru_sparse *F);

/*
 * For the ways to divide: after a product by F, leaves one bit of each coefficient of f times the
 * operand at the start of `product`, as a binary polynomial.
 */
void ntru_ring_bit_of_product(struct ntru_workspace *ws, size_t n, unsigned int bit);

#endif /* NTRU_RING_QUOTIENT_H_ */
