/* SPDX-License-Identifier: Apache-2.0 */

/* The inner loop of convolve_sparse.c: kernel.c in C, and its twins in arch/. */

#ifndef NTRU_RING_KERNEL_H_
#define NTRU_RING_KERNEL_H_

/*
 * The most pairs of terms in a call. With 15, a lane that starts at 32768 + 2047 neither borrows
 * from its neighbour nor carries into it. Fewer take less code and stack.
 */
#ifdef CONFIG_NTRU_PROFILE_SMALL
#define KERNEL_PAIRS 6
#else
#define KERNEL_PAIRS 15
#endif

#if !defined(CONFIG_NTRU_PROFILE_SMALL) && !defined(__AVR__)
#define KERNEL_SETS
#endif

#ifndef __ASSEMBLER__

#include "ring/ring.h"

#define KERNEL_BIAS UINT32_C(0x80008000)

/*
 * For every k < len, and every j < pairs, adds a[starts[2j] + k] - a[starts[2j + 1] + k] to out[k],
 * modulo 2048. The starts are even and secret; neither count is 0. It works in steps of 8, 12 or 16
 * coefficients, and finishes the last one.
 */
void ntru_ring_kernel(ntru_half *out, const ntru_half *a, const uint16_t *starts, size_t pairs,
		      size_t len);

#ifdef KERNEL_SETS
/*
 * The same sum, as whole words, but it starts from `bias` and is written under `mask`. `out` may be
 * `a`, since every start is ahead of what is being written.
 */
void ntru_ring_kernel_set(ntru_half *out, const ntru_half *a, const uint16_t *starts, size_t pairs,
			  size_t len, uint32_t bias, uint32_t mask);
#endif

#endif

#endif /* NTRU_RING_KERNEL_H_ */
