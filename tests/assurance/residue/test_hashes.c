/* SPDX-License-Identifier: Apache-2.0 */

/* Hashes clear their own state, and a failed one its output, wherever their caller keeps those. */

#include "unit.h"

#include "faults.h"
#include "symmetric/hmac.h"

static const uint8_t secret[NTRU_SHA256_SIZE] = "not a byte of this may remain...";

TEST(a_finished_hash_is_zero)
{
	uint8_t digest[NTRU_SHA512_SIZE];
	struct ntru_sha512 long_hash = {0};
	struct ntru_hash hash = {0};

	faults_arm(0);
	ntru_hash_init(&hash, &ntru_sha256);
	ntru_hash_update(&hash, secret, sizeof(secret));
	assert_int_equal(ntru_hash_final(&hash, digest), 0);
	assert_all_bytes(&hash, 0, sizeof(hash));

	ntru_sha512_init(&long_hash);
	ntru_sha512_update(&long_hash, secret, sizeof(secret));
	assert_int_equal(ntru_sha512_final(&long_hash, digest, sizeof(digest)), 0);
	assert_all_bytes(&long_hash, 0, sizeof(long_hash));
}

TEST(a_failure_leaves_no_output)
{
	uint8_t out[2 * NTRU_SHA256_SIZE];

	faults_arm(0);
	assert_int_equal(ntru_hkdf(NULL, secret, sizeof(secret), NULL, 0, out, sizeof(out)), 0);
	faults_arm(faults_calls());
	assert_int_equal(ntru_hkdf(NULL, secret, sizeof(secret), NULL, 0, out, sizeof(out)), -EIO);
	assert_all_bytes(out, 0, sizeof(out));

#ifdef CONFIG_NTRU_HASH_PSA /* The built-in hash cannot fail. */
	struct ntru_hash hash;

	faults_arm(1);
	ntru_hash_init(&hash, &ntru_sha256);
	assert_int_equal(ntru_hash_final(&hash, out), -EIO);
	assert_all_bytes(out, 0, NTRU_SHA256_SIZE);
#endif
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_finished_hash_is_zero),
		cmocka_unit_test(a_failure_leaves_no_output),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
