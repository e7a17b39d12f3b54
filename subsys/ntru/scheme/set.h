/* SPDX-License-Identifier: Apache-2.0 */

/* A parameter set, and which scheme it belongs to. */

#ifndef NTRU_SCHEME_SET_H_
#define NTRU_SCHEME_SET_H_

#include <stdbool.h>

#include <ntru/engine.h>

#include "symmetric/hash.h"

#define BLOB_OID_SIZE 3

/* The schemes. Each has a folder, and a list of its sets in <ntru/sets.h>. */
enum {
	/* BEGIN ./run sets */
	SCHEME_SVES,
	SCHEME_SNTRUP,
	/* END ./run sets */
};

/*
 * With NTRUEncrypt alone there is nothing to dispatch: its entry points are the public functions
 * themselves, which saves a small build their flash and stack.
 */
#ifdef NTRU_LINKS_A_KEM_
#define SCHEME_DISPATCH
#endif

struct ntru_set {
	struct ntru_set_info info;
	/* From here to `oid`, NTRUEncrypt's parameters. Its inner loops read them in place. */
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
	 * least number that runs short at most once in 2^128; ./run sets works them out.
	 */
	uint8_t index_digests;
	uint8_t g_digests;
	uint8_t mask_digests;
	uint8_t oid[BLOB_OID_SIZE];
#ifdef SCHEME_DISPATCH
	uint8_t scheme;
	const void *parameters; /* Of any scheme but NTRUEncrypt, in a struct of its own. */
#endif
};

#define SETS_PLUS_ONE(set) +1
#define SETS_LINKED(name)  (0 NTRU_##name##_SETS_(NTRU_IF_LINKED_, SETS_PLUS_ONE))

/* Whether a set is of this scheme. It is a constant if all linked sets are, or none is. */
#ifdef SCHEME_DISPATCH
#define SET_IS(set, name)                                                                          \
	(SETS_LINKED(name) == SETS_LINKED(ALL) ||                                                  \
	 (SETS_LINKED(name) > 0 && (set)->scheme == SCHEME_##name))
#else
#define SET_IS(set, name) (SCHEME_##name == SCHEME_SVES)
#endif

/* The initialiser of ntru_set::info. */
#define SET_INFO(set, name_, id_)                                                                  \
	{                                                                                          \
		.name = #name_, .id = (id_), .message_size = NTRU_MESSAGE_SIZE(set),               \
		.ciphertext_size = NTRU_CIPHERTEXT_SIZE(set),                                      \
		.public_key_size = NTRU_PUBLIC_KEY_SIZE(set),                                      \
		.private_key_size = NTRU_PRIVATE_KEY_SIZE(set),                                    \
	}

/* The linked set with this OID, of any scheme, or NULL. */
const struct ntru_set *ntru_scheme_set_by_oid(const uint8_t *oid);

#endif /* NTRU_SCHEME_SET_H_ */
