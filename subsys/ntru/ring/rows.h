/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Summing rows of words that lie at secret addresses: the inner loops of key generation in the fast
 * profile. rows.c has them in C, and arch/ their twins.
 */

#ifndef NTRU_RING_ROWS_H_
#define NTRU_RING_ROWS_H_

/* An AVR has no words to gain from. */
#if defined(CONFIG_NTRU_KEYGEN) && defined(CONFIG_NTRU_VARIANT_CONSTANT_TIME) &&                   \
	defined(CONFIG_NTRU_SECRET_ADDRESSES) && !defined(CONFIG_NTRU_PROFILE_SMALL) &&            \
	!defined(__AVR__)
#define RING_ROWS
#endif

#define ROWS_ADDED 16
#define ROWS_XORED 48

#ifndef __ASSEMBLER__

#include <stddef.h>

#include "base/compiler.h"

/*
 * Sets out[k] to the sum of rows[j][k], over 2 to ROWS_ADDED rows, none of which may start just
 * below `out`. It works in steps of 4, 6 or 8 words, and finishes the last one.
 */
void ntru_rows_add(ntru_word *out, const ntru_word *const *rows, size_t count, size_t words);

/* A pass of the comb method over GF(2). */
struct comb {
	const ntru_word *selectors;
	const ntru_word *table;
	size_t row;   /* the words in each of its 16 rows */
	size_t words; /* of the sum, and of the selectors: at most ROWS_XORED */
};

/*
 * Shifts `sum` up by four bits, which come from the top of `below`. Then for each j, adds the row
 * that the four bits of selectors[j] above `shift` choose, from j words before its start. It works
 * in steps of 4 or 8 words, and may read 3 selectors more.
 */
void ntru_rows_xor(ntru_word *sum, const struct comb *comb, unsigned int shift, uint32_t below);

#endif

#endif /* NTRU_RING_ROWS_H_ */
