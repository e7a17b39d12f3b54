/* SPDX-License-Identifier: Apache-2.0 */

/* The C twin of arch/transform_armv7em.S. */

#include "sntrup/toom.h"

#if defined(NTRU_SNTRUP_TOOM_) && !defined(FILTER_IN_ASSEMBLY)

void ntru_sntrup_transform(ntru_word *blocks, const struct toom_matrix *matrix, uint32_t q_inverse,
			   int32_t q)
{
	for (const ntru_word *end = blocks + TOOM_BLOCK; blocks != end; blocks++) {
		uint32_t columns[2][TOOM_INPUTS / 2];

		for (size_t i = 0; i < TOOM_INPUTS / 2; i++) {
			uint32_t upper = blocks[2 * i * TOOM_ROW];
			uint32_t lower = blocks[(2 * i + 1) * TOOM_ROW];

			columns[0][i] = pair_of(pair_low(upper), pair_low(lower));
			columns[1][i] = pair_of_tops(upper, lower);
		}
		for (size_t row = 0; row < TOOM_ROWS; row++) {
			const ntru_word *factors = (const ntru_word *)matrix->at[row];
			int32_t low = 0;
			int32_t high = 0;

#pragma GCC unroll 4
			for (size_t i = 0; i < TOOM_INPUTS / 2; i++) {
				low = pair_dot(columns[0][i], factors[i], low);
				high = pair_dot(columns[1][i], factors[i], high);
			}
			blocks[row * TOOM_ROW] = pair_reduce(low, high, q_inverse, q);
		}
	}
}

#endif
