/* SPDX-License-Identifier: Apache-2.0 */

#include "ring/pack_words.h"

#ifdef PACK_WORDS

#define WRITTEN_OUT _Pragma("GCC unroll 32")

void ntru_ring_pack_words(ntru_word *out, const ntru_half *in, size_t runs)
{
	const ntru_half *end = in + 32 * runs;

	do {
		uint32_t word = 0;

		WRITTEN_OUT
		for (unsigned int i = 0; i < 32; i++) {
			const unsigned int room = 32 - RING_BITS * i % 32;
			const uint32_t coefficient = in[i];

			if (room > RING_BITS) {
				word |= coefficient << (room - RING_BITS);
			} else {
				word |= coefficient >> (RING_BITS - room);
				out[RING_BITS * i / 32] = __builtin_bswap32(word);
				word = room < RING_BITS ? coefficient << (32 - RING_BITS + room)
							: 0;
			}
		}
		in += 32;
		out += RING_BITS;
	} while (in != end);
}

void ntru_ring_unpack_words(ntru_half *out, const ntru_word *in, size_t runs)
{
	const ntru_word *end = in + RING_BITS * runs;

	do {
		uint32_t word = __builtin_bswap32(in[0]);

		WRITTEN_OUT
		for (unsigned int i = 0; i < 32; i++) {
			const unsigned int used = RING_BITS * i % 32;
			uint32_t top = word << used;

			if (used + RING_BITS >= 32 && i < 31) {
				word = __builtin_bswap32(in[RING_BITS * i / 32 + 1]);
				top |= word >> (32 - used);
			}
			NTRU_KEEP(top);
			out[i] = (uint16_t)(top >> (32 - RING_BITS));
		}
		in += RING_BITS;
		out += 32;
	} while (in != end);
}

#endif
