/* SPDX-License-Identifier: Apache-2.0 */

/* The sort that places a short polynomial's coefficients: the specification's Short_fromlist. */

#ifndef NTRU_SNTRUP_SORT_H_
#define NTRU_SNTRUP_SORT_H_

/* Otherwise by a network, with public addresses. The AVR's has a kernel of its own. */
#if defined(CONFIG_NTRU_SECRET_ADDRESSES) && !defined(CONFIG_NTRU_ASM_AVR)
#define SORT_BY_RADIX
#endif

/* In bytes: the words, and the radix sort's links after them. */
#define SORT_SIZE(p) (6 * (p))

#ifndef __ASSEMBLER__

#include <stddef.h>

#include "base/compiler.h"

/* Encodes the low two bits of p words, in the ascending order of the words, as a small polynomial.
 */
void ntru_sntrup_sort_small(uint8_t *small, ntru_word *words, size_t p);

/* Puts x[i] and x[i + distance] in order, for i = 0, stride, 2 stride... below n, which is not 0.
 */
void ntru_sntrup_exchange(ntru_word *x, size_t n, size_t distance, size_t stride);

#endif

#endif /* NTRU_SNTRUP_SORT_H_ */
