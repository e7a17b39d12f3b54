/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Streamlined NTRU Prime's keys in the terms of <ntru/ntru.h>.
 *
 * A blob is a header with an OID of our own, and then the standard's public key. A
 * private one goes on with the rest of the standard's private key: f, v, rho and the cached hash.
 */

#ifndef NTRU_SNTRUP_KEYS_H_
#define NTRU_SNTRUP_KEYS_H_

#include "scheme/blob.h"

#ifdef SCHEME_DISPATCH

#include <string.h>

#include "sntrup/scheme.h"
#include "sntrup/sntrup.h"

NTRU_INLINE const struct ntru_sntrup_set *sntrup_of(const struct ntru_set *set)
{
	return set->parameters;
}

/* The values of ntru_private_key::form. */
enum {
	PRIME_FORM_BLOB,
	PRIME_FORM_RAW, /* the public key lies between v and rho */
};

/* The length of the standard's public key. */
static inline size_t prime_public_size(const struct ntru_set *set)
{
	return (size_t)set->info.public_key_size - BLOB_HEADER_SIZE;
}

/* The length of f and v. */
static inline size_t prime_smalls_size(const struct ntru_set *set)
{
	return 2 * (size_t)sntrup_of(set)->small_size;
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
	       prime_tail(key) + sntrup_of(key->public_key.set)->small_size, SNTRUP_HASH_SIZE);
#else
	(void)key;
#endif
}

#endif /* SCHEME_DISPATCH */

#endif /* NTRU_SNTRUP_KEYS_H_ */
