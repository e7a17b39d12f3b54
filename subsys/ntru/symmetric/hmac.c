/* SPDX-License-Identifier: Apache-2.0 */

#include "symmetric/hmac.h"

#include <string.h>

#include "base/wipe.h"
#include "base/words.h"
#include "symmetric/sha.h"

#define INNER_PAD 0x36
#define OUTER_PAD 0x5c
#define KEY_WORDS (NTRU_SHA256_SIZE / 4)

/*
 * start() begins a hash with the padded key. save() and resume() do that in two steps, of which the
 * second may be repeated. PSA hides its state, so there the first step only keeps the key.
 */
#ifdef CONFIG_NTRU_HASH_PSA

static void start(struct ntru_hash *hash, const uint8_t *key, uint8_t pad)
{
	uint8_t block[NTRU_HASH_BLOCK];

	for (size_t i = 0; i < NTRU_SHA256_SIZE; i++) {
		block[i] = key[i] ^ pad;
		block[NTRU_SHA256_SIZE + i] = pad;
	}
	ntru_hash_init(hash, &ntru_sha256);
	ntru_hash_update(hash, block, sizeof(block));
	ntru_wipe(block, sizeof(block));
}

static void save(struct ntru_hash *hash, uint32_t *saved, const uint8_t *key, uint8_t pad)
{
	(void)hash, (void)pad;
	memcpy(saved, key, NTRU_SHA256_SIZE);
}

static void resume(struct ntru_hash *hash, const uint32_t *saved, uint8_t pad)
{
	start(hash, (const uint8_t *)saved, pad);
}

#else

static void start(struct ntru_hash *hash, const uint8_t *key, uint8_t pad)
{
	const uint32_t pads = pad * UINT32_C(0x01010101);

	ntru_hash_init(hash, &ntru_sha256);
	ntru_hash_load(hash->block, key, NTRU_SHA256_SIZE);
	for (uint32_t *word = hash->block; word != hash->block + KEY_WORDS; word++) {
		word[0] ^= pads;
		word[KEY_WORDS] = pads;
	}
	ntru_sha256.compress(hash->state, hash->block);
	hash->length = NTRU_HASH_BLOCK;
}

static void save(struct ntru_hash *hash, uint32_t *saved, const uint8_t *key, uint8_t pad)
{
	start(hash, key, pad);
	ntru_blocks_copy(saved, hash->state, 1);
}

static void resume(struct ntru_hash *hash, const uint32_t *saved, uint8_t pad)
{
	(void)pad;
	hash->algorithm = &ntru_sha256;
	hash->length = NTRU_HASH_BLOCK;
	ntru_blocks_copy(hash->state, saved, 1);
}

#endif

void ntru_hmac_init(struct ntru_hmac *hmac, const uint8_t key[NTRU_SHA256_SIZE])
{
	save(&hmac->hash, hmac->outer, key, OUTER_PAD);
	start(&hmac->hash, key, INNER_PAD);
}

void ntru_hmac_update(struct ntru_hmac *hmac, const void *data, size_t len)
{
	ntru_hash_update(&hmac->hash, data, len);
}

NTRU_INLINE int finish(struct ntru_hmac *hmac, uint8_t *mac)
{
	int error = ntru_hash_final(&hmac->hash, mac);

	if (error == 0) {
		resume(&hmac->hash, hmac->outer, OUTER_PAD);
		ntru_hash_update(&hmac->hash, mac, NTRU_SHA256_SIZE);
		error = ntru_hash_final(&hmac->hash, mac);
	}
	return error;
}

int ntru_hmac_final(struct ntru_hmac *hmac, uint8_t mac[NTRU_SHA256_SIZE])
{
	int error = finish(hmac, mac);

	ntru_wipe(hmac->outer, sizeof(hmac->outer));
	return error;
}

int ntru_hkdf(const uint8_t *salt, const void *secret, size_t secret_len, const void *info,
	      size_t info_len, uint8_t *out, size_t out_len)
{
	static const uint8_t no_salt[NTRU_SHA256_SIZE];
	struct ntru_hmac hmac;
	uint32_t inner[KEY_WORDS];
	uint8_t block[NTRU_SHA256_SIZE];
	uint8_t counter = 1;
	int error;

	ntru_hmac_init(&hmac, salt != NULL ? salt : no_salt);
	ntru_hmac_update(&hmac, secret, secret_len);
	error = finish(&hmac, block);

	for (size_t at = 0; at < out_len && error == 0; at += sizeof(block), counter++) {
		size_t left = out_len - at;

		if (at == 0) {
			save(&hmac.hash, inner, block, INNER_PAD);
			save(&hmac.hash, hmac.outer, block, OUTER_PAD);
		}
		resume(&hmac.hash, inner, INNER_PAD);
		ntru_hmac_update(&hmac, block, at == 0 ? 0 : sizeof(block));
		ntru_hmac_update(&hmac, info, info_len);
		ntru_hmac_update(&hmac, &counter, 1);
		error = finish(&hmac, block);
		memcpy(out + at, block, left < sizeof(block) ? left : sizeof(block));
	}
	if (error != 0) {
		ntru_wipe(out, out_len);
	}
	ntru_wipe(hmac.outer, sizeof(hmac.outer));
	ntru_wipe(inner, sizeof(inner));
	ntru_wipe(block, sizeof(block));
	return error;
}
