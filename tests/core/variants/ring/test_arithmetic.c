/* SPDX-License-Identifier: Apache-2.0 */

/* Each variant's product and quotient, against the definitions. */

#include "unit.h"

#include <stdbool.h>

#include "ring/quotient.h"

#define N_MAX NTRU_DEGREE_MAX_

static struct ntru_workspace ws;
static const struct ntru_ctx ctx = {.workspace = &ws};
static struct prng prng;

#define SHAPE(set) {NTRU_DEGREE_(set), NTRU_TERMS_(set)},

/* The linked sets, and the most terms in the largest ring. */
static const struct shape {
	uint16_t n;
	uint16_t terms;
} shapes[] = {NTRU_LINKED_SETS_(SHAPE){N_MAX, NTRU_TERMS_MAX_}};

#define SHAPES (sizeof(shapes) / sizeof(shapes[0]))

/* Adds factor * x^position * a to `out`. */
static void add_term(uint16_t *out, const uint16_t *a, size_t n, size_t position, int factor)
{
	for (size_t i = 0; i < n; i++) {
		out[(i + position) % n] = (out[(i + position) % n] + factor * a[i]) & RING_MASK;
	}
}

static void add_product(uint16_t *out, const uint16_t *a, size_t n, const uint16_t *positions,
			size_t weight, int factor)
{
	for (size_t i = 0; i < 2 * weight; i++) {
		add_term(out, a, n, positions[i], i < weight ? factor : -factor);
	}
}

/* `count` different numbers below `range`, in no order. */
static void draw(uint16_t *positions, size_t count, size_t range)
{
	bool used[N_MAX] = {0};

	for (size_t i = 0; i < count; i++) {
		do {
			positions[i] = (uint16_t)prng_below(&prng, (uint32_t)range);
		} while (used[positions[i]]);
		used[positions[i]] = true;
	}
}

/* With a random operand, and with the one that is all 2047. */
static void check_convolution(size_t n, const uint16_t *positions, size_t weight)
{
	for (int largest = 0; largest < 2; largest++) {
		uint16_t a[N_MAX];
		uint16_t expected[16 * NTRU_BLOCKS_MAX_] = {0};

		prng_fill(&prng, (uint8_t *)ws.operand, sizeof(ws.operand));
		for (size_t i = 0; i < n; i++) {
			ws.operand[i] = a[i] = largest ? RING_MASK : ws.operand[i] & RING_MASK;
			expected[i] = prng_next(&prng) & RING_MASK;
		}
		memcpy(ws.product, expected, sizeof(expected));
		add_product(expected, a, n, positions, weight, 1);

		ntru_ring_convolve(ws.product, ws.operand, n, positions, weight);
		assert_memory_equal(ws.product, expected, sizeof(expected));
		assert_memory_equal(ws.operand, a, n * sizeof(a[0]));
	}
}

TEST(random_positions)
{
	uint16_t positions[NTRU_TERMS_MAX_];

	prng.state = 1;
	for (const struct shape *s = shapes; s < shapes + SHAPES; s++) {
		/* From a solid run to the whole ring. */
		for (size_t range = s->terms; range <= s->n; range += (s->n - s->terms) / 4U) {
			draw(positions, s->terms, range);
			check_convolution(s->n, positions, s->terms / 2U);
		}
	}
}

/* One pattern throughout, so that its pairs chain and its count passes 255. */
TEST(evenly_spaced_positions)
{
	uint16_t positions[NTRU_TERMS_MAX_];

	prng.state = 2;
	for (const struct shape *s = shapes; s < shapes + SHAPES; s++) {
		const size_t weight = s->terms / 2U;

		for (unsigned int form = 0; form < 8; form++) {
			const size_t step = form & 1U ? (s->n - 1U) / (s->terms - 1U) : 1;

			for (size_t i = 0; i < s->terms; i++) {
				size_t rank =
					form & 2U ? (i < weight ? 2 * i : 2 * (i - weight) + 1) : i;

				positions[i] = (uint16_t)(form & 4U ? s->n - 1U - rank * step
								    : rank * step);
			}
			check_convolution(s->n, positions, weight);
		}
	}
}

