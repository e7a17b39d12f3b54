/* SPDX-License-Identifier: Apache-2.0 */

/* <ntru/patterns.h>, with the format that it gives. */

#include "unit.h"

#include <ntru/engine.h>
#include <ntru/patterns.h>

#define SET   NTRU_SET(EES761EP1)
#define SIZE  NTRU_PATTERNS_SIZE(EES761EP1)
#define TERMS 84

static struct ntru_workspace ws;
static const struct ntru_workspace wiped;
static struct prng prng;
static const struct ntru_ctx ctx = {.workspace = &ws, .random = prng_fill, .random_user = &prng};

struct owner {
	struct ntru_private_key key;
	uint8_t blob[NTRU_PRIVATE_KEY_SIZE_MAX];
	uint8_t patterns[NTRU_PATTERNS_SIZE_MAX];
	size_t size;
};

static struct owner alice;

static void make(struct owner *owner, const struct ntru_set *set)
{
	int size;

	assert_true(ntru_keygen(&ctx, set, &owner->key, owner->blob, sizeof(owner->blob)) > 0);
	size = ntru_patterns_compute(&ctx, &owner->key, owner->patterns, sizeof(owner->patterns));
	assert_true(size > 0);
	assert_memory_equal(&ws, &wiped, sizeof(ws));
	owner->size = (size_t)size;
}

static int set_up(__attribute__((unused)) void **state)
{
	prng.state = 1;
	make(&alice, SET);
	return 0;
}

static unsigned int word(const uint8_t *patterns, size_t index)
{
	return patterns[14 + 2 * index] | patterns[15 + 2 * index] << 8;
}

static void set_word(uint8_t *patterns, size_t index, unsigned int value)
{
	patterns[14 + 2 * index] = (uint8_t)value;
	patterns[15 + 2 * index] = (uint8_t)(value >> 8);
}

/* What the KEM returns for a good ciphertext, having checked the secret. */
static int round_trip(const struct ntru_ctx *with, const struct ntru_private_key *key)
{
	uint8_t ciphertext[NTRU_CIPHERTEXT_SIZE_MAX];
	uint8_t sent[NTRU_SECRET_SIZE];
	uint8_t got[NTRU_SECRET_SIZE];
	int len =
		ntru_kem_encapsulate(&ctx, &key->public_key, ciphertext, sizeof(ciphertext), sent);
	int error = ntru_kem_decapsulate(with, key, ciphertext, (size_t)len, got);

	if (error == 0) {
		assert_memory_equal(got, sent, sizeof(got));
		ciphertext[7] ^= 1;
		assert_int_equal(ntru_kem_decapsulate(with, key, ciphertext, (size_t)len, got),
				 -EBADMSG);
	}
	return error;
}

/* Attaches a copy that is exactly `len` long and at an odd address. */
static int try_attach(const uint8_t *patterns, size_t len)
{
	struct ntru_private_key key = alice.key;
	uint8_t *copy = malloc(len + 1);
	int error;

	assert_non_null(copy);
	memcpy(copy + 1, patterns, len);
	error = ntru_patterns_attach(&ctx, &key, copy + 1, len);
	assert_memory_equal(&ws, &wiped, sizeof(ws));
	if (error == 0) {
		assert_int_equal(round_trip(&ctx, &key), 0);
	}
	free(copy);
	return error;
}

#define SIZE_OF(set) NTRU_PATTERNS_SIZE(set),

TEST(every_set_decrypts_with_its_patterns)
{
	static const size_t sizes[] = {NTRU_LINKED_SETS_(SIZE_OF)};
	static struct owner owner;

	for (size_t i = 0; i < 12; i++) {
		make(&owner, ntru_set_at(i));
		assert_int_equal(owner.size, sizes[i]);
		assert_int_equal(ntru_patterns_attach(&ctx, &owner.key, owner.patterns, owner.size),
				 0);
		assert_int_equal(round_trip(&ctx, &owner.key), 0);
	}
}

