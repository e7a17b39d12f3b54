/* SPDX-License-Identifier: Apache-2.0 */

/*
 * ntru_sntrup_sweep() in Thumb-1: 15 cycles a word on a Cortex-M0.
 *
 * The swap is a rotation by 0 or 16. The whole word is then multiplied in place of its low half,
 * and what its high half adds to that product is taken off the other factor beforehand.
 */

#if defined(CONFIG_NTRU_KEYGEN) &&                            \
	!defined(__ARM_FEATURE_SIMD32)

#include "base/arch/thumb.h"

/* r0 is one word behind. r2 is the rotation, r3 and r4 the factors, and r5 is q. */
.macro word at
	ldr	r6, [r0, #\at + 4]
	rors	r6, r2
	strh	r6, [r0, #\at + 4]
	lsrs	r7, r6, #16
	muls	r6, r3
	muls	r7, r4
	adds	r6, r7
	lsrs	r6, #16
	adds	r6, #1
	muls	r6, r5
	lsrs	r6, #16
	strh	r6, [r0, #\at + 2]
.endm

function ntru_sntrup_sweep
	push	{r4-r7, lr}
	ldm	r2, {r2-r5}
	movs	r6, #16
	ands	r2, r6
	lsls	r6, r3, #16
	subs	r4, r6
	subs	r0, #4
	subs	r1, #8
	blo	2f
1:	.irp	at, 0, 4, 8, 12, 16, 20, 24, 28
	word	\at
	.endr
	adds	r0, #32
	subs	r1, #8
	bhs	1b
2:	adds	r1, #8
	beq	4f
3:	word	0
	adds	r0, #4
	subs	r1, #1
	bne	3b
4:	pop	{r4-r7, pc}
end_function ntru_sntrup_sweep

#endif
