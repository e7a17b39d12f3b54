/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Textbook NTRU with p = 2, modulo x^N - 1 and the prime Q. For measurement only: the sets are
 * obsolete, there is no padding, and the time depends on the secrets.
 *
 * f = 1 + 2F and h = 2g / f. F and r have D ones, and g has N / 2. The ciphertext is e = rh + m, so
 * fe = 2rg + m + 2Fm, whose coefficients are at most 4D + 1. That is below Q: no decryption fails.
 */

#include <stdbool.h>
#include <string.h>

#include "../peers/peer.h"

#ifndef N
#define N 251
#define Q 197
#define D 48
#endif

_Static_assert(4 * D + 1 < Q && Q > 128 && Q < 600, "reduce() and BITS need such a Q");

#define BITS         (Q < 256 ? 8 : Q < 512 ? 9 : 10)
#define PACKED_SIZE  ((N * BITS + 7) / 8)
#define MESSAGE_SIZE (N / 8)

struct keys {
	uint8_t h[PACKED_SIZE];
	uint16_t ones[D]; /* of F */
};

/* Barrett's method, for x up to Q * (Q + 1): this core has no division. */
static uint32_t reduce(uint32_t x)
{
	x -= (x * ((1U << 22) / Q) >> 22) * Q;
	return x >= Q ? x - Q : x;
}

static void pack(uint8_t *out, const uint16_t *a)
{
	uint32_t held = 0;
	int bits = 0;

	for (int i = 0; i < N; i++) {
		held |= (uint32_t)a[i] << bits;
		for (bits += BITS; bits >= 8; bits -= 8) {
			*out++ = (uint8_t)held;
			held >>= 8;
		}
	}
	if (bits > 0) {
		*out = (uint8_t)held;
	}
}

static void unpack(uint16_t *a, const uint8_t *in)
{
	uint32_t held = 0;
	int bits = 0;

	for (int i = 0; i < N; i++) {
		for (; bits < BITS; bits += 8) {
			held |= (uint32_t)*in++ << bits;
		}
		a[i] = held & ((1U << BITS) - 1);
		held >>= BITS;
		bits -= BITS;
	}
}

/* The places of the ones of a random binary polynomial. */
static void draw(uint16_t *ones, int count)
{
	bool taken[N] = {false};

	while (count > 0) {
		uint16_t place;

		peer_random(NULL, (uint8_t *)&place, sizeof(place));
		place &= N < 256 ? 255 : N < 512 ? 511 : 1023;
		if (place < N && !taken[place]) {
			taken[place] = true;
			ones[--count] = place;
		}
	}
}

/* The product of `a` and a binary polynomial, not reduced. */
static void convolve(uint32_t *sum, const uint16_t *a, const uint16_t *ones, int count)
{
	memset(sum, 0, N * sizeof(*sum));
	for (int k = 0; k < count; k++) {
		const uint16_t *from = a;

		for (uint32_t *to = sum + ones[k]; to < sum + N; to++) {
			*to += *from++;
		}
		for (uint32_t *to = sum; from < a + N; to++) {
			*to += *from++;
		}
	}
}

static uint32_t reciprocal(uint32_t x)
{
	uint32_t power = 1;

	for (uint32_t exponent = Q - 2; exponent > 0; exponent >>= 1) {
		power = (exponent & 1) != 0 ? reduce(power * x) : power;
		x = reduce(x * x);
	}
	return power;
}

struct polynomial {
	int degree; /* -1 for zero */
	uint16_t at[N + 1];
};

/* a += factor * x^shift * b */
static void add_multiple(struct polynomial *a, const struct polynomial *b, uint32_t factor,
			 int shift)
{
	for (int i = 0; i <= b->degree; i++) {
		a->at[i + shift] = (uint16_t)reduce(a->at[i + shift] + factor * b->at[i]);
	}
	if (b->degree + shift > a->degree) {
		a->degree = b->degree + shift;
	}
	while (a->degree >= 0 && a->at[a->degree] == 0) {
		a->degree--;
	}
}

/* 1 / f by Euclid's algorithm, which keeps t[k] * f = r[k] in the ring. False if there is none. */
static bool invert(uint16_t *inverse, const uint16_t *ones)
{
	struct polynomial r[2] = {{N, {[0] = Q - 1, [N] = 1}}, {0, {1}}};
	struct polynomial t[2] = {{-1, {0}}, {0, {1}}};
	int low = 1;

	for (int k = 0; k < D; k++) {
		r[1].at[ones[k]] += 2;
		r[1].degree = ones[k] > r[1].degree ? ones[k] : r[1].degree;
	}
	for (; r[low].degree > 0; low ^= 1) {
		struct polynomial *high = &r[low ^ 1];
		uint32_t scale = Q - reciprocal(r[low].at[r[low].degree]);

		while (high->degree >= r[low].degree) {
			uint32_t factor = reduce(scale * high->at[high->degree]);
			int shift = high->degree - r[low].degree;

			add_multiple(high, &r[low], factor, shift);
			add_multiple(&t[low ^ 1], &t[low], factor, shift);
		}
	}

	uint32_t scale = reciprocal(r[low].at[0]);

	for (int i = 0; i < N; i++) {
		inverse[i] = (uint16_t)reduce(scale * t[low].at[i]);
	}
	return r[low].degree == 0;
}

size_t peer_public_size(void)
{
	return PACKED_SIZE;
}

size_t peer_ciphertext_size(void)
{
	return PACKED_SIZE;
}

int peer_keygen(void *keys)
{
	struct keys *pair = keys;
	uint16_t a[N];
	uint16_t g[N / 2];
	uint32_t sum[N];

	do {
		draw(pair->ones, D);
	} while (!invert(a, pair->ones));
	draw(g, N / 2);
	convolve(sum, a, g, N / 2);
	for (int i = 0; i < N; i++) {
		a[i] = (uint16_t)reduce(2 * reduce(sum[i]));
	}
	pack(pair->h, a);
	return 0;
}

int peer_load(void *keys, int with_private)
{
	(void)keys;
	(void)with_private;
	return 0;
}

int peer_encrypt(void *keys, uint8_t *ciphertext, uint8_t *secret)
{
	uint16_t a[N];
	uint16_t r[D];
	uint32_t sum[N];

	peer_random(NULL, secret, MESSAGE_SIZE);
	draw(r, D);
	unpack(a, ((struct keys *)keys)->h);
	convolve(sum, a, r, D);
	for (int i = 0; i < N; i++) {
		uint32_t bit = i < 8 * MESSAGE_SIZE ? secret[i / 8] >> i % 8 & 1 : 0;

		a[i] = (uint16_t)reduce(sum[i] + bit);
	}
	pack(ciphertext, a);
	return 0;
}

int peer_decrypt(void *keys, uint8_t *ciphertext, uint8_t *secret)
{
	uint16_t e[N];
	uint32_t sum[N];

	unpack(e, ciphertext);
	convolve(sum, e, ((struct keys *)keys)->ones, D);
	memset(secret, 0, MESSAGE_SIZE);
	for (int i = 0; i < 8 * MESSAGE_SIZE; i++) {
		secret[i / 8] |= (uint8_t)((reduce(e[i] + 2 * sum[i]) & 1) << i % 8);
	}
	return 0;
}
