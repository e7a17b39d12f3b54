/* SPDX-License-Identifier: Apache-2.0 */

/* The C twin of arch/distribute_armv6m.S. */

#include "sntrup/sort.h"

#if defined(SORT_BY_RADIX) && !defined(CONFIG_NTRU_ASM)

#include "sntrup/radix.h"

void ntru_sntrup_distribute(const struct radix_pass *pass)
{
	uint32_t node = pass->node;

	for (size_t i = 0; i < pass->n; i++) {
		uint32_t word = pass->words[node / 2];
		uint32_t rotated = word >> pass->rotation | word << (0U - pass->rotation) % 32;
		ntru_half **tail = pass->tails + rotated / 4 % RADIX_BUCKETS;

		**tail = (uint16_t)node;
		*tail = pass->links + node / 2;
		node = **tail;
	}
}

#endif
