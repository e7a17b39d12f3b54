/* SPDX-License-Identifier: Apache-2.0 */

/* A packed element times a sparse one, by the engine or by the multiplier that Kconfig chose. */

#include "ring/ring.h"

#include <errno.h>

static NTRU_NOINLINE int engine_product(const struct ntru_ctx *ctx, const struct ntru_sparse *b)
{
	struct ntru_workspace *ws = ctx->workspace;
	const struct ntru_engine *engine = ctx->engine;
	int error;

	if (engine == NULL || engine->product == NULL) {
		return -ENOSYS;
	}
	error = engine->product(engine->user, ws->product, ws->operand, b);

	/* The engine may leave high bits, and the spare coefficients hold anything. */
	size_t end = b->n;

	do {
		ws->product[end] = ws->operand[end] = 0;
	} while (++end % 16 != 0);

	ntru_word *pair = (ntru_word *)&ws->product[end];

	do {
		*--pair &= RING_PAIR_MASK;
	} while (pair != (ntru_word *)ws->product);
	return error;
}

int ntru_ring_product(const struct ntru_ctx *ctx, const uint8_t *a, const struct ntru_sparse *b)
{
	int error;

	ntru_ring_unpack(ctx->workspace->operand, a, b->n);
	error = engine_product(ctx, b);
	if (error != -ENOSYS) {
		return error;
	}
	ntru_ring_multiply(ctx->workspace, a, b);
	return 0;
}
