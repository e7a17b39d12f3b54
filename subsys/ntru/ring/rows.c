/* SPDX-License-Identifier: Apache-2.0 */

#include "ring/rows.h"

#if defined(RING_ROWS) && !defined(CONFIG_NTRU_ASM)

void ntru_rows_add(ntru_word *out, const ntru_word *const *rows, size_t count, size_t words)
{
	for (size_t k = 0; k < words; k += 4) {
		uint32_t sums[4] = {0};

		for (size_t j = 0; j < count; j++) {
			NTRU_UNROLL
			for (size_t i = 0; i < 4; i++) {
				sums[i] += rows[j][k + i];
			}
		}
		NTRU_UNROLL
		for (size_t i = 0; i < 4; i++) {
			out[k + i] = sums[i];
		}
	}
}

void ntru_rows_xor(ntru_word *sum, const struct comb *comb, unsigned int shift, uint32_t below)
{
	const size_t words = comb->words;

	for (size_t k = 0; k < words; k++) {
		const uint32_t word = sum[k];

		sum[k] = word << 4 | below >> 28;
		below = word;
	}
	for (size_t j = 0; j < words; j++) {
		const ntru_word *row =
			comb->table + (comb->selectors[j] >> shift & 15U) * comb->row - j;

		for (size_t k = 0; k < words; k += 4) {
			NTRU_UNROLL
			for (size_t i = 0; i < 4; i++) {
				sum[k + i] ^= row[k + i];
			}
		}
	}
}

#endif