TEST(pairs_are_of_the_chosen_kind_and_save_passes)
{
	const size_t singles = word(alice.patterns, 0);
	size_t passes = singles;
	size_t opposite = 0;
	size_t apart = 0;
	unsigned int current = 0;

	for (size_t at = 2 + singles; at < 2 + TERMS; at += 2) {
		const unsigned int low = word(alice.patterns, at);
		const unsigned int high = word(alice.patterns, at + 1);
		const unsigned int pattern = 2 * (high / 2 - low / 2) + (low + high) % 2;

		for (size_t i = 2; i < 2 + TERMS; i++) {
			apart += low < word(alice.patterns, i) && word(alice.patterns, i) < high;
		}
		opposite += pattern % 2;
		passes += 1 + (pattern != current);
		current = pattern;
	}
#if defined(CONFIG_NTRU_PATTERN_UNMIXED)
	assert_true(opposite == 0 && apart == 0 && passes <= 78);
#elif defined(CONFIG_NTRU_PATTERN_MIXED)
	assert_true(opposite > 0 && apart == 0 && passes <= 68);
#else
	assert_true(opposite > 0 && apart > 0 && passes <= 59);
#endif
}

/* Changing them behind the key's back is the one way to see that. */
TEST(attached_patterns_are_used_until_the_next_import)
{
	struct ntru_private_key key = alice.key;
	uint8_t patterns[SIZE];

	memcpy(patterns, alice.patterns, SIZE);
	assert_int_equal(ntru_patterns_attach(&ctx, &key, patterns, SIZE), 0);
	set_word(patterns, 2, word(patterns, 2) ^ 1U);
	assert_int_equal(round_trip(&ctx, &key), -EBADMSG);

	assert_int_equal(
		ntru_private_key_import(&ctx, &key, alice.blob, NTRU_PRIVATE_KEY_SIZE(EES761EP1)),
		0);
	assert_int_equal(round_trip(&ctx, &key), 0);
}

TEST(a_failed_attach_drops_earlier_patterns)
{
	struct ntru_private_key key = alice.key;
	uint8_t patterns[SIZE];

	memcpy(patterns, alice.patterns, SIZE);
	assert_int_equal(ntru_patterns_attach(&ctx, &key, patterns, SIZE), 0);
	memset(patterns, 0, SIZE);
	assert_int_equal(ntru_patterns_attach(&ctx, &key, patterns, SIZE), -EBADMSG);
	assert_int_equal(round_trip(&ctx, &key), 0);
}

static int count_product(void *user, __attribute__((unused)) uint16_t *out,
			 __attribute__((unused)) const uint16_t *a,
			 __attribute__((unused)) const struct ntru_sparse *b)
{
	++*(int *)user;
	return -ENOSYS;
}

TEST(an_engine_is_still_offered_both_products)
{
	int products = 0;
	const struct ntru_engine engine = {.product = count_product, .user = &products};
	const struct ntru_ctx with = {.workspace = &ws, .engine = &engine};
	struct ntru_private_key key = alice.key;

	assert_int_equal(ntru_patterns_attach(&ctx, &key, alice.patterns, SIZE), 0);
	assert_int_equal(round_trip(&with, &key), 0);
	assert_int_equal(products, 2 * 2);
}

TEST(every_flipped_bit_is_refused)
{
	uint8_t patterns[SIZE];

	assert_int_equal(try_attach(alice.patterns, SIZE), 0);
	for (size_t bit = 0; bit < 8 * SIZE; bit++) {
		const size_t at = bit / 8;

		memcpy(patterns, alice.patterns, SIZE);
		patterns[at] ^= 1U << bit % 8;
		assert_int_equal(try_attach(patterns, SIZE), at == 4             ? -ENOTSUP
							     : at > 4 && at < 14 ? -ENOENT
										 : -EBADMSG);
	}
}

TEST(every_other_length_and_erased_flash_are_refused)
{
	uint8_t erased[SIZE];

	for (size_t len = 0; len <= SIZE + 8; len++) {
		assert_int_equal(try_attach(alice.patterns, len), len == SIZE ? 0 : -EBADMSG);
	}
	memset(erased, 0xff, SIZE);
	assert_int_equal(try_attach(erased, SIZE), -EBADMSG);
	memcpy(erased, alice.patterns, SIZE / 2);
	assert_int_equal(try_attach(erased, SIZE), -EBADMSG);
}

TEST(those_of_another_key_are_refused)
{
	static struct owner bob;

	make(&bob, NTRU_SET(EES401EP1));
	assert_int_equal(try_attach(bob.patterns, bob.size), -ENOENT);
	make(&bob, SET);
	assert_int_equal(try_attach(bob.patterns, SIZE), -ENOENT);
	memcpy(bob.patterns, alice.patterns, 14);
	assert_int_equal(try_attach(bob.patterns, SIZE), -EBADMSG);
}

