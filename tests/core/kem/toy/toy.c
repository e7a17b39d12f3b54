/* SPDX-License-Identifier: Apache-2.0 */

/* A ciphertext is the secret plus the public key. */

#include "scheme.h"

#ifdef CONFIG_NTRU_WITH_TOY1

#include <errno.h>
#include <string.h>

#include "scheme/keygen.h"

#define PUBLIC_SIZE  NTRU_PUBLIC_KEY_SIZE(TOY1)
#define PRIVATE_SIZE NTRU_PRIVATE_KEY_SIZE(TOY1)

const struct ntru_set ntru_set_TOY1 = {
	.info = SET_INFO(TOY1, toy1, 0xf1),
	.oid = {0x54, 1, 0xf1},
	.scheme = SCHEME_TOY,
};

static void add(uint8_t *sum, const uint8_t *a, const uint8_t *b)
{
	for (size_t i = 0; i < NTRU_SECRET_SIZE; i++) {
		sum[i] = a[i] ^ b[i];
	}
}

static int generate(const struct ntru_ctx *ctx, const struct ntru_operation *operation)
{
	int error = ntru_scheme_random(ctx, operation->out, PRIVATE_SIZE);

	ntru_blob_header_write(operation->out, BLOB_TAG_PRIVATE, operation->set);
	return error != 0 ? error : PRIVATE_SIZE;
}

static uint8_t form(const struct ntru_set *set)
{
	(void)set;
	return 0;
}

int ntru_toy_keygen(const struct ntru_ctx *ctx, const struct ntru_set *set,
		    struct ntru_private_key *key, uint8_t *blob, size_t blob_size)
{
	return scheme_run_keygen(ctx, set, key, blob, blob_size, generate, form);
}

int ntru_toy_public_key_import(struct ntru_public_key *key, const uint8_t *data, size_t len)
{
	return len != PUBLIC_SIZE
		       ? -EBADMSG
		       : ntru_scheme_public_key_set(key, NTRU_SET(TOY1), data + BLOB_HEADER_SIZE);
}

int ntru_toy_public_key_export(const struct ntru_public_key *key, enum ntru_format format,
			       uint8_t *out, size_t out_size)
{
	if (format != NTRU_FORMAT_BLOB) {
		return -ENOTSUP;
	}
	if (out_size < PUBLIC_SIZE) {
		return -ENOBUFS;
	}
	ntru_blob_header_write(out, BLOB_TAG_PUBLIC, key->set);
	memcpy(out + BLOB_HEADER_SIZE, key->element, PUBLIC_SIZE - BLOB_HEADER_SIZE);
	return PUBLIC_SIZE;
}

int ntru_toy_private_key_import(const struct ntru_ctx *ctx, struct ntru_private_key *key,
				const uint8_t *data, size_t len)
{
	(void)ctx;
	if (len != PRIVATE_SIZE) {
		return -EBADMSG;
	}
	key->secret = data + PUBLIC_SIZE;
	key->form = 0;
	return ntru_toy_public_key_import(&key->public_key, data, PUBLIC_SIZE);
}

int ntru_toy_kem_encapsulate(const struct ntru_ctx *ctx, const struct ntru_public_key *key,
			     uint8_t *ciphertext, size_t ciphertext_size,
			     uint8_t secret[NTRU_SECRET_SIZE])
{
	int error = ciphertext_size < NTRU_SECRET_SIZE
			    ? -ENOBUFS
			    : ntru_scheme_random(ctx, secret, NTRU_SECRET_SIZE);

	if (error != 0) {
		return error;
	}
	add(ciphertext, secret, key->element);
	return NTRU_SECRET_SIZE;
}

int ntru_toy_kem_decapsulate(const struct ntru_ctx *ctx, const struct ntru_private_key *key,
			     const uint8_t *ciphertext, size_t ciphertext_len,
			     uint8_t secret[NTRU_SECRET_SIZE])
{
	(void)ctx;
	if (ciphertext_len != NTRU_SECRET_SIZE) {
		return -EBADMSG;
	}
	add(secret, ciphertext, key->public_key.element);
	return 0;
}

#endif
