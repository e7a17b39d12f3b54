/* SPDX-License-Identifier: Apache-2.0 */

/* The sets of NTRUEncrypt SVES-3 (IEEE 1363.1, EESS #1 v3.1) that Kconfig linked. */

#include "ring/toeplitz.h"
#include "sves/sves.h"

#define DIGEST_sha1   NTRU_SHA1_SIZE
#define DIGEST_sha256 NTRU_SHA256_SIZE

#define SET(set, name_, id_, oid1, oid2, hash_, d1, d2, d3, dg, dm0, b_len, pk_len, c, for_r,      \
	    for_g, for_mask)                                                                       \
	const struct ntru_set ntru_set_##set = {                                                   \
		.info = SET_INFO(set, name_, id_),                                                 \
		.hash = &ntru_##hash_,                                                             \
		.reciprocal = (UINT32_C(1) << SVES_RECIPROCAL_BITS) / NTRU_DEGREE_(set) + 1,       \
		.n = NTRU_DEGREE_(set),                                                            \
		.weight = {d1, d2, d3},                                                            \
		.g_weight = (dg),                                                                  \
		.min_weight = (dm0),                                                               \
		.index_limit = (1U << (c)) / NTRU_DEGREE_(set) * NTRU_DEGREE_(set),                \
		.index_bits = (c),                                                                 \
		.salt_size = (b_len),                                                              \
		.key_prefix = (pk_len),                                                            \
		.index_digests = (for_r),                                                          \
		.g_digests = (for_g),                                                              \
		.mask_digests = (for_mask),                                                        \
		.oid = {0, oid1, oid2},                                                            \
	};                                                                                         \
	_Static_assert(TOEPLITZ_TAKES(NTRU_DEGREE_(set), d1, d2, d3), "a lane could overflow");    \
	_Static_assert((d2) == 0 ? (d1) < 256 : (d1) <= 15 && (d3) <= 15 && 2 * (d1) * (d2) < 256, \
		       "a sum could overflow a byte, or a pass of the sparse kernel");             \
	_Static_assert(8L * DIGEST_##hash_ * (for_r) / (c) + 152 <= (long)NTRU_CANDIDATES_,        \
		       "the candidates, and a bitmap behind them, must fit the workspace");        \
	_Static_assert(2 * ((d1) + (d2) + (d3)) == NTRU_TERMS_(set), "<ntru/sets.h> disagrees")

/* clang-format off */
/* BEGIN ./run sets */
#ifdef CONFIG_NTRU_WITH_EES401EP1
SET(EES401EP1, ees401ep1, 0x22, 0x02, 0x04, sha1, 113, 0, 0, 133, 113, 14, 14, 11, 42, 57, 7);
#endif
#ifdef CONFIG_NTRU_WITH_EES449EP1
SET(EES449EP1, ees449ep1, 0x23, 0x03, 0x03, sha1, 134, 0, 0, 149, 134, 16, 16, 9, 47, 57, 8);
#endif
#ifdef CONFIG_NTRU_WITH_EES677EP1
SET(EES677EP1, ees677ep1, 0x24, 0x05, 0x03, sha256, 157, 0, 0, 225, 157, 24, 24, 11, 29, 51, 7);
#endif
#ifdef CONFIG_NTRU_WITH_EES1087EP2
SET(EES1087EP2, ees1087ep2, 0x25, 0x06, 0x03, sha256, 120, 0, 0, 362, 120, 32, 32, 13, 23, 95, 10);
#endif
#ifdef CONFIG_NTRU_WITH_EES541EP1
SET(EES541EP1, ees541ep1, 0x26, 0x02, 0x05, sha1, 49, 0, 0, 180, 49, 14, 14, 12, 17, 82, 9);
#endif
#ifdef CONFIG_NTRU_WITH_EES613EP1
SET(EES613EP1, ees613ep1, 0x27, 0x03, 0x04, sha1, 55, 0, 0, 204, 55, 16, 16, 11, 18, 85, 10);
#endif
#ifdef CONFIG_NTRU_WITH_EES887EP1
SET(EES887EP1, ees887ep1, 0x28, 0x05, 0x04, sha256, 81, 0, 0, 295, 81, 24, 24, 10, 14, 67, 8);
#endif
#ifdef CONFIG_NTRU_WITH_EES1171EP1
SET(EES1171EP1, ees1171ep1, 0x29, 0x06, 0x04, sha256, 106, 0, 0, 390, 106, 32, 32, 12, 21, 102, 11);
#endif
#ifdef CONFIG_NTRU_WITH_EES659EP1
SET(EES659EP1, ees659ep1, 0x2a, 0x02, 0x06, sha1, 38, 0, 0, 219, 38, 14, 14, 11, 11, 83, 11);
#endif
#ifdef CONFIG_NTRU_WITH_EES761EP1
SET(EES761EP1, ees761ep1, 0x2b, 0x03, 0x05, sha1, 42, 0, 0, 253, 42, 16, 16, 12, 14, 105, 12);
#endif
#ifdef CONFIG_NTRU_WITH_EES1087EP1
SET(EES1087EP1, ees1087ep1, 0x2c, 0x05, 0x05, sha256, 63, 0, 0, 362, 63, 24, 24, 13, 13, 95, 10);
#endif
#ifdef CONFIG_NTRU_WITH_EES1499EP1
SET(EES1499EP1, ees1499ep1, 0x2d, 0x06, 0x05, sha256, 79, 0, 0, 499, 79, 32, 32, 13, 15, 126, 13);
#endif
#ifdef CONFIG_NTRU_WITH_EES401EP2
SET(EES401EP2, ees401ep2, 0x2e, 0x02, 0x10, sha1, 8, 8, 6, 133, 101, 14, 14, 11, 7, 57, 7);
#endif
#ifdef CONFIG_NTRU_WITH_EES443EP1
SET(EES443EP1, ees443ep1, 0x32, 0x03, 0x11, sha256, 9, 8, 5, 148, 115, 32, 16, 9, 5, 37, 5);
#endif
#ifdef CONFIG_NTRU_WITH_EES587EP1
SET(EES587EP1, ees587ep1, 0x33, 0x05, 0x11, sha256, 10, 10, 8, 196, 157, 32, 24, 11, 7, 55, 6);
#endif
#ifdef CONFIG_NTRU_WITH_EES743EP1
SET(EES743EP1, ees743ep1, 0x31, 0x06, 0x10, sha256, 11, 11, 15, 247, 204, 32, 32, 13, 6, 65, 7);
#endif
/* END ./run sets */
/* clang-format on */
