/* SPDX-License-Identifier: Apache-2.0 */

/*
 * NTRUEncrypt's KEM, which is in no standard: it encrypts 32 random bytes m. The secret is
 * SHA-256("zephyr-ntru kem v1" || m || the key's fingerprint || the ciphertext).
 */

#include <errno.h>

#include "base/wipe.h"
#include "sves/sves.h"

#if defined(CONFIG_NTRU_ENCRYPT) || defined(CONFIG_NTRU_DECRYPT)

#define LABEL "zephyr-ntru kem v1"

/* Replaces m by the secret. */
static NTRU_NOINLINE int derive(uint8_t *m, const struct ntru_public_key *key,
				const uint8_t *ciphertext)
{
	struct ntru_hash hash;

	ntru_hash_init(&hash, &ntru_sha256);
	ntru_hash_update(&hash, LABEL, sizeof(LABEL) - 1);
	ntru_hash_update(&hash, m, NTRU_SECRET_SIZE);
	ntru_hash_update(&hash, key->fingerprint, sizeof(key->fingerprint));
	ntru_hash_update(&hash, ciphertext, key->set->info.ciphertext_size);
	int error = ntru_hash_final(&hash, m);

	ntru_wipe_stack();
	return error;
}

#endif

#ifdef CONFIG_NTRU_ENCRYPT

int SVES_ENTRY(kem_encapsulate)(const struct ntru_ctx *ctx, const struct ntru_public_key *key,
				uint8_t *ciphertext, size_t ciphertext_size,
				uint8_t secret[NTRU_SECRET_SIZE])
{
	int result = -EINVAL;

	if (secret == NULL) {
		return -EINVAL;
	}
	if (ctx != NULL && ctx->random != NULL) {
		result = ntru_scheme_random(ctx, secret, NTRU_SECRET_SIZE);
	}
	if (result == 0) {
		result = SVES_ENTRY(encrypt)(ctx, key, secret, NTRU_SECRET_SIZE, ciphertext,
					     ciphertext_size);
	}
	if (result > 0) {
		int error = derive(secret, key, ciphertext);

		result = error == 0 ? result : error;
	}
	if (result < 0) {
		ntru_wipe(secret, NTRU_SECRET_SIZE);
		if (key != NULL && key->set != NULL && ciphertext != NULL &&
		    ciphertext_size >= key->set->info.ciphertext_size) {
			ntru_wipe(ciphertext, key->set->info.ciphertext_size);
		}
	}
	return result;
}

#endif

#ifdef CONFIG_NTRU_DECRYPT

int SVES_ENTRY(kem_decapsulate)(const struct ntru_ctx *ctx, const struct ntru_private_key *key,
				const uint8_t *ciphertext, size_t ciphertext_len,
				uint8_t secret[NTRU_SECRET_SIZE])
{
	int result;

	if (secret == NULL) {
		return -EINVAL;
	}
	result = ntru_sves_decrypt_exact(ctx, key, ciphertext, ciphertext_len, secret,
					 NTRU_SECRET_SIZE);
	if (result >= 0) {
		result = derive(secret, &key->public_key, ciphertext);
	}
	if (result < 0) {
		ntru_wipe(secret, NTRU_SECRET_SIZE);
	}
	return result;
}

#endif
