/* SPDX-License-Identifier: Apache-2.0 */

#include "sntrup/hankel.h"

int32_t ntru_sntrup_hankel_table(size_t p, struct sntrup_modulus m, sntrup_coefficient *t,
				 const uint8_t *small)
{
	sntrup_coefficient *middle = t + p - 1;
	int32_t first = *t;
	int32_t here = first;

	for (sntrup_coefficient *copy = middle; t != middle; t += 4, copy += 4) {
		NTRU_UNROLL
		for (size_t i = 0; i < 4; i++) {
			int32_t next = t[i + 1];

			copy[i + 1] = (int16_t)next;
			t[i] = (int16_t)sntrup_centre(m, here + next);
			here = next;
		}
	}
	*middle = (int16_t)sntrup_centre(m, first + here);
	return here * sntrup_small_at(small, p - 1);
}
