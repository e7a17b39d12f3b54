/* SPDX-License-Identifier: Apache-2.0 */

/* ChaCha20-Poly1305 against Mbed TLS's; and Poly1305 alone, whose key the input can then choose. */

#include "../fuzz.h"

#include <mbedtls/chachapoly.h>

#include "symmetric/aead.h"
#include "symmetric/poly1305.h"

static uint8_t *take_exact(struct input *in, size_t len)
{
	uint8_t *bytes = exact(len);

	take_into(in, bytes, len);
	return bytes;
}

static void aead(struct input *in)
{
	const size_t extra_len = take8(in);
	const size_t len = take16(in) % 600;
	const size_t size = len + NTRU_AEAD_TAG_SIZE;
	const size_t at = take16(in) % size;
	const uint8_t change = take8(in);
	const uint8_t *key = take_exact(in, NTRU_AEAD_KEY_SIZE);
	const uint8_t *nonce = take_exact(in, NTRU_AEAD_NONCE_SIZE);
	const uint8_t *extra = take_exact(in, extra_len);
	const uint8_t *text = take_exact(in, len);
	uint8_t *ours = exact(size);
	uint8_t *theirs = exact(size);
	uint8_t *opened = exact(len);
	mbedtls_chachapoly_context peer;

	mbedtls_chachapoly_init(&peer);
	assert_int_equal(mbedtls_chachapoly_setkey(&peer, key), 0);
	assert_int_equal(mbedtls_chachapoly_encrypt_and_tag(&peer, len, nonce, extra, extra_len,
							    text, theirs, theirs + len),
			 0);
	assert_int_equal(ntru_aead_encrypt(key, nonce, extra, extra_len, text, len, ours), 0);
	assert_memory_equal(ours, theirs, size);

	ours[at] ^= change;
	assert_int_equal(ntru_aead_decrypt(key, nonce, extra, extra_len, ours, len, opened),
			 change == 0 ? 0 : -EBADMSG);
	assert_true(change == 0 ? same_bytes(opened, len, text, len) : all_are(opened, 0, len));
}

static void aead_seeds(void)
{
	SEED("", 0, 12, 0, 32, 0, 0, 0, 1);
	SEED("", 0, 33, 0, 130, 0, 140, 1, 2);
}

TARGET(aead_seeds, aead)

static void poly1305(struct input *in)
{
	uint8_t *key = take_exact(in, 2 * NTRU_POLY1305_BLOCK);
	const size_t len = in->len - in->len % NTRU_POLY1305_BLOCK;
	const uint8_t *data = take_exact(in, len);
	uint8_t ours[NTRU_POLY1305_BLOCK];
	uint8_t theirs[NTRU_POLY1305_BLOCK];
	struct ntru_poly1305 poly;

	assert_int_equal(mbedtls_poly1305_mac(key, data, len, theirs), 0);
	ntru_poly1305_init(&poly, key);
	for (size_t i = 0; i < len; i += NTRU_POLY1305_BLOCK) {
		ntru_poly1305_block(&poly, data + i);
	}
	ntru_poly1305_final(&poly, key + NTRU_POLY1305_BLOCK, ours);
	assert_memory_equal(ours, theirs, sizeof(ours));
}

static void poly1305_seeds(void)
{
	uint8_t ones[96];

	memset(ones, 0xff, sizeof(ones));
	SEED(ones, sizeof(ones), 0xff);
}

TARGET(poly1305_seeds, poly1305)
