/* SPDX-License-Identifier: Apache-2.0 */

#include "ring/kernel.h"

#if defined(CONFIG_NTRU_SECRET_ADDRESSES) && !defined(CONFIG_NTRU_ASM) &&                          \
	!defined(CONFIG_NTRU_ASM_AVR)

NTRU_INLINE void sum_terms(ntru_half *out, const ntru_half *a, const uint16_t *starts, size_t pairs,
			   size_t len, uint32_t bias, uint32_t mask, int adds)
{
	ntru_word *to = (ntru_word *)out;

	/* Four sums at a time are what the smallest cores can keep in registers. */
	for (size_t left = (len + 7) / 8; left > 0; left--, to += 4, a += 8) {
		uint32_t sum[4];

		NTRU_UNROLL
		for (size_t i = 0; i < 4; i++) {
			sum[i] = adds ? to[i] | bias : bias;
		}
		for (size_t j = 0; j < pairs; j++) {
			const ntru_word *plus = (const ntru_word *)(a + starts[2 * j]);
			const ntru_word *minus = (const ntru_word *)(a + starts[2 * j + 1]);

			NTRU_UNROLL
			for (size_t i = 0; i < 4; i++) {
				sum[i] += plus[i] - minus[i];
			}
		}
		NTRU_UNROLL
		for (size_t i = 0; i < 4; i++) {
			to[i] = sum[i] & mask;
		}
	}
}

void ntru_ring_kernel(ntru_half *out, const ntru_half *a, const uint16_t *starts, size_t pairs,
		      size_t len)
{
	sum_terms(out, a, starts, pairs, len, KERNEL_BIAS, RING_PAIR_MASK, 1);
}

#ifdef KERNEL_SETS
void ntru_ring_kernel_set(ntru_half *out, const ntru_half *a, const uint16_t *starts, size_t pairs,
			  size_t len, uint32_t bias, uint32_t mask)
{
	sum_terms(out, a, starts, pairs, len, bias, mask, 0);
}
#endif

#endif
