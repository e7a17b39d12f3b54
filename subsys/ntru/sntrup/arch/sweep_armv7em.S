/* SPDX-License-Identifier: Apache-2.0 */

/*
 * ntru_sntrup_sweep() with the DSP instructions: 8 cycles a word.
 *
 * The swap is a rotation by 0 or 16. SMLAD takes both products, by the factors as they were before
 * their division by q. It also adds 2^16 q, which after that division is Plantard's 1.
 */

#if defined(CONFIG_NTRU_KEYGEN) &&                            \
	defined(__ARM_FEATURE_SIMD32)

#include "base/arch/thumb.h"

/* r0 is one word behind, and that word, swapped, is in `before`. */
.macro word at, before, this
	ldr	\this, [r0, #\at + 4]
	ror	\this, r2
	smlad	r4, \this, r3, r12
	mul	r4, r4, lr
	lsrs	r4, #16
	muls	r4, r5
	pkhbt	r4, \before, r4
	str	r4, [r0, #\at]
.endm

function ntru_sntrup_sweep
	push	{r4-r7, lr}
	ldm	r2, {r2-r5, lr}
	and	r2, #16
	muls	r3, r5
	muls	r4, r5
	pkhbt	r3, r3, r4, lsl #16
	lsl	r12, r5, #16
	ldr	r6, [r0, #-4]!
	subs	r1, #8
	blo	2f
1:	.irp	at, 0, 8, 16, 24
	word	\at, r6, r7
	word	\at + 4, r7, r6
	.endr
	adds	r0, #32
	subs	r1, #8
	bhs	1b
2:	adds	r1, #8
	beq	4f
3:	word	0, r6, r7
	mov	r6, r7
	adds	r0, #4
	subs	r1, #1
	bne	3b
4:	strh	r6, [r0]
	pop	{r4-r7, pc}
end_function ntru_sntrup_sweep

#endif
