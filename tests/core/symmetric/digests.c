/* SPDX-License-Identifier: Apache-2.0 */

/* One-call forms of the hash interfaces, for test_hash.py. */

#include "symmetric/hmac.h"

int digest(size_t size, const uint8_t *data, size_t len, size_t split, uint8_t *out);
int long_digest(size_t size, const uint8_t *data, size_t len, size_t split, uint8_t *out);
int mac(const uint8_t *key, const uint8_t *data, size_t len, uint8_t *out);

int digest(size_t size, const uint8_t *data, size_t len, size_t split, uint8_t *out)
{
	struct ntru_hash hash;

	ntru_hash_init(&hash, size == NTRU_SHA1_SIZE ? &ntru_sha1 : &ntru_sha256);
	ntru_hash_update(&hash, data, split);
	ntru_hash_update(&hash, data + split, len - split);
	return ntru_hash_final(&hash, out);
}

#ifdef CONFIG_NTRU_NEEDS_SNTRUP

int long_digest(size_t size, const uint8_t *data, size_t len, size_t split, uint8_t *out)
{
	struct ntru_sha512 hash;

	ntru_sha512_init(&hash);
	ntru_sha512_update(&hash, data, split);
	ntru_sha512_update(&hash, data + split, len - split);
	return ntru_sha512_final(&hash, out, size);
}

#endif

int mac(const uint8_t *key, const uint8_t *data, size_t len, uint8_t *out)
{
	struct ntru_hmac hmac;

	ntru_hmac_init(&hmac, key);
	ntru_hmac_update(&hmac, data, len);
	return ntru_hmac_final(&hmac, out);
}
