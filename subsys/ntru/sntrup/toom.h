/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Toom's method over the integers modulo q, which are a field: nothing is lost to division.
 *
 * A factor is 16 blocks of 48 coefficients, so a polynomial in y = x^48. It is evaluated at the 32
 * points y = +-1 to +-16. The even blocks and the odd ones are evaluated apart, which gives the
 * values at y and -y as a sum and a difference. A panel has 16 rows of two blocks; a factor, as it
 * stands, is the first 8 rows of one, with its even blocks on the left.
 */

#ifndef NTRU_SNTRUP_TOOM_H_
#define NTRU_SNTRUP_TOOM_H_

#include "sntrup/filter.h"

#define TOOM_BLOCK  24 /* in pairs */
#define TOOM_ROW    (2 * TOOM_BLOCK)
#define TOOM_ROWS   16
#define TOOM_INPUTS 8 /* the rows that a transform reads */

#ifndef __ASSEMBLER__

#define TOOM_PANEL (TOOM_ROWS * TOOM_ROW)

struct toom_matrix {
	sntrup_coefficient at[TOOM_ROWS][TOOM_INPUTS] __attribute__((aligned(4)));
};

/* Each is for the left blocks, then the right. Entries are centred, and make up for every R. */
struct toom_tables {
	struct toom_matrix evaluate[2];
	struct toom_matrix interpolate[2][2]; /* from the first 8 points; from the others */
};

#define TOOM_DECLARE(set) extern const struct toom_tables ntru_toom_##set;
NTRU_LINKED_SNTRUP_(TOOM_DECLARE)

/* What `area` holds during a product. */
struct __attribute__((may_alias)) toom_area {
	uint32_t panels[2][TOOM_PANEL];
	uint32_t window[2 * TOOM_BLOCK];
	struct filter filter;
	uint32_t products[2][TOOM_BLOCK];
};

/*
 * In place, on the left or the right blocks of a panel: the 16 become R times the matrix times the
 * first 8. No coefficient is as large as q.
 */
void ntru_sntrup_transform(ntru_word *blocks, const struct toom_matrix *matrix, uint32_t q_inverse,
			   int32_t q);

/* The assembly rounds by q instead of 2^15, which is exact for a sum of up to 2^16 q in size. */
#define TOOM_IS_EXACT(q) (FILTER_IS_EXACT(q) && TOOM_INPUTS * ((q) / 2) <= INT32_C(65536))

#endif

#endif /* NTRU_SNTRUP_TOOM_H_ */
