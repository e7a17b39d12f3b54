/* SPDX-License-Identifier: Apache-2.0 */

/* The C twin of arch/chacha20_armv6m.S. */

#include "symmetric/chacha20.h"

#if defined(CONFIG_NTRU_AEAD_DIRECT) && !(defined(CONFIG_NTRU_ASM) && __ARM_ARCH_ISA_THUMB < 2)

#include <stddef.h>

/* Macros, since an unoptimised build would give each inlined call a frame of its own. */
#define ROTATE(x, bits) ((x) << (bits) | (x) >> (32 - (bits)))
#define QUARTER_ROUND(a, b, c, d)                                                                  \
	do {                                                                                       \
		out[a] += out[b];                                                                  \
		out[d] = ROTATE(out[d] ^ out[a], 16);                                              \
		out[c] += out[d];                                                                  \
		out[b] = ROTATE(out[b] ^ out[c], 12);                                              \
		out[a] += out[b];                                                                  \
		out[d] = ROTATE(out[d] ^ out[a], 8);                                               \
		out[c] += out[d];                                                                  \
		out[b] = ROTATE(out[b] ^ out[c], 7);                                               \
	} while (0)

void ntru_chacha20_block(ntru_word *out, const ntru_word *state)
{
	for (size_t i = 0; i < NTRU_CHACHA20_WORDS; i++) {
		out[i] = state[i];
	}
	for (size_t round = 0; round < 20; round += 2) {
		QUARTER_ROUND(0, 4, 8, 12);
		QUARTER_ROUND(1, 5, 9, 13);
		QUARTER_ROUND(2, 6, 10, 14);
		QUARTER_ROUND(3, 7, 11, 15);
		QUARTER_ROUND(0, 5, 10, 15);
		QUARTER_ROUND(1, 6, 11, 12);
		QUARTER_ROUND(2, 7, 8, 13);
		QUARTER_ROUND(3, 4, 9, 14);
	}
	for (size_t i = 0; i < NTRU_CHACHA20_WORDS; i++) {
		out[i] += state[i];
	}
}

#endif
