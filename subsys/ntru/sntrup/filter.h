/* SPDX-License-Identifier: Apache-2.0 */

/* The kernel of Toom's small products and of division in jumps: two filters over pairs. */

#ifndef NTRU_SNTRUP_FILTER_H_
#define NTRU_SNTRUP_FILTER_H_

#include <ntru/sntrup_work.h>

#define FILTER_TAPS  24
#define FILTER_BLOCK 6 /* outputs at a time */

/* The assembly of the filter and of toom.h's transform is written out, so it is large. */
#if defined(CONFIG_NTRU_ASM) && !defined(CONFIG_NTRU_PROFILE_SMALL)
#define FILTER_IN_ASSEMBLY
#endif

#ifndef __ASSEMBLER__

#include "sntrup/pairs.h"

struct __attribute__((may_alias)) filter {
	uint32_t low[FILTER_TAPS];
	uint32_t high[FILTER_TAPS];
};

/* No sum is too large to reduce, if no coefficient and no tap is as large as q. */
#define FILTER_IS_EXACT(q) (INT32_C(2) * FILTER_TAPS * (q) * (q) <= PAIRS_SUM_MAX(q))

/*
 * With the R and the dot product of pairs.h, and sums over the taps j, sets each of n pairs to
 *
 *   out[k] = (R sum in[k + j] . low[j], R sum in[k + j + 1] . high[j])
 *
 * n is a multiple of FILTER_BLOCK, and not zero. `out` may be `in`.
 */
void ntru_sntrup_filter(ntru_word *out, const ntru_word *in, size_t n, const struct filter *filter,
			uint32_t q_inverse, int32_t q);

#endif

#endif /* NTRU_SNTRUP_FILTER_H_ */
