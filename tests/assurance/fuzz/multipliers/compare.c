/* SPDX-License-Identifier: Apache-2.0 */

/* Every multiplier that runs on a host against the definition, on operands of the input's. */

#include "../keys.h"
#include "multiplier.h"
#include "sntrup/poly.h"
#include "sves/sves.h"

#define MOST NTRU_DEGREE_MAX_

static const struct multiplier *multipliers[16];
static size_t multiplier_count;

void add_multiplier(const struct multiplier *multiplier)
{
	assert_true(multiplier_count < COUNT_OF(multipliers));
	multipliers[multiplier_count++] = multiplier;
}

/* Distinct positions, each a step on from the last. An input that has run out gives neighbours. */
static void take_positions(struct input *in, uint16_t *positions, size_t count, size_t n)
{
	bool used[MOST] = {false};
	size_t at = 0;

	for (size_t i = 0; i < count; i++) {
		for (at = (at + take16(in)) % n; used[at]; at = (at + 1) % n) {
		}
		used[at] = true;
		positions[i] = (uint16_t)at;
	}
}

/* The input's bytes over and over, so that a short one reaches the extreme values. */
static void take_repeated(struct input *in, void *out, size_t len)
{
	const struct input pattern = take_bytes(in, take16(in));

	for (size_t i = 0; i < len; i++) {
		((uint8_t *)out)[i] = pattern.len > 0 ? pattern.bytes[i % pattern.len] : 0xff;
	}
}

__attribute__((no_sanitize("coverage"))) static void
add_product(uint16_t *sum, const uint16_t *a, size_t n, const uint16_t *positions, size_t weight)
{
	for (size_t term = 0; term < 2 * weight; term++) {
		for (size_t i = 0, to = positions[term]; i < n; i++, to = to + 1 < n ? to + 1 : 0) {
			sum[to] = (sum[to] + (term < weight ? a[i] : -a[i])) & RING_MASK;
		}
	}
}

static uint16_t coefficient(const uint8_t *packed, size_t i)
{
	uint16_t value = 0;

	for (size_t bit = RING_BITS * i; bit < RING_BITS * (i + 1); bit++) {
		value = 2 * value + (packed[bit / 8] >> (7 - bit % 8) & 1);
	}
	return value;
}

/* One build divides a g of the input's by f = 1 + 3F, and another multiplies that back. */
static void quotient(struct input *in, const struct ntru_set *set, const struct ntru_sparse *F,
		     const struct multiplier *divider)
{
	uint8_t *h = exact(set->info.ciphertext_size);
	uint16_t g[MOST];
	uint16_t left[MOST];

	take_positions(in, g, 2U * set->g_weight + 1, set->n);
	if (!divider->divide(h, F, g, set->g_weight)) {
		return;
	}
	for (size_t i = 0; !multipliers[i]->ring(left, h, F); i++) {
	}
	for (size_t i = 0; i < set->n; i++) {
		left[i] = (uint16_t)(3 * left[i] + coefficient(h, i));
	}
	for (size_t i = 0; i <= 2U * set->g_weight; i++) {
		left[g[i]] += i <= set->g_weight ? -3 : 3;
	}
	for (size_t i = 0; i < set->n; i++) {
		assert_int_equal(left[i] & RING_MASK, 0);
	}
}

