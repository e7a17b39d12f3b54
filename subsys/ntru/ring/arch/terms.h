/* SPDX-License-Identifier: Apache-2.0 */

/* Adding a term to sums in registers, for kernel_*.S and rows_*.S. The stack holds its distance. */

#ifndef NTRU_RING_ARCH_TERMS_H_
#define NTRU_RING_ARCH_TERMS_H_

#include "base/arch/thumb.h"

/* clang-format off */
#if defined(__ASSEMBLER__) && defined(__ARM_FEATURE_SIMD32)

/* Loads that follow one another overlap. r4 points into one term, and r5 the other. */
.macro load offset
	ldr.n	r0, [r4, #\offset]
	ldr.n	r1, [r5, #\offset]
	ldr.n	r2, [r4, #\offset + 4]
	ldr.n	r3, [r5, #\offset + 4]
.endm

.macro sum first, second
	umaal	\first, r0, r1, lr
	umaal	\second, r2, r3, lr
.endm

/*
 * Adds the term at r6 + r4 to r7 to r12, and lr times that at r6 + r5. Then it loads the distances
 * below `slot`, or after the last pair those at `first`.
 */
.macro pair_of_terms slot, first
	adds.n	r4, r6
	adds.n	r5, r6
	load	0
	sum	r7, r8
	load	8
	sum	r9, r10
	load	16
	.if	\slot
	ldr.n	r4, [sp, #\slot - 8]
	ldr.n	r5, [sp, #\slot - 4]
	.else
	ldr.n	r4, [sp, #\first]
	ldr.n	r5, [sp, #\first + 4]
	.endif
	sum	r11, r12
.endm

#elif defined(__ASSEMBLER__)

/* Adds a term to r6, r7, r8 to r12 and lr. Its distance is from r5. */
.macro add_term slot
	ldr.n	r4, [sp, #\slot]
	adds.n	r4, r5
	ldm.n	r4!, {r0-r3}
	adds.n	r6, r0
	adds.n	r7, r1
	add.n	r8, r2
	add.n	r9, r3
	ldm.n	r4!, {r0-r3}
	add.n	r10, r0
	add.n	r11, r1
	add.n	r12, r2
	add.n	lr, r3
.endm

.macro load_term slot
	ldr	r4, [sp, #\slot]
	adds	r4, r5
	ldm	r4!, {r6, r7}
	ldm	r4!, {r0-r2}
	mov	r8, r0
	mov	r9, r1
	mov	r10, r2
	ldm	r4, {r0, r1, r4}
	mov	r11, r0
	mov	r12, r1
	mov	lr, r4
.endm

#endif
/* clang-format on */

#endif /* NTRU_RING_ARCH_TERMS_H_ */
