/* SPDX-License-Identifier: Apache-2.0 */

/* The built-in AEAD's buffers, and its verdict on a tag. The key stream and the tag may be any. */

#include "symmetric/aead_direct.c"

#include "proof.h"

#define LONGEST_TEXT       70
#define LONGEST_ASSOCIATED 20

static uint8_t computed[NTRU_AEAD_TAG_SIZE];
static const void *wiped;
static size_t wiped_len;

void ntru_chacha20_block(ntru_word *out, const ntru_word *state)
{
	READABLE(state, NTRU_CHACHA20_BLOCK);
	for (size_t i = 0; i < NTRU_CHACHA20_WORDS; i++) {
		out[i] = nondet_u32();
	}
}

void ntru_poly1305_init(struct ntru_poly1305 *poly, uint8_t r[NTRU_POLY1305_BLOCK])
{
	WRITABLE(r, NTRU_POLY1305_BLOCK);
}

void ntru_poly1305_block(struct ntru_poly1305 *poly, const uint8_t block[NTRU_POLY1305_BLOCK])
{
	READABLE(block, NTRU_POLY1305_BLOCK);
}

void ntru_poly1305_final(struct ntru_poly1305 *poly, const uint8_t s[NTRU_POLY1305_BLOCK],
			 uint8_t tag[NTRU_POLY1305_BLOCK])
{
	for (size_t i = 0; i < NTRU_POLY1305_BLOCK; i++) {
		tag[i] = computed[i] = nondet_u8();
	}
}

void ntru_wipe(void *memory, size_t len)
{
	WRITABLE(memory, len);
	if (__CPROVER_DYNAMIC_OBJECT(memory)) {
		wiped = memory;
		wiped_len = len;
	}
}

void prove_aead(void)
{
	const size_t len = nondet_size();
	const size_t extra_len = nondet_size();

	ASSUME(len <= LONGEST_TEXT && extra_len <= LONGEST_ASSOCIATED);

	const uint8_t *key = any_bytes(NTRU_AEAD_KEY_SIZE);
	const uint8_t *nonce = any_bytes(NTRU_AEAD_NONCE_SIZE);
	const uint8_t *extra = any_bytes(extra_len);
	const uint8_t *sealed = any_bytes(len + NTRU_AEAD_TAG_SIZE);
	uint8_t *text = any_bytes(len);
	const int result = ntru_aead_decrypt(key, nonce, extra, extra_len, sealed, len, text);
	bool right = true;

	for (size_t i = 0; i < NTRU_AEAD_TAG_SIZE; i++) {
		right = right && sealed[len + i] == computed[i];
	}
	CLAIM(result == (right ? 0 : -EBADMSG), "only the right tag passes");
	CLAIM(right || (wiped == text && wiped_len == len), "a refusal wipes the output");
	REACH(right && len == LONGEST_TEXT, "the longest text");
	ntru_aead_encrypt(key, nonce, extra, extra_len, text, len,
			  any_bytes(len + NTRU_AEAD_TAG_SIZE));
}
