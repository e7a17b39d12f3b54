/* SPDX-License-Identifier: Apache-2.0 */

/*
 * ChaCha20-Poly1305 (RFC 8439): aead_direct.c is the built-in one, and aead_psa.c calls PSA.
 * Functions return 0, or -EIO if the back end fails. After any failure the output is zero. `len` is
 * always that of the plaintext, and is below 2^37; a ciphertext has the tag after it. Input and
 * output may be the very same memory.
 */

#ifndef NTRU_SYMMETRIC_AEAD_H_
#define NTRU_SYMMETRIC_AEAD_H_

#include <stddef.h>
#include <stdint.h>

#define NTRU_AEAD_KEY_SIZE   32
#define NTRU_AEAD_NONCE_SIZE 12
#define NTRU_AEAD_TAG_SIZE   16

int ntru_aead_encrypt(const uint8_t key[NTRU_AEAD_KEY_SIZE],
		      const uint8_t nonce[NTRU_AEAD_NONCE_SIZE], const uint8_t *associated,
		      size_t associated_len, const uint8_t *plaintext, size_t len,
		      uint8_t *ciphertext);

/* Returns -EBADMSG if the tag is wrong. */
int ntru_aead_decrypt(const uint8_t key[NTRU_AEAD_KEY_SIZE],
		      const uint8_t nonce[NTRU_AEAD_NONCE_SIZE], const uint8_t *associated,
		      size_t associated_len, const uint8_t *ciphertext, size_t len,
		      uint8_t *plaintext);

#endif /* NTRU_SYMMETRIC_AEAD_H_ */