TEST(a_repeated_term_a_reversed_pair_and_wrapping_counts_are_refused)
{
	uint8_t patterns[SIZE];

	memcpy(patterns, alice.patterns, SIZE);
	set_word(patterns, 2, word(patterns, 3));
	assert_int_equal(try_attach(patterns, SIZE), -EBADMSG);

	memcpy(patterns, alice.patterns, SIZE);
	set_word(patterns, TERMS, word(alice.patterns, TERMS + 1));
	set_word(patterns, TERMS + 1, word(alice.patterns, TERMS));
	assert_int_equal(try_attach(patterns, SIZE), -EBADMSG);

	memcpy(patterns, alice.patterns, SIZE);
	set_word(patterns, 0, TERMS + 2);
	set_word(patterns, 1, 0xffff);
	assert_int_equal(try_attach(patterns, SIZE), -EBADMSG);
}

/* So patterns stay valid when the kind, or the search, changes. */
TEST(any_pairing_of_the_terms_decrypts)
{
	uint8_t patterns[SIZE];

	memcpy(patterns, alice.patterns, SIZE);
	for (size_t pairs = 0; pairs <= TERMS / 2; pairs += 7) {
		for (size_t i = 2; i < 2 + TERMS; i++) {
			const size_t other = 2 + prng_below(&prng, TERMS);
			const unsigned int term = word(patterns, i);

			set_word(patterns, i, word(patterns, other));
			set_word(patterns, other, term);
		}
		for (size_t i = 2; i < 2 + TERMS; i += 2) {
			const unsigned int a = word(patterns, i);
			const unsigned int b = word(patterns, i + 1);

			set_word(patterns, i, a < b ? a : b);
			set_word(patterns, i + 1, a < b ? b : a);
		}
		set_word(patterns, 0, TERMS - 2 * pairs);
		set_word(patterns, 1, pairs);
		assert_int_equal(try_attach(patterns, SIZE), 0);
	}
}

TEST(missing_arguments_are_refused)
{
	const struct ntru_ctx no_workspace = {0};
	struct ntru_private_key unset = {0};
	struct ntru_private_key key = alice.key;
	uint8_t out[SIZE] = {0};

	assert_int_equal(ntru_patterns_compute(NULL, &key, out, SIZE), -EINVAL);
	assert_int_equal(ntru_patterns_compute(&no_workspace, &key, out, SIZE), -EINVAL);
	assert_int_equal(ntru_patterns_compute(&ctx, NULL, out, SIZE), -EINVAL);
	assert_int_equal(ntru_patterns_compute(&ctx, &unset, out, SIZE), -EINVAL);
	assert_int_equal(ntru_patterns_compute(&ctx, &key, NULL, SIZE), -EINVAL);
	assert_int_equal(ntru_patterns_compute(&ctx, &key, out, SIZE - 1), -ENOBUFS);
	assert_all_bytes(out, 0, SIZE);
	assert_int_equal(ntru_patterns_compute(&ctx, &key, out, SIZE), SIZE);

	assert_int_equal(ntru_patterns_attach(NULL, &key, out, SIZE), -EINVAL);
	assert_int_equal(ntru_patterns_attach(&no_workspace, &key, out, SIZE), -EINVAL);
	assert_int_equal(ntru_patterns_attach(&ctx, NULL, out, SIZE), -EINVAL);
	assert_int_equal(ntru_patterns_attach(&ctx, &unset, out, SIZE), -EINVAL);
	assert_int_equal(ntru_patterns_attach(&ctx, &key, NULL, SIZE), -EINVAL);
	assert_int_equal(round_trip(&ctx, &key), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_set_decrypts_with_its_patterns),
		cmocka_unit_test(pairs_are_of_the_chosen_kind_and_save_passes),
		cmocka_unit_test(attached_patterns_are_used_until_the_next_import),
		cmocka_unit_test(a_failed_attach_drops_earlier_patterns),
		cmocka_unit_test(an_engine_is_still_offered_both_products),
		cmocka_unit_test(every_flipped_bit_is_refused),
		cmocka_unit_test(every_other_length_and_erased_flash_are_refused),
		cmocka_unit_test(those_of_another_key_are_refused),
		cmocka_unit_test(a_repeated_term_a_reversed_pair_and_wrapping_counts_are_refused),
		cmocka_unit_test(any_pairing_of_the_terms_decrypts),
		cmocka_unit_test(missing_arguments_are_refused),
	};

	return cmocka_run_group_tests(tests, set_up, NULL);
}
