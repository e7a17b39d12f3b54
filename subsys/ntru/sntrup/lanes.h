/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Polynomials modulo 3 with a coefficient in each byte of a word, the first in the lowest. While no
 * byte overflows, their product is that of the long integers which they spell.
 */

#ifndef NTRU_SNTRUP_LANES_H_
#define NTRU_SNTRUP_LANES_H_

/* In words. */
#define LANES_LENGTH 192 /* of a factor */
#define LANES_LEAF   48  /* the same, after two levels of Karatsuba */
#define LANES_STRIP  4

#ifndef __ASSEMBLER__

#include "sntrup/poly.h"

/* What `area` holds during a product. Each level takes twice its length of scratch. */
struct __attribute__((may_alias)) lanes_area {
	uint32_t factors[2][LANES_LENGTH];
	uint32_t product[2 * LANES_LENGTH];
	uint32_t scratch[4 * (LANES_LENGTH - LANES_LEAF)];
};

/* Adds the product of a leaf and a strip to `sum`, which is as long as both together. */
void ntru_sntrup_lanes_add(ntru_word *sum, const ntru_word *leaf, const ntru_word *strip);

#endif

#endif /* NTRU_SNTRUP_LANES_H_ */
