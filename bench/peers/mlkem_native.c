/* SPDX-License-Identifier: Apache-2.0 */

/* mlkem-native, on the inside of PQClean's Keccak: its SHAKE functions would need a heap. */

#include <fips202.c>
#include <kem.h>
#include <peer_keccak.h>
#include <randombytes.h>

#include "peer.h"

#define SHAKE_PADDING 0x1F

struct keys {
	uint8_t public_key[MLKEM_INDCCA_PUBLICKEYBYTES];
	uint8_t private_key[MLKEM_INDCCA_SECRETKEYBYTES];
};

void mlk_shake128_absorb_once(mlk_shake128ctx *state, const uint8_t *in, size_t len)
{
	keccak_absorb(state->lanes, SHAKE128_RATE, in, len, SHAKE_PADDING);
}

void mlk_shake128_squeezeblocks(uint8_t *out, size_t blocks, mlk_shake128ctx *state)
{
	keccak_squeezeblocks(out, blocks, state->lanes, SHAKE128_RATE);
}

/* ML-KEM-768 never asks for more than a block. */
void mlk_shake256(uint8_t *out, size_t out_len, const uint8_t *in, size_t len)
{
	uint64_t lanes[25];

	keccak_absorb(lanes, SHAKE256_RATE, in, len, SHAKE_PADDING);
	KeccakF1600_StatePermute(lanes);
	for (size_t i = 0; i < out_len / 8; i++) {
		store64(&out[8 * i], lanes[i]);
	}
}

int randombytes(uint8_t *out, size_t len)
{
	return peer_random(NULL, out, len);
}

size_t peer_public_size(void)
{
	return MLKEM_INDCCA_PUBLICKEYBYTES;
}

size_t peer_ciphertext_size(void)
{
	return MLKEM_INDCCA_CIPHERTEXTBYTES;
}

int peer_keygen(void *keys)
{
	struct keys *pair = keys;

	return mlk_kem_keypair(pair->public_key, pair->private_key, NULL);
}

int peer_load(void *keys, int with_private)
{
	(void)keys;
	(void)with_private;
	return 0;
}

int peer_encrypt(void *keys, uint8_t *ciphertext, uint8_t *secret)
{
	return mlk_kem_enc(ciphertext, secret, ((struct keys *)keys)->public_key, NULL);
}

int peer_decrypt(void *keys, uint8_t *ciphertext, uint8_t *secret)
{
	return mlk_kem_dec(secret, ciphertext, ((struct keys *)keys)->private_key, NULL);
}
