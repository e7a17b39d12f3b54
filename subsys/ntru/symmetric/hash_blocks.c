/* SPDX-License-Identifier: Apache-2.0 */

/* hash.h over a compression function. Inputs are shorter than 2^32 bytes. */

#include "symmetric/hash.h"

#ifndef CONFIG_NTRU_HASH_PSA

#include "base/wipe.h"
#include "base/words.h"
#include "symmetric/sha.h"

void ntru_hash_init(struct ntru_hash *hash, const struct ntru_hash_algorithm *algorithm)
{
	hash->algorithm = algorithm;
	hash->length = 0;
	ntru_blocks_copy(hash->state, algorithm->initial, 1);
}

#if !(defined(CONFIG_NTRU_ASM) && __ARM_ARCH_ISA_THUMB < 2)
void ntru_hash_load(ntru_word *out, const uint8_t *in, size_t len)
{
	for (const uint8_t *end = in + len; in != end; in += 4) {
		*out++ = word_load_big(in);
	}
}
#endif

void ntru_hash_update(struct ntru_hash *hash, const void *data, size_t len)
{
	const uint8_t *in = data;
	size_t at = hash->length % NTRU_HASH_BLOCK;

	hash->length += (uint32_t)len;
	while (len > 0) {
		if (at % 4 == 0 && len >= 4) {
			const size_t room = NTRU_HASH_BLOCK - at;
			const size_t step = len < room ? len / 4 * 4 : room;

			ntru_hash_load(hash->block + at / 4, in, step);
			in += step;
			at += step;
			len -= step;
		} else {
			/* The target is little-endian, and the words are to be big-endian. */
			((uint8_t *)hash->block)[at ^ 3U] = *in++;
			at++;
			len--;
		}
		if (at == NTRU_HASH_BLOCK) {
			hash->algorithm->compress(hash->state, hash->block);
			at = 0;
		}
	}
}

int ntru_hash_final(struct ntru_hash *hash, uint8_t *digest)
{
	const struct ntru_hash_algorithm *algorithm = hash->algorithm;
	size_t at = hash->length % NTRU_HASH_BLOCK;
	uint8_t padding = 0x80;

	do {
		((uint8_t *)hash->block)[at++ ^ 3U] = padding;
		padding = 0;
	} while (at % 4 != 0);
	ntru_blocks_zero(hash->block + at / 4, 2); /* what passes the block falls in the schedule */
	if (at > NTRU_HASH_BLOCK - 8) {
		algorithm->compress(hash->state, hash->block);
		ntru_blocks_zero(hash->block, 2);
	}
	hash->block[14] = hash->length >> 29;
	hash->block[15] = hash->length << 3;
	algorithm->compress(hash->state, hash->block);
	if ((uintptr_t)digest % 4 == 0) {
		/* Reversing the bytes of each word is its own inverse. */
		ntru_hash_load((void *)digest, (const uint8_t *)hash->state, algorithm->size);
	} else {
		for (size_t i = 0; i < algorithm->size / 4U; i++) {
			word_store_big(digest + 4 * i, hash->state[i]);
		}
	}
	ntru_wipe(hash, sizeof(*hash));
	return 0;
}

#endif
