/* SPDX-License-Identifier: Apache-2.0 */

/* Import reads nothing outside its input. test_keys.py has the encodings that it must refuse. */

#include "fixture.h"

/* Imports the first `len` of `size` bytes, or those with zeros behind them, from an exact copy. */
static int import(const struct ntru_ctx *ctx, const uint8_t *data, size_t size, size_t len)
{
	uint8_t *copy = odd_alloc(len);
	struct ntru_private_key key;
	int result;

	memset(copy, 0, len);
	memcpy(copy, data, len < size ? len : size);
	result = ctx != NULL ? ntru_private_key_import(ctx, &key, copy, len)
			     : ntru_public_key_import(&key.public_key, copy, len);
	assert_true((result == 0) == (key.public_key.set != NULL));
	odd_free(copy);
	return result;
}

static void only_its_own_length(const struct ntru_ctx *ctx, const uint8_t *data, size_t size)
{
	for (size_t len = 0; len < size + 8; len++) {
		assert_int_equal(import(ctx, data, size, len), len == size ? 0 : -EBADMSG);
	}
}

TEST(every_other_length_is_refused)
{
	uint8_t out[NTRU_PUBLIC_DER_SIZE_MAX];
	const struct ntru_set *set;
	struct fixture f;

	FOR_EACH_SET(set) {
		fixture_open(&f, set, 1);
		only_its_own_length(&f.ctx, f.blob, f.info->private_key_size);
		for (int format = NTRU_FORMAT_BLOB; format <= NTRU_FORMAT_DER; format++) {
			int len =
				ntru_public_key_export(&f.key.public_key, format, out, sizeof(out));

			assert_true(len > 0);
			only_its_own_length(NULL, out, (size_t)len);
			assert_int_equal(ntru_public_key_export(&f.key.public_key, format, out,
								(size_t)len - 1),
					 -ENOBUFS);
		}
		fixture_close(&f);
	}
}

TEST(any_changed_byte_of_f_is_refused)
{
	const struct ntru_set *const sets[] = {NTRU_SET(EES443EP1), NTRU_SET(EES401EP1)};
	struct fixture f;

	for (size_t i = 0; i < 2; i++) {
		fixture_open(&f, sets[i], 2);
		for (size_t at = f.info->public_key_size; at < f.info->private_key_size; at++) {
			uint8_t change = (uint8_t)(1 + prng_below(&f.prng, 255));
			size_t size = f.info->private_key_size;

			f.blob[at] ^= change;
			assert_int_equal(import(&f.ctx, f.blob, size, size), -EBADMSG);
			f.blob[at] ^= change;
		}
		fixture_close(&f);
	}
}

TEST(any_flipped_bit_of_a_public_key_is_refused)
{
	uint8_t der[NTRU_PUBLIC_DER_SIZE(EES443EP1)];
	struct fixture f;

	fixture_open(&f, NTRU_SET(EES443EP1), 3);
	assert_int_equal(
		ntru_public_key_export(&f.key.public_key, NTRU_FORMAT_DER, der, sizeof(der)),
		sizeof(der));
	for (size_t bit = 0; bit < 8 * sizeof(der); bit++) {
		der[bit / 8] ^= 1U << bit % 8;
		assert_true(import(NULL, der, sizeof(der), sizeof(der)) < 0);
		der[bit / 8] ^= 1U << bit % 8;
	}
	fixture_close(&f);
}

TEST(sets_are_found_by_name_and_id)
{
	const struct ntru_set *set;

	FOR_EACH_SET(set) {
		assert_ptr_equal(ntru_set_by_name(ntru_set_info(set)->name), set);
		assert_ptr_equal(ntru_set_by_id(ntru_set_info(set)->id), set);
	}
	assert_ptr_equal(ntru_set_by_name("EES743EP1"), NTRU_SET(NTRU_DEFAULT));
	assert_null(ntru_set_by_name("ees743ep"));
	assert_null(ntru_set_by_name("ees743ep11"));
	assert_null(ntru_set_by_name(""));
	assert_null(ntru_set_by_name(NULL));
	assert_null(ntru_set_by_id(0));
	assert_null(ntru_set_at(SIZE_MAX));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_other_length_is_refused),
		cmocka_unit_test(any_changed_byte_of_f_is_refused),
		cmocka_unit_test(any_flipped_bit_of_a_public_key_is_refused),
		cmocka_unit_test(sets_are_found_by_name_and_id),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
