/* SPDX-License-Identifier: Apache-2.0 */

/* The part of quotient.h that is modulo 2, in constant time. `carried` holds 1 / f as bits. */

#include "ring/quotient.h"

#if defined(CONFIG_NTRU_KEYGEN) && defined(CONFIG_NTRU_VARIANT_CONSTANT_TIME)

#include "base/ct.h"
#include "ring/bitmap.h"

_Static_assert(sizeof(ntru_word) * BINARY_SCRATCH(NTRU_DEGREE_MAX_) <=
		       sizeof(((struct ntru_workspace *)0)->operand),
	       "the operand is the scratch of the binary multiplier");

void ntru_ring_bit_of_product(struct ntru_workspace *ws, size_t n, unsigned int bit)
{
	const uint32_t lanes = ct_opaque(UINT32_C(0x10001));
	const ntru_word *x = (const ntru_word *)ws->operand;
	const ntru_word *y = (const ntru_word *)ws->product;
	ntru_half *out = ws->product;

	for (size_t left = ring_blocks(n); left > 0; left--, x += 8, y += 8) {
		uint32_t bits = 0;

		NTRU_UNROLL
		for (size_t i = 8; i > 0; i--) {
			uint32_t pair = (x[i - 1] + 3 * y[i - 1]) >> bit & lanes;

			bits = ct_opaque(bits << 2 | pair);
		}
		*out++ = (uint16_t)(bits | bits >> 15);
	}
	((ntru_word *)ws->product)[n / 32] &= UINT32_MAX >> (32 - n % 32);
}

int ntru_ring_invert(const struct ntru_ctx *ctx, uint8_t *h, const struct ntru_sparse *F)
{
	struct ntru_workspace *ws = ctx->workspace;
	ntru_word *scratch = (ntru_word *)ws->operand;
	ntru_word *f = (ntru_word *)ws->product;
	ntru_word *part = f + BINARY_WORDS(F->n);
	struct binary_route route = binary_route(ctx);
	const ntru_half *next =
		ntru_bitmap_scatter(f, F->n, F->positions, 2 * (size_t)F->weight[0]);

	(void)h;
	if (F->weight[1] > 0) {
		next = ntru_bitmap_scatter(part, F->n, next, 2 * (size_t)F->weight[1]);
		BINARY_BY(&route, ntru_binary_multiply, f, f, part, F->n, scratch);
		(void)ntru_bitmap_scatter(part, F->n, next, 2 * (size_t)F->weight[2]);
		for (size_t i = 0; i < BINARY_WORDS(F->n); i++) {
			f[i] ^= part[i];
		}
	}
	f[0] ^= 1;

	const uint32_t wrong = BINARY_BY(&route, ntru_binary_invert, ws->carried, f, F->n, scratch);

	if (route.error != 0) {
		return route.error;
	}
	return ct_reveal(ct_nonzero(wrong)) ? 1 : 0;
}

#endif
