/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief A private key's patterns, computed once and kept beside the key.
 *
 * The pattern variant searches the private key for patterns in every decryption. With the result
 * attached to the key, it skips the search. The key's own bytes do not change.
 *
 * **The patterns are as secret as the private key**: they list its coefficients.
 *
 * Needs CONFIG_NTRU_VARIANT_PATTERN and CONFIG_NTRU_DECRYPT. Neither function is constant time.
 * The conventions are those of <ntru/ntru.h>. Patterns are not used while the context has an engine
 * with a `product` hook.
 *
 * A pattern is a distance between two nonzero coefficients, and whether their signs differ. k pairs
 * with the same pattern take k + 1 passes over the other factor, in place of 2k. With
 * CONFIG_NTRU_PATTERN_OVERLAPPING, ntru_patterns_compute() also finds more than the search inside
 * an operation, which looks only two unpaired coefficients ahead.
 *
 * In their format, numbers are little-endian. A term is twice a position of F, plus 1 if the
 * coefficient is -1.
 *
 * | Offset  | Bytes | Field                                                              |
 * | ------- | ----- | ------------------------------------------------------------------ |
 * | 0       | 4     | `NTPT`                                                             |
 * | 4       | 1     | version: 1                                                         |
 * | 5       | 1     | the set's id                                                       |
 * | 6       | 8     | the start of the public key's fingerprint                          |
 * | 14      | 2     | s, the number of single terms                                      |
 * | 16      | 2     | p, the number of pairs                                             |
 * | 18      | 2s    | the single terms                                                   |
 * | 18 + 2s | 4p    | the pairs, the lower position first; those of one pattern together |
 */

#ifndef NTRU_PATTERNS_H_
#define NTRU_PATTERNS_H_

#include <ntru/check.h>
#include <ntru/ntru.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The patterns of one key. */
#define NTRU_PATTERNS_SIZE(set) (18 + 2 * NTRU_TERMS_(set))
/** The same, for the largest of the linked sets. */
#define NTRU_PATTERNS_SIZE_MAX (18 + 2 * NTRU_TERMS_MAX_)

/**
 * Find the patterns of a key, of the kind that Kconfig chose. Needs no random source.
 *
 * @return The length of @p patterns, always NTRU_PATTERNS_SIZE().
 */
NTRU_MUST_CHECK int ntru_patterns_compute(const struct ntru_ctx *ctx,
					  const struct ntru_private_key *key, uint8_t *patterns,
					  size_t patterns_size);

/**
 * Validate patterns of any kind against a key, term by term, and have the key use them until it is
 * imported again. Copies nothing: they may be in flash, and must stay unchanged for as long as the
 * key is used. No operation may be using the key during this call.
 *
 * After a failure the key has no patterns, and still decrypts.
 *
 * @retval -EBADMSG The bytes are not patterns, or are damaged.
 * @retval -ENOENT  They are those of another key.
 * @retval -ENOTSUP Their format is of an unknown version.
 */
NTRU_MUST_CHECK int ntru_patterns_attach(const struct ntru_ctx *ctx, struct ntru_private_key *key,
					 const uint8_t *patterns, size_t patterns_len);

#ifdef __cplusplus
}
#endif

#endif /* NTRU_PATTERNS_H_ */
