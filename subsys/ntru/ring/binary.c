/* SPDX-License-Identifier: Apache-2.0 */

#include "ring/binary.h"

#if defined(CONFIG_NTRU_KEYGEN) && defined(CONFIG_NTRU_VARIANT_CONSTANT_TIME)

#include <errno.h>

#include "base/ct.h"

/* Reduces a product of two elements modulo x^n - 1. */
static NTRU_NOINLINE void fold(ntru_word *out, const ntru_word *product, size_t n)
{
	const unsigned int used = n % 32;
	const ntru_word *high = product + n / 32;

	for (size_t i = 0; i < BINARY_WORDS(n); i++) {
		out[i] = product[i] ^ high[i] >> used ^ high[i + 1] << (32 - used);
	}
	out[n / 32] &= UINT32_MAX >> (32 - used);
}

#ifndef RING_ROWS
void ntru_binary_multiply(ntru_word *out, const ntru_word *a, const ntru_word *b, size_t n,
			  ntru_word *scratch)
{
	fold(out, ntru_binary_product(a, b, n, scratch), n);
}
#endif

/* out = a^2, which puts a zero after every coefficient. */
static void square(ntru_word *out, const ntru_word *a, size_t n, ntru_word *scratch)
{
	for (size_t i = 0; i < 2 * BINARY_WORDS(n); i++) {
		uint32_t bits = ((const ntru_half *)a)[i];

		bits = (bits | bits << 8) & UINT32_C(0x00ff00ff);
		bits = (bits | bits << 4) & UINT32_C(0x0f0f0f0f);
		bits = (bits | bits << 2) & UINT32_C(0x33333333);
		scratch[i] = (bits | bits << 1) & UINT32_C(0x55555555);
	}
	fold(out, scratch, n);
}

#ifdef RING_ROWS

NTRU_NOINLINE void ntru_binary_to_bytes(ntru_word *out, const ntru_word *a, size_t n)
{
	const uint32_t spread = ct_opaque(UINT32_C(0x00204081));
	const ntru_half *from = (const ntru_half *)a;
	const ntru_word *end = out + (n + 15) / 16 * 4;

	do {
		const uint32_t some = *from++;

		NTRU_UNROLL
		for (size_t i = 0; i < 4; i++) {
			out[i] = (some >> 4 * i & 15U) * spread & UINT32_C(0x01010101);
		}
		out += 4;
	} while (out != end);
}

/* Sets coefficient i of `out` to number i * stride of `a`. It goes down from the last. */
static NTRU_NOINLINE void gather(ntru_word *out, const ntru_word *a, size_t n, size_t stride,
				 ntru_word *scratch)
{
	const uint8_t *bytes = (const uint8_t *)scratch;
	uint8_t *to = (uint8_t *)out + (n + 7) / 8;
	int32_t from = 0;

	ntru_binary_to_bytes(scratch, a, n);
	for (size_t i = n; i % 8 != 0; i++) {
		from += (int32_t)stride;
		from -= from >= (int32_t)n ? (int32_t)n : 0;
	}
	do {
		uint32_t byte = 0;

		NTRU_UNROLL
		for (size_t i = 0; i < 8; i++) {
			from -= (int32_t)stride;
			if (from < 0) {
				from += (int32_t)n;
			}
			byte = 2 * byte + bytes[from];
		}
		*--to = (uint8_t)byte;
	} while (to != (uint8_t *)out);
}

#else

/* Sets coefficient i of `out` to number i * stride of `a`. */
NTRU_INLINE void gather(ntru_word *out, const ntru_word *a, size_t n, size_t stride,
			ntru_word *scratch)
{
	size_t from = 0;

	(void)scratch;
	for (ntru_word *to = out; to != out + BINARY_WORDS(n); to++) {
		uint32_t word = 0;

		for (size_t left = 8; left > 0; left--) {
			NTRU_UNROLL
			for (size_t i = 0; i < 4; i++) {
				word = word >> 1 | a[from / 32] >> (from % 32) << 31;
				from += stride;
				if (from >= n) {
					from -= n;
				}
			}
		}
		*to = word;
	}
}

#endif

/* Up to this k, squaring k times is the faster way. */
#define FEW_SQUARES 4

/* out = a^(2^k), which moves coefficient i to i * 2^k mod n: a public permutation. */
static NTRU_NOINLINE void frobenius(ntru_word *out, const ntru_word *a, size_t n, size_t k,
				    ntru_word *scratch)
{
	size_t stride = 1;

	if (k <= FEW_SQUARES) {
		for (; k > 0; k--, a = out) {
			square(out, a, n, scratch);
		}
		return;
	}
	for (; k > 0; k--) {
		stride = (stride + n * (stride % 2)) / 2;
	}
	gather(out, a, n, stride, scratch);
	out[n / 32] &= UINT32_MAX >> (32 - n % 32);
}

/* The least k for which 2^k is 1 modulo n. */
static size_t order_of_two(size_t n)
{
	size_t order = 1;

	for (size_t power = 2; power != 1; order++) {
		power *= 2;
		if (power >= n) {
			power -= n;
		}
	}
	return order;
}

/*
 * The degree of every factor of x^n - 1 divides the order of 2, so 1 / a is a^(2^order - 2). Itoh
 * and Tsujii's chain reaches a^(2^k - 1), for k = order - 1, by doubling k and adding 1 to it.
 */
NTRU_INLINE uint32_t invert(struct binary_route *route, ntru_word *out, const ntru_word *a,
			    size_t n, ntru_word *scratch)
{
	const size_t k = order_of_two(n) - 1;
	ntru_word *moved = scratch + BINARY_PRODUCT_SCRATCH(n);
	const ntru_word *power = a;
	uint32_t wrong = 0;
	size_t bit = 0;

	while (k >> bit > 1) {
		bit++;
	}
	for (; bit > 0; bit--, power = out) {
		frobenius(moved, power, n, k >> bit, scratch);
		BINARY_BY(route, ntru_binary_multiply, out, power, moved, n, scratch);
		if ((k >> (bit - 1)) % 2 != 0) {
			square(moved, out, n, scratch);
			BINARY_BY(route, ntru_binary_multiply, out, a, moved, n, scratch);
		}
	}
	square(out, power, n, scratch);

	BINARY_BY(route, ntru_binary_multiply, moved, a, out, n, scratch);
	moved[0] ^= 1;
	for (size_t i = 0; i < BINARY_WORDS(n); i++) {
		wrong |= moved[i];
	}
	return wrong;
}

uint32_t ntru_binary_invert(ntru_word *out, const ntru_word *a, size_t n, ntru_word *scratch)
{
	struct binary_route software = {NULL, 0};

	return invert(&software, out, a, n, scratch);
}

#ifdef CONFIG_NTRU_ACCEL_BINARY

void ntru_binary_multiply_by(struct binary_route *route, ntru_word *out, const ntru_word *a,
			     const ntru_word *b, size_t n, ntru_word *scratch)
{
	const struct ntru_engine *engine = route->engine;

	if (route->error == 0) {
		route->error = engine->binary_product(engine->user, scratch, a, b, BINARY_WORDS(n));
	}
	if (route->error == -ENOSYS) {
		route->error = 0;
		ntru_binary_multiply(out, a, b, n, scratch);
	} else {
		fold(out, scratch, n);
	}
}

uint32_t ntru_binary_invert_by(struct binary_route *route, ntru_word *out, const ntru_word *a,
			       size_t n, ntru_word *scratch)
{
	return invert(route, out, a, n, scratch);
}

#endif

#endif
