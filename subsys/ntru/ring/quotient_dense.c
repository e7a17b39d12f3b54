/* SPDX-License-Identifier: Apache-2.0 */

/*
 * ntru_ring_divide() for the Toeplitz multiplier, whose products cost the same for any factor.
 *
 * Newton's step takes v = 1 / f from one bit to two, three and six. Then 3g * v is h to six bits,
 * and one more step, in which v is needed to five, completes it. That makes seven products.
 */

#include "ring/quotient.h"

#if defined(CONFIG_NTRU_KEYGEN) && defined(NTRU_CONVOLVE_TOEPLITZ_)

#include "base/ct.h"
#include "ring/binary.h"
#include "ring/toeplitz.h"

_Static_assert(sizeof(ntru_word) * BINARY_PRODUCT_SCRATCH(NTRU_DEGREE_MAX_) <=
		       sizeof(struct toeplitz_work) - offsetof(struct toeplitz_work, small),
	       "the binary multiplier must leave the operand");

/* Coefficient i of f times the operand, after a product by F. */
NTRU_INLINE uint32_t times_f(const struct ntru_workspace *ws, size_t i)
{
	return ws->operand[i] + 3U * ws->product[i];
}

/* Sets `small` to g. */
static NTRU_NOINLINE void expand_g(struct ntru_workspace *ws, size_t n)
{
	const uint8_t *plus = (const uint8_t *)ws->trits;
	const uint8_t *minus = (const uint8_t *)(ws->trits + BINARY_WORDS(n));
	int8_t *small = toeplitz_work(ws)->small;

	/* GCC 12 would address it from `plus`, miss that this writes anything, and drop the call.
	 */
	NTRU_KEEP(small);
	for (size_t byte = 0; byte < (n + 7) / 8; byte++, small += 8) {
		const uint32_t one = ct_opaque(1);
		const uint32_t pluses = plus[byte];
		const uint32_t minuses = minus[byte];

		NTRU_UNROLL
		for (size_t i = 0; i < 8; i++) {
			small[i] = (int8_t)((pluses >> i & one) - (minuses >> i & one));
		}
	}
}

/* Packs the operand into `h`, and multiplies it by F. */
static int multiply_by_F(const struct ntru_ctx *ctx, uint8_t *h, const struct ntru_sparse *F)
{
	ntru_ring_pack(h, ctx->workspace->operand, F->n);
	return ntru_ring_product(ctx, h, F);
}

/* Sets one bit, which was 0, of each coefficient of the operand. */
static NTRU_NOINLINE void add_bits(struct ntru_workspace *ws, size_t n, const ntru_word *bits,
				   unsigned int bit)
{
	const uint32_t lanes = ct_opaque(UINT32_C(0x10001));
	ntru_word *pairs = (ntru_word *)ws->operand;

	for (size_t block = 0; block < ring_blocks(n); block++, pairs += 8) {
		const uint32_t some = ((const ntru_half *)bits)[block];
		const uint32_t both = (some & 0x5555U) | (some & 0xaaaaU) << 15;

		NTRU_UNROLL
		for (size_t i = 0; i < 8; i++) {
			pairs[i] |= (both >> 2 * i & lanes) << bit;
		}
	}
}

/* Adds the next bit to v, in the operand: that bit of f * v, divided by f modulo 2. */
static void find_bit(struct ntru_workspace *ws, size_t n, unsigned int bit)
{
	ntru_word *wrong = (ntru_word *)ws->product;

	ntru_ring_bit_of_product(ws, n, bit);
	ntru_binary_multiply(wrong, ws->carried, wrong, n, (ntru_word *)toeplitz_work(ws)->small);
	add_bits(ws, n, wrong, bit);
}

/* From f * v for three bits of v, leaves six bits of h in the operand, and five of v above them. */
static void estimate(struct ntru_workspace *ws, size_t n)
{
	int8_t *small = toeplitz_work(ws)->small;

	for (size_t i = 0; i < n; i++) {
		small[i] = (int8_t)((0U - (times_f(ws, i) >> 3)) & 7U);
	}
	ntru_toeplitz_multiply(ws, n, 7);
	for (size_t i = 0; i < n; i++) {
		ws->operand[i] |= (uint16_t)(ws->product[i] << 3);
	}
	expand_g(ws, n);
	ntru_toeplitz_multiply(ws, n, 63);
	for (size_t i = 0; i < n; i++) {
		ws->operand[i] =
			(uint16_t)((3U * ws->product[i] & 63U) | (ws->operand[i] & 31U) << 6);
	}
}

/* From f times that estimate, which `h` holds too, writes h. */
static void complete(struct ntru_workspace *ws, size_t n, uint8_t *h)
{
	int8_t *small = toeplitz_work(ws)->small;

	expand_g(ws, n);
	for (size_t i = 0; i < n; i++) {
		const uint32_t error = (3 * (uint32_t)small[i] - times_f(ws, i)) >> 6;

		/* In -16..15, which halves the bound on a lane. */
		small[i] = (int8_t)(((error + 16) & 31U) - 16);
		ws->operand[i] >>= 6;
	}
	ntru_toeplitz_multiply(ws, n, 31);
	ntru_ring_unpack(ws->operand, h, n);
	for (size_t i = 0; i < n; i++) {
		ws->operand[i] = (ws->operand[i] + 64U * ws->product[i]) & RING_MASK;
	}
	ntru_ring_pack(h, ws->operand, n);
}

int ntru_ring_divide(const struct ntru_ctx *ctx, uint8_t *h, const struct ntru_sparse *F,
		     size_t minus)
{
	struct ntru_workspace *ws = ctx->workspace;
	int error;

#ifdef CONFIG_NTRU_ACCEL_BINARY
	if (binary_route(ctx).engine != NULL) {
		return ntru_ring_divide_by_bits(ctx, h, F, minus);
	}
#endif
	(void)minus;
	ntru_blocks_zero(ws->operand, ring_blocks(F->n));
	add_bits(ws, F->n, ws->carried, 0);
	for (unsigned int bit = 1; (error = multiply_by_F(ctx, h, F)) == 0 && bit < 3; bit++) {
		find_bit(ws, F->n, bit);
	}
	if (error == 0) {
		estimate(ws, F->n);
		error = multiply_by_F(ctx, h, F);
	}
	if (error == 0) {
		complete(ws, F->n, h);
	}
	return error;
}

#endif
