/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The ring GF(2)[x] / (x^n - 1), for prime n, in constant time. Coefficient i is bit i % 32 of word
 * i / 32, and the spare bits of the last word are 0.
 */

#ifndef NTRU_RING_BINARY_H_
#define NTRU_RING_BINARY_H_

#include <stddef.h>

#include <ntru/engine.h>
#include <ntru/sets.h>

#include "ring/rows.h"

#define BINARY_WORDS(n) (((size_t)(n) + 31) / 32)

NTRU_INLINE uint32_t binary_at(const ntru_word *a, size_t i)
{
	return a[i / 32] >> i % 32 & 1U;
}

/* Whether a product of two words, to 64 bits, is known to take a fixed time. */
#if defined(__ARM_FEATURE_SIMD32) || defined(__x86_64__) || defined(__aarch64__)
#define BINARY_LONG_MULTIPLY
#endif

/* The multiplier, one of binary_*.c, and the words of scratch that it needs. */
#ifdef RING_ROWS
#define BINARY_ROW(n)             (2 * BINARY_WORDS(n))
#define BINARY_PRODUCT_SCRATCH(n) (16 * BINARY_ROW(NTRU_DEGREE_MAX_) + BINARY_WORDS(n) + 8)
#elif defined(CONFIG_NTRU_SECRET_ADDRESSES)
#define BINARY_COMB
/* A row of its table: an element times a cubic, and three words of zeros. */
#define BINARY_ROW(n)             (BINARY_WORDS((n) + 3) + 3)
#define BINARY_PRODUCT_SCRATCH(n) (20 * BINARY_ROW(n))
#else
#define BINARY_KARATSUBA
#define BINARY_PRODUCT_SCRATCH(n) (4 * BINARY_WORDS(n) + 8)
#endif

/* The words of `scratch` that the functions below need. */
#define BINARY_SCRATCH(n) (BINARY_PRODUCT_SCRATCH(n) + BINARY_WORDS(n) + 3)

/* Returns a * b, not yet reduced: twice the words of an element, somewhere in the scratch. */
const ntru_word *ntru_binary_product(const ntru_word *a, const ntru_word *b, size_t n,
				     ntru_word *scratch);

/* out = a * b. `out` may be `a` or `b`. It may read three words behind `b`. */
void ntru_binary_multiply(ntru_word *out, const ntru_word *a, const ntru_word *b, size_t n,
			  ntru_word *scratch);

/* With RING_ROWS: a byte for each coefficient, in whole blocks of 16. */
void ntru_binary_to_bytes(ntru_word *out, const ntru_word *a, size_t n);

/* out = 1 / a, elsewhere. Returns 0 if that exists, and otherwise a secret nonzero value. */
uint32_t ntru_binary_invert(ntru_word *out, const ntru_word *a, size_t n, ntru_word *scratch);

/*
 * Where the products go. A build without the accelerator's binary unit always has a NULL engine,
 * so the compiler leaves nothing of this in it.
 */
struct binary_route {
	const struct ntru_engine *engine; /* NULL for software. */
	int error;                        /* The engine's first. After it, results mean nothing. */
};

NTRU_INLINE struct binary_route binary_route(const struct ntru_ctx *ctx)
{
#ifdef CONFIG_NTRU_ACCEL_BINARY
	if (ctx->engine != NULL && ctx->engine->binary_product != NULL) {
		return (struct binary_route){ctx->engine, 0};
	}
#endif
	(void)ctx;
	return (struct binary_route){NULL, 0};
}

/* As the two above, for a route that has an engine. */
void ntru_binary_multiply_by(struct binary_route *route, ntru_word *out, const ntru_word *a,
			     const ntru_word *b, size_t n, ntru_word *scratch);
uint32_t ntru_binary_invert_by(struct binary_route *route, ntru_word *out, const ntru_word *a,
			       size_t n, ntru_word *scratch);

/* The same for any route. */
#ifdef CONFIG_NTRU_ACCEL_BINARY
#define BINARY_BY(route, function, ...)                                                            \
	((route)->engine != NULL ? function##_by(route, __VA_ARGS__) : function(__VA_ARGS__))
#else
#define BINARY_BY(route, function, ...) ((void)(route), function(__VA_ARGS__))
#endif

#endif /* NTRU_RING_BINARY_H_ */
