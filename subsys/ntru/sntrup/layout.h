/* SPDX-License-Identifier: Apache-2.0 */

/* What the largest steps keep in `work`, so that sets.c can check NTRU_SNTRUP_WORK_SIZE_. */

#ifndef NTRU_SNTRUP_LAYOUT_H_
#define NTRU_SNTRUP_LAYOUT_H_

#include "sntrup/jumps.h"
#include "sntrup/lanes.h"
#include "sntrup/sort.h"
#include "sntrup/sparse.h"
#include "sntrup/toom.h"
#include "symmetric/hash.h"

/*
 * Division in R/q, step by step, needs 2p + 1 words, and one before each run of them. It takes all
 * of `work`, and borrows these many from the parts of the key that are not yet written, which may
 * be misaligned.
 */
#define SNTRUP_LENT_BY_PUBLIC(p) (3 * (p) / 8)
#define SNTRUP_LENT_BY_TAIL(p)   ((p) / 16 + 6)
#define SNTRUP_LENT_SIZE(words)  (4 * ((words) + 1) + 3)
#define SNTRUP_DIVIDE_SIZE(p)                                                                      \
	(4 * (2 * (p) + 3 - SNTRUP_LENT_BY_PUBLIC(p) - SNTRUP_LENT_BY_TAIL(p)))

#define SNTRUP_AREA_SIZE(p) (NTRU_SNTRUP_WORK_SIZE_(p) - sizeof(struct sntrup_work))

/* Whether the products have room, and hold their sums. */
#if defined(NTRU_SNTRUP_SPARSE_)
#define SNTRUP_PRODUCTS_FIT(p, q, w)                                                               \
	(2 * (SPARSE_PLAN_AT(p) + SPARSE_PLAN_LENGTH(w)) <= SNTRUP_AREA_SIZE(p) &&                 \
	 SPARSE_GROUP * (uint32_t)(q) <= UINT16_MAX)
#elif defined(NTRU_SNTRUP_TOOM_)
#define SNTRUP_PRODUCTS_FIT(p, q, w)                                                               \
	(sizeof(struct toom_area) <= SNTRUP_AREA_SIZE(p) && (p) + 7 <= TOOM_PANEL &&               \
	 (p) % (2 * TOOM_BLOCK) != 1 && TOOM_IS_EXACT(q) &&                                        \
	 sizeof(struct lanes_area) <= SNTRUP_AREA_SIZE(p) && (p) < 4 * (LANES_LENGTH - 1) &&       \
	 sizeof(struct jumps_area) <= SNTRUP_AREA_SIZE(p) && 2 * (p) <= JUMPS_STEPS_MAX)
#else
#define SNTRUP_PRODUCTS_FIT(p, q, w) (10 * NTRU_SNTRUP_PADDED_(p) <= SNTRUP_AREA_SIZE(p))
#endif

/* Where in `area` an encoding goes that is only to be compared: past a polynomial, or a hash. */
#define SNTRUP_COMPARED_AT(p) (2 * (size_t)(p))

#define SNTRUP_FITS(p, q, w)                                                                       \
	(SNTRUP_PRODUCTS_FIT(p, q, w) && SNTRUP_DIVIDE_SIZE(p) <= NTRU_SNTRUP_WORK_SIZE_(p) &&     \
	 offsetof(struct sntrup_work, digests) + SORT_SIZE(p) <= NTRU_SNTRUP_WORK_SIZE_(p) &&      \
	 sizeof(struct ntru_sha512) <= SNTRUP_COMPARED_AT(p))

#endif /* NTRU_SNTRUP_LAYOUT_H_ */
