/* SPDX-License-Identifier: Apache-2.0 */

/* Where decryption meets the patterns of <ntru/patterns.h>. */

#ifndef NTRU_SVES_BASELINES_PATTERNS_H_
#define NTRU_SVES_BASELINES_PATTERNS_H_

#include <ntru/ntru.h>

/*
 * ntru_ring_product() of a packed element and the key's F, by the key's patterns if it has some.
 * May overwrite `positions` and `trits`.
 */
int ntru_sves_patterns_product(const struct ntru_ctx *ctx, const struct ntru_private_key *key,
			       const uint8_t *a);

#endif /* NTRU_SVES_BASELINES_PATTERNS_H_ */
