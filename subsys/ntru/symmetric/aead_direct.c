/* SPDX-License-Identifier: Apache-2.0 */

/* The AEAD through Mbed TLS's own interface, which needs no heap. */

#include "symmetric/aead.h"

#ifdef CONFIG_NTRU_AEAD_DIRECT

#include <errno.h>

#include <mbedtls/chachapoly.h>

#include "base/ct.h"
#include "base/wipe.h"

/* Neither is inlined, so that their frames lie below that of the caller that wipes the stack. */
NTRU_NOINLINE int ntru_aead_encrypt(const uint8_t key[NTRU_AEAD_KEY_SIZE],
				    const uint8_t nonce[NTRU_AEAD_NONCE_SIZE],
				    const uint8_t *associated, size_t associated_len,
				    const uint8_t *plaintext, size_t len, uint8_t *ciphertext)
{
	mbedtls_chachapoly_context cipher;

	mbedtls_chachapoly_init(&cipher);
	int status = mbedtls_chachapoly_setkey(&cipher, key);

	if (status == 0) {
		status = mbedtls_chachapoly_encrypt_and_tag(&cipher, len, nonce, associated,
							    associated_len, plaintext, ciphertext,
							    ciphertext + len);
	}
	mbedtls_chachapoly_free(&cipher);
	if (status != 0) {
		ntru_wipe(ciphertext, len + NTRU_AEAD_TAG_SIZE);
		return -EIO;
	}
	return 0;
}

/* The tag is compared here: with LTO, Clang makes Mbed TLS's comparison stop at a wrong byte. */
NTRU_NOINLINE int ntru_aead_decrypt(const uint8_t key[NTRU_AEAD_KEY_SIZE],
				    const uint8_t nonce[NTRU_AEAD_NONCE_SIZE],
				    const uint8_t *associated, size_t associated_len,
				    const uint8_t *ciphertext, size_t len, uint8_t *plaintext)
{
	mbedtls_chachapoly_context cipher;
	uint8_t tag[NTRU_AEAD_TAG_SIZE];

	mbedtls_chachapoly_init(&cipher);
	int status = mbedtls_chachapoly_setkey(&cipher, key);

	if (status == 0) {
		status = mbedtls_chachapoly_starts(&cipher, nonce, MBEDTLS_CHACHAPOLY_DECRYPT);
	}
	if (status == 0) {
		status = mbedtls_chachapoly_update_aad(&cipher, associated, associated_len);
	}
	if (status == 0) {
		status = mbedtls_chachapoly_update(&cipher, len, ciphertext, plaintext);
	}
	if (status == 0) {
		status = mbedtls_chachapoly_finish(&cipher, tag);
	}
	mbedtls_chachapoly_free(&cipher);
	if (status == 0 && ct_reveal(ct_nonzero(ct_differ(tag, ciphertext + len, sizeof(tag))))) {
		status = MBEDTLS_ERR_CHACHAPOLY_AUTH_FAILED;
	}
	if (status != 0) {
		ntru_wipe(plaintext, len);
		return status == MBEDTLS_ERR_CHACHAPOLY_AUTH_FAILED ? -EBADMSG : -EIO;
	}
	return 0;
}

#endif /* CONFIG_NTRU_AEAD_DIRECT */
