/* SPDX-License-Identifier: Apache-2.0 */

/* The sort for cores with no data cache. See radix.h. */

#include "sntrup/sort.h"

#ifdef SORT_BY_RADIX

#include "base/wipe.h"
#include "sntrup/radix.h"

void ntru_sntrup_sort_small(uint8_t *small, ntru_word *words, size_t p)
{
	ntru_half *links = (ntru_half *)(words + p);
	struct {
		struct radix_pass pass;
		uint16_t heads[RADIX_BUCKETS];
		ntru_half *tails[RADIX_BUCKETS];
	} state;
	uint32_t node = 0;

	state.pass = (struct radix_pass){words, links, state.tails, 0, 0, p};
	for (size_t i = 0; i < p; i++) {
		links[i] = (uint16_t)(2 * i + 2);
	}
	/*
	 * The seventh digit ends at bit 31. So the first has the word's top three bits below its
	 * lowest two, where they decide nothing.
	 */
	for (uint32_t start = 64 - 7 * RADIX_BITS; start < 64; start += RADIX_BITS) {
		for (size_t i = 0; i < RADIX_BUCKETS; i++) {
			state.tails[i] = state.heads + i;
		}
		state.pass.rotation = (start - 2) % 32;
		state.pass.node = node;
		ntru_sntrup_distribute(&state.pass);
		/* An empty bucket's tail is its head, so it hands on what follows it. */
		node = 0;
		for (size_t i = RADIX_BUCKETS; i-- > 0;) {
			*state.tails[i] = (uint16_t)node;
			node = state.heads[i];
		}
	}
	ntru_wipe(&state, sizeof(state));
	for (const uint8_t *last = small + p / 4; small != last; small++) {
		uint32_t four = 0;

		NTRU_UNROLL
		for (size_t i = 0; i < 4; i++) {
			four = four >> 2 | *(ntru_word *)((uint8_t *)words + 2 * node) << 30;
			node = *(ntru_half *)((uint8_t *)links + node);
		}
		*small = (uint8_t)(four >> 24);
	}
	*small = (uint8_t)(words[node / 2] & 3);
}

#endif
