/* SPDX-License-Identifier: Apache-2.0 */

/* The public functions on a set of Streamlined NTRU Prime: its formats, and all that they refuse.
 */

#include "unit.h"

#include <ntru/engine.h>

#define SET        NTRU_SET(NTRU_DEFAULT)
#define RAW        NTRU_PUBLIC_RAW_SIZE(NTRU_DEFAULT)
#define PUBLIC     NTRU_PUBLIC_KEY_SIZE(NTRU_DEFAULT)
#define PRIVATE    NTRU_PRIVATE_KEY_SIZE(NTRU_DEFAULT)
#define CIPHERTEXT NTRU_CIPHERTEXT_SIZE(NTRU_DEFAULT)
#define SMALLS     ((size_t)(PRIVATE - PUBLIC - 32) / 3 * 2)

static struct prng prng;
static struct ntru_workspace workspace;
static const struct ntru_ctx ctx = {&workspace, prng_fill, &prng, NULL};
static uint8_t blob[PRIVATE];
static struct ntru_private_key key;
static uint8_t ciphertext[CIPHERTEXT];
static uint8_t sent[NTRU_SECRET_SIZE];
static uint8_t received[NTRU_SECRET_SIZE];
static uint8_t out[PRIVATE];

static void start(void)
{
	prng.state = 1;
	assert_int_equal(ntru_keygen(&ctx, SET, &key, blob, sizeof(blob)), PRIVATE);
	assert_int_equal(ntru_kem_encapsulate(&ctx, &key.public_key, ciphertext, CIPHERTEXT, sent),
			 CIPHERTEXT);
	assert_all_bytes(&workspace, 0, sizeof(workspace));
}

static void assert_opens(const struct ntru_private_key *with)
{
	memset(received, 0, sizeof(received));
	assert_int_equal(ntru_kem_decapsulate(&ctx, with, ciphertext, CIPHERTEXT, received), 0);
	assert_memory_equal(received, sent, sizeof(sent));
	assert_all_bytes(&workspace, 0, sizeof(workspace));
}

/* A key with the wrong hash in it would have its ciphertexts rejected. */
static void assert_reaches_the_key(const struct ntru_public_key *to)
{
	uint8_t another[CIPHERTEXT];
	uint8_t secret[NTRU_SECRET_SIZE];

	assert_int_equal(ntru_kem_encapsulate(&ctx, to, another, CIPHERTEXT, secret), CIPHERTEXT);
	assert_int_equal(ntru_kem_decapsulate(&ctx, &key, another, CIPHERTEXT, received), 0);
	assert_memory_equal(received, secret, sizeof(secret));
}

TEST(a_public_key_has_a_blob_and_raw_bytes_but_no_der)
{
	struct ntru_public_key again;

	start();
	assert_int_equal(ntru_public_key_export(&key.public_key, NTRU_FORMAT_DER, out, PRIVATE),
			 -ENOTSUP);
	assert_int_equal(ntru_public_key_export(&key.public_key, NTRU_FORMAT_BLOB, out, PUBLIC - 1),
			 -ENOBUFS);
	assert_int_equal(ntru_public_key_export(&key.public_key, NTRU_FORMAT_BLOB, out, PUBLIC),
			 PUBLIC);
	for (size_t len = 0; len <= PRIVATE; len++) {
		assert_int_equal(ntru_public_key_import(&again, out, len),
				 len == PUBLIC ? 0 : -EBADMSG);
	}
	out[3]++; /* a later version */
	assert_int_equal(ntru_public_key_import(&again, out, PUBLIC), -ENOTSUP);

	assert_int_equal(ntru_public_key_export(&key.public_key, NTRU_FORMAT_RAW, out, RAW), RAW);
	assert_int_equal(ntru_public_key_import_raw(&again, SET, out, RAW + 1), -EBADMSG);
	assert_null(again.set);
	assert_int_equal(ntru_public_key_import_raw(&again, SET, out, RAW), 0);
	assert_memory_equal(again.fingerprint, key.public_key.fingerprint, NTRU_FINGERPRINT_SIZE);
	assert_reaches_the_key(&again);
}

