/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Sorting by digits, lowest first, with secret addresses. The words stay where they are, and are
 * joined in a list: a node is twice a word's index, and so the offset in bytes of its link.
 */

#ifndef NTRU_SNTRUP_RADIX_H_
#define NTRU_SNTRUP_RADIX_H_

#define RADIX_BITS    5
#define RADIX_BUCKETS (1 << RADIX_BITS)

#ifndef __ASSEMBLER__

#include <stddef.h>

#include "base/compiler.h"

/* The assembly loads these in order. */
struct radix_pass {
	const ntru_word *words;
	ntru_half *links;
	ntru_half **tails; /* for each digit, the link that takes its next node */
	uint32_t rotation; /* to the right, below 32; it leaves the digit at bit 2 */
	uint32_t node;     /* the list's first */
	size_t n;          /* 1 modulo 4 */
};

/* Goes through the list, and appends each node to the bucket of its digit. */
void ntru_sntrup_distribute(const struct radix_pass *pass);

#endif

#endif /* NTRU_SNTRUP_RADIX_H_ */
