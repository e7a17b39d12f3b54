/* SPDX-License-Identifier: Apache-2.0 */

/* What stands in for division, over its whole range; and inversion modulo 2. */

#include "ring/binary.h"
#include "ring/trits.h"
#include "sves/sves.h"
#include "unit.h"

#define N 401

static uint32_t trit(const uint32_t *words, size_t i)
{
	return words[i / 16] >> (30 - 2 * (i % 16)) & 3U;
}

TEST(the_reciprocal_divides_every_candidate)
{
	const struct ntru_set *set;

	for (size_t i = 0; (set = ntru_set_at(i)) != NULL; i++) {
		for (uint32_t x = 0; x < 1U << set->index_bits; x++) {
			assert_int_equal(x * set->reciprocal >> SVES_RECIPROCAL_BITS, x / set->n);
		}
	}
}

TEST(every_byte_gives_its_base_3_digits_beside_any_other)
{
	for (unsigned int first = 0; first < 243; first++) {
		for (unsigned int second = 0; second < 256; second++) {
			const uint8_t bytes[2] = {(uint8_t)first, (uint8_t)second};
			const size_t n = second < 243 ? 10 : 5;
			unsigned int value = first + 243 * second;
			uint32_t word;

			ntru_trits_from_bytes(&word, bytes, n);
			for (size_t i = 0; i < 16; i++, value /= 3) {
				assert_int_equal(trit(&word, i), i < n ? value % 3 : 0);
			}
		}
	}
}

TEST(every_coefficient_reduces_modulo_3_beside_any_other)
{
	_Alignas(4) uint16_t a[16] = {0};
	_Alignas(4) const uint16_t zero[16] = {0};

	for (int low = 0; low < 2048; low++) {
		for (int high = 0; high < 2048; high += 7) {
			uint32_t word;

			for (size_t i = 0; i < 7; i++) {
				a[2 * i] = (uint16_t)low;
				a[2 * i + 1] = (uint16_t)((high + i) % 2048);
			}
			ntru_trits_reduce(&word, a, zero, 15);
			for (size_t i = 0; i < 14; i++) {
				if (trit(&word, i) !=
				    (uint32_t)((a[i] < 1024 ? a[i] : a[i] - 2048) + 3072) % 3) {
					fail_msg("%d beside %d", a[i], a[i ^ 1]);
				}
			}
		}
	}
}

TEST(counts_hold_when_every_trit_is_the_same)
{
	uint32_t words[94];

	for (uint32_t value = 1; value <= 2; value++) {
		for (size_t i = 0; i < 94; i++) {
			words[i] = value * TRITS_LOW;
		}
		words[93] &= trits_tail(1499);
		assert_int_equal(ntru_trits_count(words, 1499), value == 1 ? 1499 : 1499 << 16);
	}
}

TEST(any_one_wrong_coefficient_is_a_difference)
{
	_Alignas(4) uint16_t a[16 * 26] = {0};
	_Alignas(4) uint16_t b[16 * 26] = {0};
	const uint32_t trits[26] = {0};

	a[N] = 1; /* a spare one */
	assert_int_equal(ntru_trits_differ(a, b, trits, N), 0);
	for (size_t i = 0; i < N; i++) {
		for (unsigned int bit = 0; bit < RING_BITS; bit++) {
			a[i] = (uint16_t)(1U << bit);
			assert_int_not_equal(ntru_trits_differ(a, b, trits, N), 0);
			assert_int_not_equal(ntru_trits_differ(b, a, trits, N), 0);
		}
		a[i] = 0;
	}
}

TEST(inversion_modulo_2_tells_when_there_is_no_inverse)
{
	static uint32_t scratch[BINARY_SCRATCH(N)];
	uint32_t inverse[BINARY_WORDS(N)];
	uint32_t a[BINARY_WORDS(N)] = {2}; /* x, whose inverse is x^(N - 1) */

	assert_int_equal(ntru_binary_invert(inverse, a, N, scratch), 0);
	assert_all_bytes(inverse, 0, (N - 1) / 8);
	assert_int_equal(inverse[(N - 1) / 32], 1U << (N - 1) % 32);
	a[0] = 3; /* x + 1 divides x^N - 1 */
	assert_int_not_equal(ntru_binary_invert(inverse, a, N, scratch), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_reciprocal_divides_every_candidate),
		cmocka_unit_test(every_byte_gives_its_base_3_digits_beside_any_other),
		cmocka_unit_test(every_coefficient_reduces_modulo_3_beside_any_other),
		cmocka_unit_test(counts_hold_when_every_trit_is_the_same),
		cmocka_unit_test(any_one_wrong_coefficient_is_a_difference),
		cmocka_unit_test(inversion_modulo_2_tells_when_there_is_no_inverse),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
