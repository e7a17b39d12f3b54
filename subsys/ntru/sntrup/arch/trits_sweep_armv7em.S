/* SPDX-License-Identifier: Apache-2.0 */

/* ntru_sntrup_trits_sweep() with SEL for the swap: 27 cycles for 32 coefficients. */

#if defined(CONFIG_NTRU_KEYGEN) &&                            \
	defined(__ARM_FEATURE_SIMD32)

#include "base/arch/thumb.h"

/* Nonzero:negative, kept is r4:r5, other r6:r7, the factor r8:r9, and the word before r12:lr. */
function ntru_sntrup_trits_sweep
	ldr	r12, [sp]
	push	{r4-r9, lr}
	ldm	r12, {r8, r9}
	uadd8	r3, r3, r3
	mov	r12, #0
	mov	lr, #0
	subs	r1, #8
1:	ldr	r4, [r0]
	ldr	r5, [r0, #4]
	ldr	r6, [r1, #8]
	ldr	r7, [r1, #12]
	sel	r3, r6, r4
	str	r3, [r0], #4
	sel	r3, r7, r5
	str	r3, [r0], #4
	/* trits_multiply() and trits_add() of trits.h. */
	and	r4, r8
	eor	r5, r9
	ands	r5, r4
	eors	r7, r4
	eors	r4, r6
	eors	r6, r5
	eors	r5, r7
	ands	r7, r6
	orrs	r4, r5
	orr	r5, r12, r4, lsl #31
	orr	r6, lr, r7, lsl #31
	lsr	r12, r4, #1
	lsr	lr, r7, #1
	str	r5, [r1], #4
	str	r6, [r1], #4
	subs	r2, #1
	bne	1b
	stm	r1, {r12, lr}
	/* Nothing else would clear the swap from the GE flags. */
	uadd8	r2, r2, r2
	pop	{r4-r9, pc}
end_function ntru_sntrup_trits_sweep

#endif
