/* SPDX-License-Identifier: Apache-2.0 */

/* For pack.c: four groups are 32 coefficients, and 11 whole words where they start on one. */

#ifndef NTRU_RING_PACK_WORDS_H_
#define NTRU_RING_PACK_WORDS_H_

#include "ring/ring.h"

/* The cores that cannot load a word from any address, but can reverse one in an instruction. */
#if defined(__thumb__) && !defined(__ARM_FEATURE_UNALIGNED) && !defined(CONFIG_NTRU_PROFILE_SMALL)
#define PACK_WORDS
#endif

/* Both take at least one run of four groups. */
void ntru_ring_pack_words(ntru_word *out, const ntru_half *in, size_t runs);
void ntru_ring_unpack_words(ntru_half *out, const ntru_word *in, size_t runs);

#endif /* NTRU_RING_PACK_WORDS_H_ */
