/* SPDX-License-Identifier: Apache-2.0 */

/* The C twin of arch/filter_armv7em.S. */

#include "sntrup/filter.h"

#if defined(NTRU_SNTRUP_TOOM_) && !defined(FILTER_IN_ASSEMBLY)

void ntru_sntrup_filter(ntru_word *out, const ntru_word *in, size_t n, const struct filter *filter,
			uint32_t q_inverse, int32_t q)
{
	for (; n > 0; n--, in++) {
		int32_t low = 0;
		int32_t high = 0;

#pragma GCC unroll 24
		for (size_t j = 0; j < FILTER_TAPS; j++) {
			low = pair_dot(in[j], filter->low[j], low);
			high = pair_dot(in[j + 1], filter->high[j], high);
		}
		*out++ = pair_reduce(low, high, q_inverse, q);
	}
}

#endif
