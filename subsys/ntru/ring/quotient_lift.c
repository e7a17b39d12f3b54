/* SPDX-License-Identifier: Apache-2.0 */

/*
 * ntru_ring_divide() in constant time, with no dense product modulo 2048 and no array for 1 / f.
 *
 * If f * h = 3g in the low i bits of every coefficient, the next bit of h is the error in the next
 * bit, divided by f modulo 2. So each bit takes one sparse product and one in GF(2).
 */

#include "ring/quotient.h"

#if defined(CONFIG_NTRU_KEYGEN) && defined(CONFIG_NTRU_VARIANT_CONSTANT_TIME) &&                   \
	(!defined(NTRU_OWN_QUOTIENT_) || defined(CONFIG_NTRU_ACCEL_BINARY))

#include "base/ct.h"
#include "base/wipe.h"
#include "ring/bitmap.h"

/* Copies one bit of each of `count` bytes, moved by `scale` / 128 to `mask`, to every 11th of `to`.
 */
static NTRU_NOINLINE void set_column(uint8_t *to, const uint8_t *from, int count, uint32_t scale,
				     uint32_t mask)
{
	int at = RING_BITS * --count;

	do {
		NTRU_KEEP(count);
		to[at] |= (uint8_t)(from[count--] * scale >> 7 & mask);
		NTRU_KEEP(at);
		at -= RING_BITS;
	} while (at >= 0);
}

/* Sets one bit, which was 0, of each coefficient of the packed h. */
static void set_bit(uint8_t *h, const ntru_word *bits, size_t n, unsigned int bit)
{
	/* Coefficients 8 apart are 11 bytes apart, and at the same place in their bytes. */
	for (size_t first = 0; first < 8; first++) {
		const size_t at = RING_BITS * first + (RING_BITS - 1 - bit);

		set_column(h + at / 8, (const uint8_t *)bits, (int)(n - first + 7) / 8,
			   0x4000U >> (first + at % 8), 0x80U >> (at % 8));
	}
}

/* A multiplier with a method of its own leaves to this one the keys that an engine can help with.
 */
#ifdef NTRU_OWN_QUOTIENT_
#define DIVIDE ntru_ring_divide_by_bits
#else
#define DIVIDE ntru_ring_divide
#endif

int DIVIDE(const struct ntru_ctx *ctx, uint8_t *h, const struct ntru_sparse *F, size_t minus)
{
	struct ntru_workspace *ws = ctx->workspace;
	const size_t words = BINARY_WORDS(F->n);
	ntru_word *is_plus = ws->trits;
	ntru_word *is_minus = ws->trits + words;
	ntru_word *wrong = (ntru_word *)ws->product;
	struct binary_route route = binary_route(ctx);
	int error = 0;

#ifdef NTRU_SAMPLE_MASKED_
	(void)minus;
#else
	(void)ntru_bitmap_scatter(
		is_minus, F->n, ntru_bitmap_scatter(is_plus, F->n, ws->product, minus + 1), minus);
#endif
#ifdef RING_ROWS
	if (ctx->engine == NULL || ctx->engine->product == NULL) {
		ntru_ring_divide_bytes(ws, h, F);
		return 0;
	}
#endif
	ntru_wipe(h, ring_packed_size(F->n));
	ntru_wipe(wrong, sizeof(ntru_word) * words);
	for (unsigned int bit = 0; bit < RING_BITS && error == 0 && route.error == 0; bit++) {
		if (bit > 0) {
			error = ntru_ring_product(ctx, h, F);
			ring_restore(ws, h, F->n, F->weight[1] > 0);
			ntru_ring_bit_of_product(ws, F->n, bit);
		}
		/* 3 is 00000000011, and -3 is 11111111101. */
		for (size_t i = 0; i < words; i++) {
			wrong[i] ^= (bit < 2 ? is_plus[i] : 0) ^ (bit != 1 ? is_minus[i] : 0);
		}
		BINARY_BY(&route, ntru_binary_multiply, wrong, ws->carried, wrong, F->n,
			  (ntru_word *)ws->operand);
		set_bit(h, wrong, F->n, bit);
	}
	return error != 0 ? error : route.error;
}

#endif
