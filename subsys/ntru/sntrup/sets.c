/* SPDX-License-Identifier: Apache-2.0 */

/* The sets of Streamlined NTRU Prime that Kconfig linked. */

#include "scheme/set.h"
#include "sntrup/layout.h"

#if SETS_LINKED(SNTRUP) > 0 && !defined(CONFIG_NTRU_VARIANT_CONSTANT_TIME)
#error "NTRU: Streamlined NTRU Prime has only the constant-time variant"
#endif

/* NTRUEncrypt's OIDs start with 0. Ours are this byte, the version of the blob, and the id. */
#define OID_SCHEME   0x53
#define BLOB_VERSION 1

/* Each of Newton's steps doubles the correct bits, and q is its own inverse modulo 8. */
#define NEWTON(q, x) ((x) * (2U - (uint32_t)(q) * (x)))
#define INVERSE(q)   NEWTON(q, NEWTON(q, NEWTON(q, NEWTON(q, (uint32_t)(q)))))

#define SMALL_SIZE(p) (((p) + 3) / 4)

#define SET(set, name, id, P, Q, W, PUBLIC, ROUNDED)                                               \
	_Static_assert((P) % 4 == 1 && (Q) % 6 == 1 && SMALL_SIZE(P) <= SNTRUP_SMALL_MAX,          \
		       "the encodings assume this");                                               \
	_Static_assert(SNTRUP_FITS(P, Q, W), "NTRU_SNTRUP_WORK_SIZE_ is too small");               \
	_Static_assert(SNTRUP_LENT_SIZE(SNTRUP_LENT_BY_PUBLIC(P)) <= (PUBLIC) &&                   \
			       SNTRUP_LENT_SIZE(SNTRUP_LENT_BY_TAIL(P)) <=                         \
				       SMALL_SIZE(P) + SNTRUP_HASH_SIZE,                           \
		       "key generation borrows more than the key has");                            \
	const struct ntru_set ntru_set_##set = {                                                   \
		.info = SET_INFO(set, name, id),                                                   \
		.oid = {OID_SCHEME, BLOB_VERSION, (id)},                                           \
		.scheme = SCHEME_SNTRUP,                                                           \
		.parameters = &ntru_parameters_##set,                                              \
	};                                                                                         \
	const struct ntru_sntrup_set ntru_parameters_##set = {                                     \
		.p = (P),                                                                          \
		.q = (Q),                                                                          \
		.w = (W),                                                                          \
		.padded = NTRU_SNTRUP_PADDED_(P),                                                  \
		.small_size = SMALL_SIZE(P),                                                       \
		.public_key_size = (PUBLIC),                                                       \
		.ciphertext_size = (ROUNDED) + SNTRUP_HASH_SIZE,                                   \
		.private_key_size = 3 * SMALL_SIZE(P) + (PUBLIC) + SNTRUP_HASH_SIZE,               \
		.reciprocal = SNTRUP_RECIPROCAL(Q),                                                \
		.q_inverse = INVERSE(Q),                                                           \
	}

/* BEGIN ./run sets */
#ifdef CONFIG_NTRU_WITH_SNTRUP653
SET(SNTRUP653, sntrup653, 0x65, 653, 4621, 288, 994, 865);
#endif
#ifdef CONFIG_NTRU_WITH_SNTRUP761
SET(SNTRUP761, sntrup761, 0x76, 761, 4591, 286, 1158, 1007);
#endif
/* END ./run sets */
