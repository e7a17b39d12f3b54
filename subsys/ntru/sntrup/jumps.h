/* SPDX-License-Identifier: Apache-2.0 */

/* What `area` holds during division in jumps. */

#ifndef NTRU_SNTRUP_JUMPS_H_
#define NTRU_SNTRUP_JUMPS_H_

#include "sntrup/filter.h"

#define JUMP            FILTER_TAPS
#define JUMPS_STEPS_MAX (64 * JUMP)

struct __attribute__((may_alias)) jumps_area {
	/*
	 * f and g start at the bottom, and never need more words than there are steps left. v and r
	 * start that far up, and a block more; each jump moves them down into what f and g give up.
	 * A filter may write a block past their end, and reads a jump past that.
	 */
	uint32_t pairs[JUMPS_STEPS_MAX + 2 * FILTER_BLOCK + JUMP];
	uint32_t tracks[2][1 + JUMP + 1]; /* a sweep writes before its first word */
	struct filter filter;
};

#endif /* NTRU_SNTRUP_JUMPS_H_ */
