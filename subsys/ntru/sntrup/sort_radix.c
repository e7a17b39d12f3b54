/* SPDX-License-Identifier: Apache-2.0 */

/* The sort for cores with no data cache. See radix.h. */

#include "sntrup/sort.h"

#if defined(CONFIG_NTRU_NEEDS_SNTRUP) && defined(SORT_BY_RADIX)

#include "sntrup/radix.h"

void ntru_sntrup_sort_small(uint8_t *small, ntru_word *words, size_t p)
{
	ntru_half *links = (ntru_half *)(words + p);
	ntru_half heads[RADIX_BUCKETS];
	ntru_half *tails[RADIX_BUCKETS];
	struct radix_pass pass = {words, links, tails, 0, 0, p};
	uint32_t node;

	for (size_t i = 0; i < p; i++) {
		links[i] = (uint16_t)(2 * i + 2);
	}
	/*
	 * The seventh digit ends at bit 31. So the first has the word's top three bits below its
	 * lowest two, where they decide nothing.
	 */
	for (uint32_t start = 64 - 7 * RADIX_BITS; start < 64; start += RADIX_BITS) {
		for (size_t i = 0; i < RADIX_BUCKETS; i++) {
			tails[i] = heads + i;
		}
		pass.rotation = (start - 2) % 32;
		ntru_sntrup_distribute(&pass);
		/* An empty bucket's tail is its head, so it hands on what follows it. */
		node = 0;
		for (size_t i = RADIX_BUCKETS; i-- > 0;) {
			*tails[i] = (uint16_t)node;
			node = heads[i];
		}
		pass.node = node;
	}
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