TEST(a_private_key_opens_as_a_blob_and_in_the_standard_order)
{
	struct ntru_private_key again;

	start();
	assert_int_equal(ntru_private_key_import(&ctx, &again, blob, PRIVATE), 0);
	assert_opens(&again);
	assert_reaches_the_key(&again.public_key);

	memcpy(out, blob + PUBLIC, SMALLS);
	memcpy(out + SMALLS, blob + PUBLIC - RAW, RAW);
	memcpy(out + SMALLS + RAW, blob + PUBLIC + SMALLS, PRIVATE - PUBLIC - SMALLS);
	assert_int_equal(ntru_private_key_import_raw(&ctx, &again, SET, out, PRIVATE - 5), 0);
	assert_opens(&again);
	assert_reaches_the_key(&again.public_key);
	ciphertext[0] ^= 1; /* Only a rejection reads rho. */
	assert_int_equal(ntru_kem_decapsulate(&ctx, &key, ciphertext, CIPHERTEXT, sent), 0);
	assert_opens(&again);
}

TEST(a_damaged_private_key_is_refused)
{
	/* The public key, f, v and the cached hash. Any rho is a valid one. */
	static const size_t places[] = {20, PUBLIC + 7, PUBLIC + SMALLS - 7, PRIVATE - 1};
	struct ntru_private_key again;

	start();
	for (size_t i = 0; i < sizeof(places) / sizeof(places[0]); i++) {
		blob[places[i]] ^= 1;
		assert_int_equal(ntru_private_key_import(&ctx, &again, blob, PRIVATE), -EBADMSG);
		assert_all_bytes(&again, 0, sizeof(again));
		assert_all_bytes(&workspace, 0, sizeof(workspace));
		blob[places[i]] ^= 1;
	}
	assert_int_equal(ntru_private_key_import(&ctx, &again, blob, PRIVATE - 1), -EBADMSG);
	assert_int_equal(ntru_private_key_import(&ctx, &again, blob, 3), -EBADMSG);
	blob[4] ^= 0x80; /* a set that is not linked */
	assert_int_equal(ntru_private_key_import(&ctx, &again, blob, PRIVATE), -ENOTSUP);
}

TEST(ntruencrypt_does_not_take_this_set_for_its_own)
{
	static const uint8_t tags[] = {0xfe, 0xff};
	struct ntru_private_key again;

	start();
	assert_int_equal(ntru_set_info(SET)->message_size, 0);
	assert_int_equal(ntru_encrypt(&ctx, &key.public_key, NULL, 0, out, PRIVATE), -ENOTSUP);
	assert_int_equal(ntru_decrypt(&ctx, &key, ciphertext, CIPHERTEXT, out, PRIVATE), -ENOTSUP);
	for (size_t i = 0; i < sizeof(tags); i++) {
		blob[0] = tags[i];
		assert_int_equal(ntru_private_key_import(&ctx, &again, blob, PRIVATE), -ENOTSUP);
	}
#ifdef CONFIG_NTRU_WITH_EES443EP1
	const struct ntru_set *other = NTRU_SET(EES443EP1);
	struct ntru_public_key public_key;

	assert_int_equal(ntru_keygen(&ctx, other, &again, blob, PRIVATE),
			 NTRU_PRIVATE_KEY_SIZE(EES443EP1));
	assert_int_equal(ntru_public_key_export(&again.public_key, NTRU_FORMAT_RAW, out, PRIVATE),
			 -ENOTSUP);
	assert_int_equal(ntru_public_key_import_raw(&public_key, other, out, 610), -ENOTSUP);

	const int len = ntru_public_key_export(&again.public_key, NTRU_FORMAT_DER, out, PRIVATE);

	out[31] = ntru_set_info(SET)->id;
	assert_int_equal(ntru_public_key_import(&public_key, out, len), -ENOTSUP);
#endif
}

static int give_up(void *user, uint8_t *bytes, size_t len)
{
	memset(bytes, 0x5a, len);
	return *(int *)user;
}

