/* SPDX-License-Identifier: Apache-2.0 */

/* A parameter set of NTRUEncrypt SVES-3 (IEEE 1363.1, EESS #1 v3.1), or a pointer to another's. */

#ifndef NTRU_SVES_SET_H_
#define NTRU_SVES_SET_H_

#include <stdbool.h>

#include <ntru/engine.h>

#include "symmetric/hash.h"

#define SVES_OID_SIZE    3
#define SVES_HEADER_SIZE (2 + SVES_OID_SIZE) /* of a key blob: tag, length of the OID, OID */

/* x / n is x * reciprocal >> SVES_RECIPROCAL_BITS, for every x below 2^13. */
#define SVES_RECIPROCAL_BITS 26

struct ntru_set {
	struct ntru_set_info info;
	const struct ntru_hash_algorithm *hash;
	uint32_t reciprocal;
	uint16_t n;
	uint16_t weight[3];   /* df and dr, as in ntru_sparse::weight */
	uint16_t g_weight;    /* dg */
	uint16_t min_weight;  /* dm0 */
	uint16_t index_limit; /* candidates from here up are dropped */
	uint8_t index_bits;   /* c */
	uint8_t salt_size;    /* bLen */
	uint8_t key_prefix;   /* pkLen: how many bytes of h go into the seed of r */
	/*
	 * How many digests are always computed for F or r, for g, and for the mask. Each is the
	 * least number that runs short at most once in 2^128; tests/core/sves/test_budgets.py works
	 * them out.
	 */
	uint8_t index_digests;
	uint8_t g_digests;
	uint8_t mask_digests;
	uint8_t oid[SVES_OID_SIZE];
#ifdef CONFIG_NTRU_NEEDS_SNTRUP
	const struct ntru_sntrup_set *sntrup; /* If not NULL, only `info` and `oid` are set. */
#endif
};

/*
 * With NTRUEncrypt alone, its entry points are the public functions themselves, which saves a small
 * build their flash and stack. With both schemes, kem/dispatch.c has those and calls these.
 */
#ifdef CONFIG_NTRU_NEEDS_SNTRUP
#define SVES_ENTRY(name) ntru_sves_##name
#define SET_IS_SVES(set) ((set)->sntrup == NULL)

__typeof__(ntru_keygen) ntru_sves_keygen;
__typeof__(ntru_public_key_import) ntru_sves_public_key_import;
__typeof__(ntru_public_key_export) ntru_sves_public_key_export;
__typeof__(ntru_private_key_import) ntru_sves_private_key_import;
__typeof__(ntru_encrypt) ntru_sves_encrypt;
__typeof__(ntru_decrypt) ntru_sves_decrypt;
__typeof__(ntru_kem_encapsulate) ntru_sves_kem_encapsulate;
__typeof__(ntru_kem_decapsulate) ntru_sves_kem_decapsulate;
#else
#define SVES_ENTRY(name) ntru_##name
#define SET_IS_SVES(set) true
#endif

/* The linked set with this OID, of either scheme, or NULL. */
const struct ntru_set *ntru_sves_set_by_oid(const uint8_t *oid);

/* The number of positions in F or r. */
NTRU_INLINE size_t sves_terms(const struct ntru_set *set)
{
	return 2 * ((size_t)set->weight[0] + set->weight[1] + set->weight[2]);
}

#endif /* NTRU_SVES_SET_H_ */
