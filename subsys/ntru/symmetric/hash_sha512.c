/* SPDX-License-Identifier: Apache-2.0 */

/* hash.h's SHA-512 over its compression function. Inputs are shorter than 2^32 bytes. */

#include "symmetric/sha.h"
#include "symmetric/sha512.h"

#if defined(WITH_SHA512) && !defined(CONFIG_NTRU_HASH_PSA)

#include "base/wipe.h"
#include "base/words.h"

/* The target is little-endian, so byte i of a block or a digest is at i ^ 7 among its numbers. */
NTRU_INLINE uint8_t *block_of(struct ntru_sha512 *hash)
{
	return (uint8_t *)(hash->work + 8);
}

void ntru_sha512_init(struct ntru_sha512 *hash)
{
	hash->length = 0;
	ntru_blocks_copy(hash->state, ntru_sha512_initial, 2);
}

void ntru_sha512_update(struct ntru_sha512 *hash, const void *data, size_t len)
{
	const uint8_t *in = data;
	uint8_t *block = block_of(hash);
	size_t at = hash->length % NTRU_SHA512_BLOCK;

	hash->length += (uint32_t)len;
	while (len > 0) {
		if (at % 8 == 0 && len >= 8) {
			size_t whole =
				len < NTRU_SHA512_BLOCK - at ? len / 8 * 8 : NTRU_SHA512_BLOCK - at;
			ntru_word *to = (ntru_word *)(block + at);

			for (const uint8_t *end = in + whole; in != end; in += 8, to += 2) {
				to[1] = word_load_big(in);
				to[0] = word_load_big(in + 4);
			}
			at += whole;
			len -= whole;
		} else {
			block[at++ ^ 7U] = *in++;
			len--;
		}
		if (at == NTRU_SHA512_BLOCK) {
			ntru_sha512_compress(hash->state, hash->work);
			at = 0;
		}
	}
}

int ntru_sha512_final(struct ntru_sha512 *hash, uint8_t *digest, size_t size)
{
	uint8_t *block = block_of(hash);
	ntru_word *words = (ntru_word *)block;
	size_t at = hash->length % NTRU_SHA512_BLOCK;
	uint8_t padding = 0x80;

	do {
		block[at++ ^ 7U] = padding;
		padding = 0;
	} while (at % 8 != 0);
	/* What this clears beyond the block is only schedule. */
	ntru_blocks_zero(block + at, NTRU_SHA512_BLOCK / 32);
	if (at > NTRU_SHA512_BLOCK - 16) {
		ntru_sha512_compress(hash->state, hash->work);
		ntru_blocks_zero(block, NTRU_SHA512_BLOCK / 32);
	}
	words[30] = hash->length << 3;
	words[31] = hash->length >> 29;
	ntru_sha512_compress(hash->state, hash->work);
	for (size_t i = 0; i < size; i++) {
		digest[i] = ((const uint8_t *)hash->state)[i ^ 7U];
	}
	ntru_wipe(hash, sizeof(*hash));
	return 0;
}

#endif
