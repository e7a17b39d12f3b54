/* SPDX-License-Identifier: Apache-2.0 */

/* The C twin of arch/lanes_armv7em.S. C has no way to UMAAL but a long multiplication. */

#include <ntru/sntrup_work.h>

#if defined(NTRU_SNTRUP_TOOM_) && !defined(CONFIG_NTRU_ASM)

#include "sntrup/lanes.h"

/* Sets carry:low to a b + low + carry, given that no byte overflows. */
NTRU_INLINE void multiply_add(uint32_t *low, uint32_t *carry, uint32_t a, uint32_t b)
{
#ifdef __ARM_FEATURE_SIMD32
	__asm__("umaal %0, %1, %2, %3" : "+r"(*low), "+r"(*carry) : "r"(a), "r"(b));
#else
	uint32_t middle = (a >> 16) * (b & 0xffff) + (a & 0xffff) * (b >> 16);

	*low += *carry + a * b;
	*carry = (a >> 16) * (b >> 16) + (middle >> 16);
#endif
}

void ntru_sntrup_lanes_add(ntru_word *sum, const ntru_word *leaf, const ntru_word *strip)
{
	const uint32_t b[LANES_STRIP] = {strip[0], strip[1], strip[2], strip[3]};
	uint32_t open[LANES_STRIP + 1] = {0};

	for (const ntru_word *end = leaf + LANES_LEAF; leaf != end; leaf++) {
		open[0] = *sum;
#pragma GCC unroll 4
		for (size_t i = 0; i < LANES_STRIP; i++) {
			multiply_add(&open[i], &open[i + 1], *leaf, b[i]);
		}
		*sum++ = open[0];
	}
#pragma GCC unroll 4
	for (size_t i = 0; i < LANES_STRIP; i++) {
		sum[i] += open[i + 1];
	}
}

#endif
