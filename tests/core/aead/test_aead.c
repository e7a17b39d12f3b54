/* SPDX-License-Identifier: Apache-2.0 */

#include "unit.h"

#include <mbedtls/chachapoly.h>

#include "symmetric/aead.h"

#define TEXT     "21.5 degrees at the north gate"
#define TEXT_LEN (sizeof(TEXT) - 1)

struct sample {
	uint8_t key[NTRU_AEAD_KEY_SIZE];
	uint8_t nonce[NTRU_AEAD_NONCE_SIZE];
	uint8_t associated[6];
	uint8_t ciphertext[TEXT_LEN + NTRU_AEAD_TAG_SIZE];
};

/* The ciphertext is the one that Python's `cryptography` gives. */
static const struct sample known = {
	{0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
	 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31},
	{100, 101, 102, 103, 104, 105, 106, 107, 108, 109, 110, 111},
	{'n', 'o', 'd', 'e', ' ', '7'},
	{0x06, 0x20, 0x95, 0xff, 0xb8, 0xc1, 0x13, 0x35, 0x89, 0xbb, 0x70, 0x0c,
	 0xd2, 0xe8, 0xac, 0xb3, 0x04, 0xae, 0xf7, 0x14, 0xf1, 0x3f, 0x99, 0xd9,
	 0xae, 0x1f, 0x91, 0xd3, 0x8e, 0x57, 0xbd, 0xfa, 0x46, 0x7e, 0x53, 0x50,
	 0x1e, 0x25, 0x6f, 0xad, 0x1a, 0x74, 0x53, 0xbc, 0x41, 0x6b},
};

static int decrypt(const struct sample *sample, uint8_t *text)
{
	return ntru_aead_decrypt(sample->key, sample->nonce, sample->associated,
				 sizeof(sample->associated), sample->ciphertext, TEXT_LEN, text);
}

TEST(the_known_answer)
{
	uint8_t out[sizeof(known.ciphertext)];

	assert_int_equal(ntru_aead_encrypt(known.key, known.nonce, known.associated,
					   sizeof(known.associated), (const uint8_t *)TEXT,
					   TEXT_LEN, out),
			 0);
	assert_memory_equal(out, known.ciphertext, sizeof(out));
	assert_int_equal(decrypt(&known, out), 0);
	assert_memory_equal(out, TEXT, TEXT_LEN);
}

TEST(any_flipped_bit_gives_an_error_and_zeros)
{
	for (size_t bit = 0; bit < 8 * sizeof(known); bit++) {
		struct sample altered = known;
		uint8_t text[TEXT_LEN];

		((uint8_t *)&altered)[bit / 8] ^= 1U << (bit % 8);
		memset(text, 0xaa, sizeof(text));
		assert_int_equal(decrypt(&altered, text), -EBADMSG);
		assert_all_bytes(text, 0, sizeof(text));
	}
}

/* It makes more calls than PSA has key slots, so a key that is left behind shows too. */
TEST(every_length_comes_back_and_touches_nothing_else)
{
	struct prng prng = {1};

	for (size_t len = 0; len <= 200; len++) {
		uint8_t text[200];
		uint8_t sealed[1 + sizeof(text) + NTRU_AEAD_TAG_SIZE + 1] = {0};
		uint8_t opened[1 + sizeof(text) + 1] = {0};

		prng_fill(&prng, text, len);
		assert_int_equal(ntru_aead_encrypt(known.key, known.nonce, text, len / 3, text, len,
						   sealed + 1),
				 0);
		assert_int_equal(ntru_aead_decrypt(known.key, known.nonce, text, len / 3,
						   sealed + 1, len, opened + 1),
				 0);
		assert_memory_equal(opened + 1, text, len);
		assert_int_equal(sealed[0] | sealed[1 + len + NTRU_AEAD_TAG_SIZE], 0);
		assert_int_equal(opened[0] | opened[1 + len], 0);
	}
}

TEST(random_inputs_give_what_mbed_tls_gives)
{
	struct prng prng = {2};
	mbedtls_chachapoly_context peer;

	for (size_t run = 0; run < 3000; run++) {
		const size_t len = run % 301;
		const size_t extra_len = run % 53;
		struct sample in;
		uint8_t extra[52];
		uint8_t text[300];
		uint8_t ours[sizeof(text) + NTRU_AEAD_TAG_SIZE];
		uint8_t theirs[sizeof(ours)];

		prng_fill(&prng, (uint8_t *)&in, sizeof(in));
		prng_fill(&prng, extra, extra_len);
		prng_fill(&prng, text, len);
		mbedtls_chachapoly_init(&peer);
		assert_int_equal(mbedtls_chachapoly_setkey(&peer, in.key), 0);
		assert_int_equal(mbedtls_chachapoly_encrypt_and_tag(&peer, len, in.nonce, extra,
								    extra_len, text, theirs,
								    theirs + len),
				 0);
		assert_int_equal(
			ntru_aead_encrypt(in.key, in.nonce, extra, extra_len, text, len, ours), 0);
		assert_memory_equal(ours, theirs, len + NTRU_AEAD_TAG_SIZE);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_known_answer),
		cmocka_unit_test(any_flipped_bit_gives_an_error_and_zeros),
		cmocka_unit_test(every_length_comes_back_and_touches_nothing_else),
		cmocka_unit_test(random_inputs_give_what_mbed_tls_gives),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
