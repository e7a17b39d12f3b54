/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Rejection sampling with public addresses, in place of the loops of indices.c and mask.c. It first
 * decides which items stay, and then moves them all together. sample_vector.c does so on an x86-64
 * host, and sample_masked.c elsewhere.
 */

#ifndef NTRU_SVES_SAMPLE_H_
#define NTRU_SVES_SAMPLE_H_

#include "sves/sves.h"

#if defined(NTRU_HAS_VECTORS_) || defined(NTRU_SAMPLE_MASKED_)
#define SAMPLE_PUBLIC
#endif

/* A candidate index is a position, and this bit if it was below the limit. */
#ifdef NTRU_SAMPLE_MASKED_
#define USABLE_SHIFT 14
#else
#define USABLE_SHIFT 15
#endif

/* The most candidates that one digest gives. */
#define DIGEST_CANDIDATES 32

/* The bytes of the stream that give trits of the mask are those below this. */
#define BYTE_LIMIT 243

/*
 * Fills up to three lists that end at `end` in `out`, from `len` candidates that follow 16 zeros.
 * Returns how many positions there were. It uses the scratch behind the candidates.
 */
uint32_t ntru_sves_pick(ntru_half *out, const size_t *end, ntru_half *candidates, size_t len,
			size_t n);

/* Leaves the usable bytes of the mask's digests at the start of `out`. Returns how many. */
uint32_t ntru_sves_sift(uint8_t *out, struct ntru_stream *stream, const struct ntru_set *set);

#ifdef NTRU_SAMPLE_MASKED_

#include "ring/bitmap.h"

/* g has too many candidates to hold, so it is drawn a digest at a time. This starts as zeros. */
struct __attribute__((may_alias)) sves_signs {
	uint32_t count;
	uint32_t sum; /* of `taken`, as ntru_bitmap_set() gives it */
	uint32_t taken[BITMAP_PADDED(NTRU_DEGREE_MAX_)];
	/* What was taken before the last digest that gave a +1, and the +1s that it gave. */
	uint32_t plus[BITMAP_PADDED(NTRU_DEGREE_MAX_)];
	uint16_t last_plus[DIGEST_CANDIDATES];
};

void ntru_sves_signs_add(struct sves_signs *signs, const struct ntru_set *set,
			 const ntru_half *candidates, size_t len);

/* Writes the binary polynomials of g's +1s and of its -1s. */
void ntru_sves_signs_write(ntru_word *out, struct sves_signs *signs, size_t n);

#endif

#endif /* NTRU_SVES_SAMPLE_H_ */
