/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Streamlined NTRU Prime in the terms of <ntru/ntru.h>. Each function is the public one of the same
 * name, for a set or a key that dispatch.c has found to be of this scheme.
 *
 * A blob is NTRUEncrypt's header with an OID of our own, and then the standard's public key. A
 * private one goes on with the rest of the standard's private key: f, v, rho and the cached hash.
 */

#ifndef NTRU_KEM_PRIME_H_
#define NTRU_KEM_PRIME_H_

#include "sves/set.h"

#ifdef CONFIG_NTRU_NEEDS_SNTRUP

#include <string.h>

#include "sntrup/sntrup.h"

/* The values of ntru_private_key::form. */
enum {
	PRIME_FORM_BLOB,
	PRIME_FORM_RAW, /* the public key lies between v and rho */
};

/* The length of the standard's public key. */
static inline size_t prime_public_size(const struct ntru_set *set)
{
	return (size_t)set->info.public_key_size - SVES_HEADER_SIZE;
}

/* The length of f and v. */
static inline size_t prime_smalls_size(const struct ntru_set *set)
{
	return 2 * (size_t)set->sntrup->small_size;
}

/* rho and the cached hash. */
static inline const uint8_t *prime_tail(const struct ntru_private_key *key)
{
	const struct ntru_set *set = key->public_key.set;

	return key->secret + prime_smalls_size(set) +
	       (key->form == PRIME_FORM_RAW ? prime_public_size(set) : 0);
}

/* The hash that a public key keeps, or NULL. */
static inline const uint8_t *prime_key_hash(const struct ntru_public_key *key)
{
#ifdef NTRU_SNTRUP_KEEPS_HASH_
	return key->sntrup_hash;
#else
	(void)key;
	return NULL;
#endif
}

/* A private key's public half takes its hash from the tail, which must be known to be right. */
static inline void prime_keep_hash(struct ntru_private_key *key)
{
#ifdef NTRU_SNTRUP_KEEPS_HASH_
	memcpy(key->public_key.sntrup_hash,
	       prime_tail(key) + key->public_key.set->sntrup->small_size, SNTRUP_HASH_SIZE);
#else
	(void)key;
#endif
}

/* prime_keys.c. The imports take the set that the blob's header names. */
int ntru_prime_public_key_import(struct ntru_public_key *key, const struct ntru_set *set,
				 const uint8_t *data, size_t len);
int ntru_prime_private_key_import(const struct ntru_ctx *ctx, struct ntru_private_key *key,
				  const struct ntru_set *set, const uint8_t *data, size_t len);
__typeof__(ntru_public_key_export) ntru_prime_public_key_export;

/* prime_operations.c */
__typeof__(ntru_keygen) ntru_prime_keygen;
__typeof__(ntru_kem_encapsulate) ntru_prime_kem_encapsulate;
__typeof__(ntru_kem_decapsulate) ntru_prime_kem_decapsulate;

#endif /* CONFIG_NTRU_NEEDS_SNTRUP */

#endif /* NTRU_KEM_PRIME_H_ */
