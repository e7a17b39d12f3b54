/* SPDX-License-Identifier: Apache-2.0 */

/* One division step in R/q: the C twin of arch/sweep_*.S. */

#if defined(CONFIG_NTRU_KEYGEN) && !defined(CONFIG_NTRU_ASM) && !defined(CONFIG_NTRU_ASM_AVR)

#include "sntrup/divsteps.h"

void ntru_sntrup_sweep(ntru_word *pairs, size_t n, const struct divstep *step)
{
	const struct divstep s = *step;

	for (ntru_half *at = (ntru_half *)pairs; n > 0; n--, at += 2) {
		uint32_t change = (uint32_t)(at[0] ^ at[1]) & s.swap;
		uint32_t kept = at[0] ^ change;
		uint32_t scaled = kept * s.by_kept + (at[1] ^ change) * s.by_other;

		at[0] = (uint16_t)kept;
		/* Plantard's reduction, which is exact for a sum below 2^32 - 2^16 q. */
		at[-1] = (uint16_t)(((scaled >> 16) + 1) * s.q >> 16);
	}
}

#endif