TEST(a_failed_call_leaves_nothing)
{
	static const int results[][2] = {{-ENODATA, -ENODATA}, {1, -EIO}};

	start();
	assert_int_equal(ntru_kem_decapsulate(&ctx, &key, ciphertext, CIPHERTEXT - 1, sent),
			 -EBADMSG);
	assert_all_bytes(sent, 0, sizeof(sent));
	memset(sent, 1, sizeof(sent));
	assert_int_equal(ntru_kem_encapsulate(&ctx, &key.public_key, out, CIPHERTEXT - 1, sent),
			 -ENOBUFS);
	assert_all_bytes(sent, 0, sizeof(sent));
	assert_int_equal(ntru_keygen(&ctx, SET, NULL, out, PRIVATE - 1), -ENOBUFS);
	for (size_t i = 0; i < 2; i++) {
		int result = results[i][0];
		const struct ntru_ctx broken = {&workspace, give_up, &result, NULL};

		memset(out, 1, sizeof(out));
		assert_int_equal(ntru_keygen(&broken, SET, NULL, out, PRIVATE), results[i][1]);
		assert_all_bytes(out, 0, PRIVATE);
		memset(out, 1, sizeof(out));
		assert_int_equal(ntru_kem_encapsulate(&broken, &key.public_key, out, PRIVATE, sent),
				 results[i][1]);
		assert_all_bytes(out, 0, CIPHERTEXT);
		assert_all_bytes(&workspace, 0, sizeof(workspace));
	}
}

TEST(a_missing_argument_is_refused)
{
	const struct ntru_private_key none = {0};
	struct ntru_private_key again;

	start();
	assert_int_equal(ntru_keygen(&ctx, NULL, NULL, out, PRIVATE), -EINVAL);
	assert_int_equal(ntru_keygen(NULL, SET, NULL, out, PRIVATE), -EINVAL);
	assert_int_equal(ntru_keygen_from_seed(&ctx, SET, NULL, NULL, out, PRIVATE), -EINVAL);
	assert_int_equal(ntru_private_key_import(NULL, &again, blob, PRIVATE), -EINVAL);
	assert_int_equal(ntru_private_key_import(&ctx, &again, NULL, PRIVATE), -EINVAL);
	assert_int_equal(ntru_private_key_import(&ctx, NULL, blob, PRIVATE), -EINVAL);
	assert_int_equal(ntru_public_key_import_raw(&again.public_key, NULL, out, RAW), -EINVAL);
	assert_int_equal(ntru_public_key_export(&none.public_key, NTRU_FORMAT_RAW, out, RAW),
			 -EINVAL);
	assert_int_equal(ntru_encrypt(&ctx, NULL, NULL, 0, out, PRIVATE), -EINVAL);
	assert_int_equal(ntru_decrypt(&ctx, &none, ciphertext, CIPHERTEXT, out, PRIVATE), -EINVAL);
	assert_int_equal(ntru_kem_encapsulate(&ctx, &none.public_key, out, PRIVATE, sent), -EINVAL);
	assert_int_equal(ntru_kem_encapsulate(&ctx, &key.public_key, out, PRIVATE, NULL), -EINVAL);
	assert_int_equal(ntru_kem_decapsulate(&ctx, NULL, ciphertext, CIPHERTEXT, sent), -EINVAL);
	assert_int_equal(ntru_kem_decapsulate(&ctx, &key, NULL, CIPHERTEXT, sent), -EINVAL);
}

static int count(void *user, const struct ntru_ctx *with, const struct ntru_operation *operation)
{
	const struct ntru_operation copy = *operation;

	((int *)user)[copy.op]++;
	return copy.software(with, &copy);
}

TEST(an_engine_sees_each_operation)
{
	int counts[NTRU_OP_DECRYPT + 1] = {0};
	const struct ntru_engine engine = {.operation = count, .user = counts};
	const struct ntru_ctx counted = {&workspace, prng_fill, &prng, &engine};

	assert_int_equal(ntru_keygen(&counted, SET, &key, blob, PRIVATE), PRIVATE);
	assert_int_equal(
		ntru_kem_encapsulate(&counted, &key.public_key, ciphertext, CIPHERTEXT, sent),
		CIPHERTEXT);
	assert_int_equal(ntru_kem_decapsulate(&counted, &key, ciphertext, CIPHERTEXT, received), 0);
	assert_memory_equal(received, sent, sizeof(sent));
	assert_memory_equal(counts, ((int[]){1, 1, 1}), sizeof(counts));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_public_key_has_a_blob_and_raw_bytes_but_no_der),
		cmocka_unit_test(a_private_key_opens_as_a_blob_and_in_the_standard_order),
		cmocka_unit_test(a_damaged_private_key_is_refused),
		cmocka_unit_test(ntruencrypt_does_not_take_this_set_for_its_own),
		cmocka_unit_test(a_failed_call_leaves_nothing),
		cmocka_unit_test(a_missing_argument_is_refused),
		cmocka_unit_test(an_engine_sees_each_operation),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
