/* SPDX-License-Identifier: Apache-2.0 */

/*
 * quotient.h by the textbook: the almost-inverse algorithm modulo 2, then Newton's iteration up to
 * 2048 (Silverman, NTRU technical report 14). Between the two steps, h holds 1 / f. Not constant
 * time.
 */

#include "ring/quotient.h"

#if defined(CONFIG_NTRU_KEYGEN) && !defined(CONFIG_NTRU_VARIANT_CONSTANT_TIME)

#include <string.h>

#include "base/words.h"
#include "ring/baselines/rotation.h"

_Static_assert(sizeof(uint16_t) * 32 * NTRU_BLOCKS_MAX_ <=
		       sizeof(((struct ntru_workspace *)0)->operand),
	       "the operand holds two elements, or four polynomials of n + 1 bytes");

/* A polynomial over GF(2), a byte to a coefficient. Those from `len` up are 0. */
struct binary {
	uint8_t *at;
	size_t len;
};

static void add(struct binary *to, const struct binary *from)
{
	uint8_t *out = to->at;
	const uint8_t *in = from->at;
	const size_t len = from->len;

	for (size_t i = 0; i < len; i++) {
		out[i] ^= in[i];
	}
	if (to->len < len) {
		to->len = len;
	}
	while (to->len > 0 && out[to->len - 1] == 0) {
		to->len--;
	}
}

static void swap(struct binary *a, struct binary *b)
{
	const struct binary was = *a;

	*a = *b;
	*b = was;
}

/*
 * Replaces `a`, of which only the low bits count, by its inverse modulo 2. Returns false if it has
 * none. `scratch` is 4 * (n + 1) zero bytes.
 *
 * Throughout, a * b = x^k * f and a * c = x^k * g. Neither deg b + deg g nor deg c + deg f passes
 * n.
 */
static NTRU_NOINLINE bool almost_inverse(ntru_half *a, size_t n, uint8_t *scratch)
{
	struct binary b = {scratch, 1};
	struct binary c = {b.at + n + 1, 0};
	struct binary f = {c.at + n + 1, 0};
	struct binary g = {f.at + n + 1, n + 1};
	size_t k = 0;

	b.at[0] = g.at[0] = g.at[n] = 1;
	for (size_t i = 0; i < n; i++) {
		f.at[i] = a[i] & 1U;
		f.len = f.at[i] != 0 ? i + 1 : f.len;
	}
	for (;;) {
		size_t zeros = 0;

		if (f.len == 0) {
			return false;
		}
		while (f.at[zeros] == 0) {
			zeros++;
		}
		f.at += zeros;
		f.len -= zeros;
		if (c.len > 0) {
			memmove(c.at + zeros, c.at, c.len);
			memset(c.at, 0, zeros);
			c.len += zeros;
		}
		k += zeros;
		if (f.len == 1) {
			break;
		}
		if (f.len < g.len) {
			swap(&f, &g);
			swap(&b, &c);
		}
		add(&f, &g);
		add(&b, &c);
	}

	/* 1 / a = b / x^k, where k < 2n and x^n = 1. */
	b.at[0] ^= b.at[n];
	for (size_t i = 0; i < n; i++, k++) {
		while (k >= n) {
			k -= n;
		}
		a[i] = b.at[k];
	}
	return true;
}

/* out = a * b, by the schoolbook. */
static NTRU_NOINLINE void multiply(ntru_half *out, const ntru_half *a, const ntru_half *b, size_t n)
{
	for (size_t k = 0; k < n; k++) {
		unsigned int sum = 0;

		for (size_t i = 0; i <= k; i++) {
			sum += (unsigned int)a[i] * b[k - i];
		}
		for (size_t i = k + 1; i < n; i++) {
			sum += (unsigned int)a[i] * b[n + k - i];
		}
		out[k] = sum & RING_MASK;
	}
}

/* Sets `product` to f * h, unreduced, and leaves h in `operand`. */
static int times_f(const struct ntru_ctx *ctx, const uint8_t *h, const struct ntru_sparse *F)
{
	struct ntru_workspace *ws = ctx->workspace;
	int error = ntru_ring_product(ctx, h, F);

	for (size_t i = 0; i < F->n; i++) {
		ws->product[i] = (uint16_t)(ws->operand[i] + 3U * ws->product[i]);
	}
	return error;
}

/* A zero element, behind the one in `operand`. */
static ntru_half *second_element(struct ntru_workspace *ws, size_t n)
{
	ntru_half *element = ws->operand + 16 * ring_blocks(n);

	ntru_blocks_zero(element, ring_blocks(n));
	return element;
}

int ntru_ring_invert(const struct ntru_ctx *ctx, uint8_t *h, const struct ntru_sparse *F)
{
	struct ntru_workspace *ws = ctx->workspace;
	const size_t n = F->n;
	int error;

	memset(h, 0, ring_packed_size(n));
	h[1] = 0x20; /* the packed polynomial 1 */
	error = times_f(ctx, h, F);
	if (error != 0) {
		return error;
	}
	ntru_blocks_zero(ws->operand, 2 * ring_blocks(n));
	if (!almost_inverse(ws->product, n, (uint8_t *)ws->operand)) {
		return 1;
	}
	ntru_ring_pack(h, ws->product, n);

	/* If h is 1 / f in its low bits, h * (2 - f * h) is in twice as many. */
	for (unsigned int bits = 1; bits < RING_BITS; bits *= 2) {
		ntru_half *next;

		error = times_f(ctx, h, F);
		if (error != 0) {
			return error;
		}
		for (size_t i = 0; i < n; i++) {
			ws->product[i] = (uint16_t)((i == 0 ? 2U : 0U) - ws->product[i]);
		}
		next = second_element(ws, n);
		multiply(next, ws->operand, ws->product, n);
		ntru_ring_pack(h, next, n);
	}
	return 0;
}

int ntru_ring_divide(const struct ntru_ctx *ctx, uint8_t *h, const struct ntru_sparse *F,
		     size_t minus)
{
	struct ntru_workspace *ws = ctx->workspace;
	const size_t n = F->n;
	ntru_half *quotient = second_element(ws, n);

	ntru_ring_unpack(ws->operand, h, n);
	for (size_t i = 0; i <= 2 * minus; i++) {
		ntru_ring_add_rotation(quotient, ws->operand, n, ws->product[i], i > minus);
	}
	for (size_t i = 0; i < n; i++) {
		quotient[i] = 3U * quotient[i] & RING_MASK;
	}
	ntru_ring_pack(h, quotient, n);
	return 0;
}

#endif
