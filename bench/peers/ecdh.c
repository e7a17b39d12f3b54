/* SPDX-License-Identifier: Apache-2.0 */

/* Mbed TLS's Diffie-Hellman as a KEM: the ciphertext is a fresh public key. Nothing is hashed. */

#include <mbedtls/ecdh.h>

#include "peer.h"

#ifndef PEER_CURVE
#define PEER_CURVE MBEDTLS_ECP_DP_SECP256R1
#define PEER_BITS  256
#endif
#define SCALAR_SIZE ((PEER_BITS + 7) / 8)
#define POINT_SIZE  (PEER_CURVE == MBEDTLS_ECP_DP_CURVE25519 ? SCALAR_SIZE : 1 + 2 * SCALAR_SIZE)

struct keys {
	uint8_t scalar[SCALAR_SIZE];
	uint8_t point[POINT_SIZE];
};

/* These start as zeros, and keep their heap memory from one call to the next. */
static mbedtls_ecp_group group;
static mbedtls_ecp_point point;
static mbedtls_mpi scalar;
static mbedtls_mpi shared;

static int generate(uint8_t *out)
{
	size_t len;

	return mbedtls_ecdh_gen_public(&group, &scalar, &point, peer_random, NULL) ||
	       mbedtls_ecp_point_write_binary(&group, &point, MBEDTLS_ECP_PF_UNCOMPRESSED, &len,
					      out, POINT_SIZE);
}

static int agree(const uint8_t *theirs, uint8_t *secret)
{
	return mbedtls_ecp_point_read_binary(&group, &point, theirs, POINT_SIZE) ||
	       mbedtls_ecdh_compute_shared(&group, &shared, &point, &scalar, peer_random, NULL) ||
	       mbedtls_mpi_write_binary(&shared, secret, SCALAR_SIZE);
}

size_t peer_public_size(void)
{
	return POINT_SIZE;
}

size_t peer_ciphertext_size(void)
{
	return POINT_SIZE;
}

int peer_keygen(void *keys)
{
	struct keys *pair = keys;

	return generate(pair->point) ||
	       mbedtls_mpi_write_binary(&scalar, pair->scalar, SCALAR_SIZE);
}

int peer_load(void *keys, int with_private)
{
	const struct keys *pair = keys;

	return mbedtls_ecp_group_load(&group, PEER_CURVE) ||
	       (with_private && mbedtls_mpi_read_binary(&scalar, pair->scalar, SCALAR_SIZE));
}

int peer_encrypt(void *keys, uint8_t *ciphertext, uint8_t *secret)
{
	return generate(ciphertext) || agree(((struct keys *)keys)->point, secret);
}

int peer_decrypt(void *keys, uint8_t *ciphertext, uint8_t *secret)
{
	(void)keys;
	return agree(ciphertext, secret);
}
