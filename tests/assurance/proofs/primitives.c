/* SPDX-License-Identifier: Apache-2.0 */

/* Stand-ins for hashing and wiping. Each checks its arguments, and a digest is any bytes. */

#include <string.h>

#include "base/wipe.h"
#include "seal/scrub.h"
#include "proof.h"
#include "symmetric/hmac.h"

const struct ntru_hash_algorithm ntru_sha1 = {.size = NTRU_SHA1_SIZE};
const struct ntru_hash_algorithm ntru_sha256 = {.size = NTRU_SHA256_SIZE};

void ntru_hash_init(struct ntru_hash *hash, const struct ntru_hash_algorithm *algorithm)
{
	hash->algorithm = algorithm;
}

void ntru_hash_update(struct ntru_hash *hash, const void *data, size_t len)
{
	READABLE(data, len);
}

int ntru_hash_final(struct ntru_hash *hash, uint8_t *digest)
{
	for (size_t i = 0; i < hash->algorithm->size; i++) {
		digest[i] = nondet_u8();
	}
	return any_status();
}

void ntru_hmac_init(struct ntru_hmac *hmac, const uint8_t key[NTRU_SHA256_SIZE])
{
	READABLE(key, NTRU_SHA256_SIZE);
	ntru_hash_init(&hmac->hash, &ntru_sha256);
}

void ntru_hmac_update(struct ntru_hmac *hmac, const void *data, size_t len)
{
	READABLE(data, len);
}

int ntru_hmac_final(struct ntru_hmac *hmac, uint8_t mac[NTRU_SHA256_SIZE])
{
	return ntru_hash_final(&hmac->hash, mac);
}

void ntru_wipe(void *memory, size_t len)
{
	memset(memory, 0, len);
}

void ntru_wipe_stack(void)
{
}

void ntru_link_scrub_stack(void)
{
}