TEST(few_positions_at_the_ends)
{
	const uint16_t n = N_MAX;
	const uint16_t ends[] = {0, 1, 2, n / 2, n - 3, n - 2, n - 1};
	uint16_t positions[6];

	prng.state = 3;
	for (size_t round = 0; round < 150; round++) {
		draw(positions, 6, 7);
		for (size_t i = 0; i < 6; i++) {
			positions[i] = ends[positions[i]];
		}
		check_convolution(n, positions, 1 + round % 3);
	}
}

/* An operation whose index generation ran short still multiplies before it starts again. */
TEST(repeated_positions)
{
	uint16_t positions[NTRU_TERMS_MAX_];

	prng.state = 4;
	for (uint32_t range = 1; range < 40; range += 3) {
		for (size_t i = 0; i < NTRU_TERMS_MAX_; i++) {
			positions[i] = (uint16_t)prng_below(&prng, range);
		}
		check_convolution(N_MAX, positions, NTRU_TERMS_MAX_ / 2);
	}
}

/* Returns what ntru_ring_invert() did; if 0, (1 + 3F) * h has been found to be 3g. */
static int check_quotient(uint16_t n, const uint16_t *positions, uint16_t weight)
{
	const struct ntru_sparse F = {.positions = positions, .n = n, .weight = {weight}};
	const size_t minus = n / 3U - 1;
	uint8_t *packed = malloc(ring_packed_size(n));
	uint16_t g[N_MAX];
	uint16_t h[N_MAX + 8];
	uint16_t left[N_MAX];
	uint16_t right[N_MAX] = {0};
	int result;

	assert_non_null(packed);
	prng_fill(&prng, (uint8_t *)&ws, sizeof(ws));
	result = ntru_ring_invert(&ctx, packed, &F);
	if (result == 0) {
		draw(g, 2 * minus + 1, n);
		prng_fill(&prng, (uint8_t *)ws.operand, sizeof(ws.operand));
		memcpy(ws.product, g, (2 * minus + 1) * sizeof(g[0]));
		assert_int_equal(ntru_ring_divide(&ctx, packed, &F, minus), 0);

		ntru_ring_unpack(h, packed, n);
		memcpy(left, h, n * sizeof(h[0]));
		add_product(left, h, n, positions, weight, 3);
		for (size_t i = 0; i <= 2 * minus; i++) {
			right[g[i]] = i <= minus ? 3 : 2048 - 3;
		}
		assert_memory_equal(left, right, n * sizeof(h[0]));
	}
	free(packed);
	return result;
}

/* Modulo 2, these f are 1 + x + x^2, 1 + x^399 + x^400, x and x^400. */
TEST(quotients_of_extreme_degree)
{
	const uint16_t cases[][2] = {{1, 2}, {399, 400}, {0, 1}, {400, 0}};

	prng.state = 5;
	for (size_t i = 0; i < 4; i++) {
		assert_int_equal(check_quotient(401, cases[i], 1), 0);
	}
}

static uint32_t gcd_mod_2(uint32_t a, uint32_t b)
{
	while (b != 0) {
		uint32_t rest = a;

		while (rest != 0 && __builtin_clz(rest) <= __builtin_clz(b)) {
			rest ^= b << (__builtin_clz(b) - __builtin_clz(rest));
		}
		a = b;
		b = rest;
	}
	return a;
}

/* x^31 - 1 has small factors modulo 2, so that many f have no inverse. */
TEST(an_inverse_is_found_exactly_when_it_exists)
{
	uint16_t positions[30];
	size_t refused = 0;

	prng.state = 6;
	for (size_t round = 0; round < 1000; round++) {
		const uint16_t weight = 1 + round % 15;
		uint32_t f = 1;
		int result;

		draw(positions, 2 * (size_t)weight, 31);
		for (size_t i = 0; i < 2 * (size_t)weight; i++) {
			f ^= UINT32_C(1) << positions[i];
		}
		result = check_quotient(31, positions, weight);
		assert_int_equal(result, gcd_mod_2(UINT32_C(0x80000001), f) != 1);
		refused += (size_t)result;
	}
	assert_in_range(refused, 100, 300);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_positions),
		cmocka_unit_test(evenly_spaced_positions),
		cmocka_unit_test(few_positions_at_the_ends),
		cmocka_unit_test(repeated_positions),
		cmocka_unit_test(quotients_of_extreme_degree),
		cmocka_unit_test(an_inverse_is_found_exactly_when_it_exists),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
