/* SPDX-License-Identifier: Apache-2.0 */

/* The built-in AEAD (RFC 8439, section 2.8). It needs no heap, and cannot fail. */

#include "symmetric/aead.h"

#ifdef CONFIG_NTRU_AEAD_DIRECT

#include <errno.h>

#include "base/ct.h"
#include "base/wipe.h"
#include "symmetric/chacha20.h"
#include "symmetric/poly1305.h"

/* Places in ChaCha20's state. */
enum {
	KEY = 4,
	COUNTER = 12,
	NONCE = 13,
};

struct cipher {
	uint32_t state[NTRU_CHACHA20_WORDS];
	union {
		uint32_t words[NTRU_CHACHA20_WORDS];
		uint8_t bytes[NTRU_CHACHA20_BLOCK];
		/* Block 0 is Poly1305's key. Its second half is unused, and serves to pad in. */
		struct {
			uint8_t r[NTRU_POLY1305_BLOCK];
			uint8_t s[NTRU_POLY1305_BLOCK];
			union {
				uint32_t words[NTRU_POLY1305_BLOCK / 4];
				uint8_t bytes[NTRU_POLY1305_BLOCK];
			} padded;
		};
	} stream;
	struct ntru_poly1305 poly;
};

static void load(uint32_t *out, const uint8_t *in, size_t size)
{
	for (const uint8_t *end = in + size; in != end; in += 4) {
		*out++ = (uint32_t)in[3] << 24 | (uint32_t)in[2] << 16 | (uint32_t)in[1] << 8 |
			 in[0];
	}
}

static void start(struct cipher *cipher, const uint8_t *key, const uint8_t *nonce)
{
	/* "expand 32-byte k" */
	cipher->state[0] = UINT32_C(0x61707865);
	cipher->state[1] = UINT32_C(0x3320646e);
	cipher->state[2] = UINT32_C(0x79622d32);
	cipher->state[3] = UINT32_C(0x6b206574);
	load(cipher->state + KEY, key, NTRU_AEAD_KEY_SIZE);
	load(cipher->state + NONCE, nonce, NTRU_AEAD_NONCE_SIZE);
}

/* At least one byte. Not inlined, so that its loop has the registers to itself. */
static NTRU_NOINLINE void add_bytes(uint8_t *out, const uint8_t *in, const uint8_t *stream,
				    size_t len)
{
	do {
		len--;
		out[len] = in[len] ^ stream[len];
	} while (len > 0);
}

static void add_stream(struct cipher *cipher, const uint8_t *in, size_t len, uint8_t *out)
{
	for (cipher->state[COUNTER] = 1; len > 0; cipher->state[COUNTER]++) {
		const size_t step = len < NTRU_CHACHA20_BLOCK ? len : NTRU_CHACHA20_BLOCK;

		ntru_chacha20_block(cipher->stream.words, cipher->state);
		add_bytes(out, in, cipher->stream.bytes, step);
		in += step;
		out += step;
		len -= step;
	}
}

static void absorb_padded(struct cipher *cipher, const uint8_t *data, size_t len)
{
	for (; len >= NTRU_POLY1305_BLOCK; len -= NTRU_POLY1305_BLOCK) {
		ntru_poly1305_block(&cipher->poly, data);
		data += NTRU_POLY1305_BLOCK;
	}
	if (len > 0) {
		uint32_t *words = cipher->stream.padded.words;
		uint8_t *bytes = cipher->stream.padded.bytes;

		words[0] = words[1] = words[2] = words[3] = 0;
		do {
			len--;
			bytes[len] = data[len];
		} while (len > 0);
		ntru_poly1305_block(&cipher->poly, bytes);
	}
}

static void authenticate(struct cipher *cipher, const uint8_t *associated, size_t associated_len,
			 const uint8_t *ciphertext, size_t len, uint8_t *tag)
{
	uint32_t *lengths = cipher->stream.padded.words;

	cipher->state[COUNTER] = 0;
	ntru_chacha20_block(cipher->stream.words, cipher->state);
	ntru_poly1305_init(&cipher->poly, cipher->stream.r);
	absorb_padded(cipher, associated, associated_len);
	absorb_padded(cipher, ciphertext, len);
	lengths[0] = (uint32_t)associated_len;
	lengths[1] = (uint32_t)((uint64_t)associated_len >> 32);
	lengths[2] = (uint32_t)len;
	lengths[3] = (uint32_t)((uint64_t)len >> 32);
	ntru_poly1305_block(&cipher->poly, cipher->stream.padded.bytes);
	ntru_poly1305_final(&cipher->poly, cipher->stream.s, tag);
}

/* Neither is inlined, so that their frames lie below that of the caller that wipes the stack. */

NTRU_NOINLINE int ntru_aead_encrypt(const uint8_t key[NTRU_AEAD_KEY_SIZE],
				    const uint8_t nonce[NTRU_AEAD_NONCE_SIZE],
				    const uint8_t *associated, size_t associated_len,
				    const uint8_t *plaintext, size_t len, uint8_t *ciphertext)
{
	struct cipher cipher;

	start(&cipher, key, nonce);
	add_stream(&cipher, plaintext, len, ciphertext);
	authenticate(&cipher, associated, associated_len, ciphertext, len, ciphertext + len);
	ntru_wipe(&cipher, sizeof(cipher));
	return 0;
}

NTRU_NOINLINE int ntru_aead_decrypt(const uint8_t key[NTRU_AEAD_KEY_SIZE],
				    const uint8_t nonce[NTRU_AEAD_NONCE_SIZE],
				    const uint8_t *associated, size_t associated_len,
				    const uint8_t *ciphertext, size_t len, uint8_t *plaintext)
{
	struct cipher cipher;
	uint8_t *tag = cipher.stream.s;
	int err = 0;

	start(&cipher, key, nonce);
	authenticate(&cipher, associated, associated_len, ciphertext, len, tag);
	if (ct_reveal(ct_nonzero(ct_differ(tag, ciphertext + len, NTRU_AEAD_TAG_SIZE))) == 0) {
		add_stream(&cipher, ciphertext, len, plaintext);
	} else {
		ntru_wipe(plaintext, len);
		err = -EBADMSG;
	}
	ntru_wipe(&cipher, sizeof(cipher));
	return err;
}

#endif /* CONFIG_NTRU_AEAD_DIRECT */