static void ring(struct input *in, const struct ntru_set *set)
{
	const uint16_t *weight = set->weight;
	uint16_t *positions = malloc(sves_terms(set) * sizeof(*positions));
	const struct ntru_sparse b = {positions, set->n, {weight[0], weight[1], weight[2]}};
	uint16_t *parts[] = {positions, positions + 2 * weight[0],
			     positions + 2 * (weight[0] + weight[1])};
	uint16_t a[MOST + 16] __attribute__((aligned(8))) = {0};
	uint16_t first[MOST] = {0};
	uint16_t expected[MOST] = {0};
	uint16_t out[MOST];
	uint8_t *packed = exact(set->info.ciphertext_size);
	size_t compared = 0;

	take_repeated(in, packed, set->info.ciphertext_size);
	for (size_t part = 0; part < 3; part++) {
		take_positions(in, parts[part], 2 * (size_t)weight[part], set->n);
	}
	for (size_t i = 0; i < set->n; i++) {
		a[i] = coefficient(packed, i);
	}
	add_product(weight[1] == 0 ? expected : first, a, set->n, parts[0], weight[0]);
	add_product(expected, first, set->n, parts[1], weight[1]);
	add_product(expected, a, set->n, parts[2], weight[2]);

	for (size_t i = 0; i < multiplier_count; i++) {
		if (multipliers[i]->ring(out, packed, &b)) {
			assert_memory_equal(out, expected, set->n * sizeof(*out));
			compared++;
		}
	}
	assert_true(compared >= 6);
	if (take8(in) % 8 == 1) {
		quotient(in, set, &b, multipliers[take8(in) % multiplier_count]);
	}
	free(positions);
}

/* Sets `expected` to a * small modulo x^p - x - 1 and the modulus, centred. */
__attribute__((no_sanitize("coverage"))) static void
multiply(int16_t *expected, const int16_t *a, const uint8_t *small, size_t p, int32_t modulus)
{
	int32_t sum[2 * MOST] = {0};

	for (size_t i = 0; i < p; i++) {
		const int32_t factor = sntrup_small_at(small, i);

		for (size_t j = 0; factor != 0 && j < p; j++) {
			sum[i + j] += factor * a[j];
		}
	}
	for (size_t i = 2 * p - 2; i >= p; i--) {
		sum[i - p] += sum[i];
		sum[i - p + 1] += sum[i];
	}
	for (size_t i = 0; i < p; i++) {
		expected[i] = (sum[i] % modulus + modulus + modulus / 2) % modulus - modulus / 2;
	}
}

static void prime(struct input *in, const struct ntru_sntrup_set *set)
{
	const bool mod3 = take8(in) % 2 != 0;
	const int32_t modulus = mod3 ? 3 : set->q;
	const size_t weight = mod3 ? take16(in) % (set->p + 1U) : set->w;
	uint8_t *small = memset(exact(set->small_size), 0x55, set->small_size);
	uint16_t positions[MOST];
	uint8_t signs[MOST] = {0};
	int16_t a[MOST] = {0};
	int16_t expected[MOST];
	size_t compared = 0;

	take_repeated(in, a, set->p * sizeof(*a));
	take_repeated(in, signs, weight);
	take_positions(in, positions, weight, set->p);
	small[set->small_size - 1] = 1;
	for (size_t i = 0; i < set->p; i++) {
		a[i] = (uint16_t)~a[i] % modulus - modulus / 2;
	}
	for (size_t i = 0; i < weight; i++) {
		small[positions[i] / 4] ^= (signs[i] % 2 != 0 ? 3 : 1) << 2 * (positions[i] % 4);
	}
	multiply(expected, a, small, set->p, modulus);

	for (size_t i = 0; i < multiplier_count; i++) {
		if (multipliers[i]->sntrup != NULL) {
			int16_t out[MOST];

			memcpy(out, a, set->p * sizeof(*a));
			multipliers[i]->sntrup(set, out, small, mod3);
			assert_memory_equal(out, expected, set->p * sizeof(*out));
			compared++;
		}
	}
	assert_true(compared >= 2);
}

static void compare(struct input *in)
{
	const struct ntru_set *set = ntru_set_at(take8(in) % SET_COUNT);

	if (SET_IS(set, SVES)) {
		ring(in, set);
	} else {
		prime(in, set->parameters);
	}
}

static void seeds(void)
{
	uint8_t tail[700];

	prng_fill(&(struct prng){1}, tail, sizeof(tail));
	for (size_t set = 0; set < SET_COUNT; set++) {
		SEED(NULL, 0, set);
		SEED(tail, sizeof(tail), set, 0, 0, 61);
		SEED(tail, sizeof(tail), set, 1, 1, 0, 0, 61);
	}
}

TARGET(seeds, compare)
