/* SPDX-License-Identifier: Apache-2.0 */

/* hash.h over the PSA Crypto API. */

#include "symmetric/hash.h"

#ifdef CONFIG_NTRU_HASH_PSA

#include <errno.h>

#include "base/wipe.h"

const struct ntru_hash_algorithm ntru_sha1 = {.size = NTRU_SHA1_SIZE, .psa = PSA_ALG_SHA_1};
const struct ntru_hash_algorithm ntru_sha256 = {.size = NTRU_SHA256_SIZE, .psa = PSA_ALG_SHA_256};

void ntru_hash_init(struct ntru_hash *hash, const struct ntru_hash_algorithm *algorithm)
{
	hash->algorithm = algorithm;
	hash->operation = psa_hash_operation_init();
	/* Once it has succeeded, this returns at once. */
	hash->status = psa_crypto_init();
	if (hash->status == PSA_SUCCESS) {
		hash->status = psa_hash_setup(&hash->operation, algorithm->psa);
	}
}

void ntru_hash_update(struct ntru_hash *hash, const void *data, size_t len)
{
	if (hash->status == PSA_SUCCESS) {
		hash->status = psa_hash_update(&hash->operation, data, len);
	}
}

int ntru_hash_final(struct ntru_hash *hash, uint8_t *digest)
{
	size_t size = hash->algorithm->size;
	psa_status_t status = hash->status;
	size_t written;

	if (status == PSA_SUCCESS) {
		status = psa_hash_finish(&hash->operation, digest, size, &written);
	}
	if (status != PSA_SUCCESS) {
		(void)psa_hash_abort(&hash->operation);
		ntru_wipe(digest, size);
	}
	ntru_wipe(hash, sizeof(*hash));
	return status == PSA_SUCCESS ? 0 : -EIO;
}

#ifdef WITH_SHA512

void ntru_sha512_init(struct ntru_sha512 *hash)
{
	static const struct ntru_hash_algorithm sha512 = {.size = NTRU_SHA512_SIZE,
							  .psa = PSA_ALG_SHA_512};

	ntru_hash_init(&hash->hash, &sha512);
}

void ntru_sha512_update(struct ntru_sha512 *hash, const void *data, size_t len)
{
	ntru_hash_update(&hash->hash, data, len);
}

int ntru_sha512_final(struct ntru_sha512 *hash, uint8_t *digest, size_t size)
{
	int error = ntru_hash_final(&hash->hash, hash->digest);

	for (size_t i = 0; i < size; i++) {
		digest[i] = hash->digest[i];
	}
	ntru_wipe(hash->digest, sizeof(hash->digest));
	return error;
}

#endif
#endif
