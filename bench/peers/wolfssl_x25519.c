/* SPDX-License-Identifier: Apache-2.0 */

/* wolfSSL's X25519 ladder as a KEM: the ciphertext is a fresh public key. Nothing is hashed. */

#include <wolfssl/wolfcrypt/settings.h>
#include <wolfssl/wolfcrypt/fe_operations.h>

#include "peer.h"

#define SIZE 32

struct keys {
	uint8_t point[SIZE];
	uint8_t scalar[SIZE];
};

static int generate(uint8_t *scalar, uint8_t *point)
{
	static const uint8_t base[SIZE] __attribute__((aligned(4))) = {9};

	peer_random(NULL, scalar, SIZE);
	scalar[0] &= 0xF8;
	scalar[SIZE - 1] = (scalar[SIZE - 1] & 0x7F) | 0x40;
	return curve25519(point, scalar, base);
}

size_t peer_public_size(void)
{
	return SIZE;
}

size_t peer_ciphertext_size(void)
{
	return SIZE;
}

int peer_keygen(void *keys)
{
	struct keys *pair = keys;

	return generate(pair->scalar, pair->point);
}

int peer_load(void *keys, int with_private)
{
	(void)keys;
	(void)with_private;
	return 0;
}

int peer_encrypt(void *keys, uint8_t *ciphertext, uint8_t *secret)
{
	uint8_t scalar[SIZE] __attribute__((aligned(4)));

	/* Each operation gets the same random bytes. Skip one, or the two key pairs would be equal.
	 */
	return peer_random(NULL, scalar, 1) || generate(scalar, ciphertext) ||
	       curve25519(secret, scalar, ((struct keys *)keys)->point);
}

int peer_decrypt(void *keys, uint8_t *ciphertext, uint8_t *secret)
{
	return curve25519(secret, ((struct keys *)keys)->scalar, ciphertext);
}
