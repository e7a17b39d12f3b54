/* SPDX-License-Identifier: Apache-2.0 */

/* wolfSSL's ML-KEM-768. It works on a decoded key, which also keeps the public key's hash. */

#include <wolfssl/wolfcrypt/settings.h>
#include <wolfssl/wolfcrypt/wc_mlkem.h>

#include "peer.h"

struct keys {
	uint8_t public_key[WC_ML_KEM_768_PUBLIC_KEY_SIZE];
	MlKemKey decoded;
};

size_t peer_public_size(void)
{
	return WC_ML_KEM_768_PUBLIC_KEY_SIZE;
}

size_t peer_ciphertext_size(void)
{
	return WC_ML_KEM_768_CIPHER_TEXT_SIZE;
}

int peer_keygen(void *keys)
{
	struct keys *pair = keys;
	uint8_t seed[WC_ML_KEM_MAKEKEY_RAND_SZ];

	return peer_random(NULL, seed, sizeof(seed)) ||
	       wc_MlKemKey_Init(&pair->decoded, WC_ML_KEM_768, NULL, INVALID_DEVID) ||
	       wc_MlKemKey_MakeKeyWithRandom(&pair->decoded, seed, sizeof(seed)) ||
	       wc_MlKemKey_EncodePublicKey(&pair->decoded, pair->public_key, peer_public_size());
}

int peer_load(void *keys, int with_private)
{
	(void)keys;
	(void)with_private;
	return 0;
}

int peer_encrypt(void *keys, uint8_t *ciphertext, uint8_t *secret)
{
	uint8_t seed[WC_ML_KEM_ENC_RAND_SZ];

	return peer_random(NULL, seed, sizeof(seed)) ||
	       wc_MlKemKey_EncapsulateWithRandom(&((struct keys *)keys)->decoded, ciphertext,
						 secret, seed, sizeof(seed));
}

int peer_decrypt(void *keys, uint8_t *ciphertext, uint8_t *secret)
{
	return wc_MlKemKey_Decapsulate(&((struct keys *)keys)->decoded, secret, ciphertext,
				       peer_ciphertext_size());
}
