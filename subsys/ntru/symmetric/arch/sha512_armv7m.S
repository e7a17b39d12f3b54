/* SPDX-License-Identifier: Apache-2.0 */

/*
 * ntru_sha512_compress() in Thumb-2, where a shift comes free with each EOR. a and e stay in
 * registers, and so does a ^ b, which is the next round's b ^ c.
 */

#include "symmetric/sha512.h"

#if defined(WITH_SHA512) && !defined(CONFIG_NTRU_HASH_PSA) && __ARM_ARCH_ISA_THUMB >= 2

#include "base/arch/thumb.h"

/* Each gives one half of a function of x:y, where x is the same half of the operand. */
.macro small_sigma0 out, x, y, is_low
	lsr	\out, \x, #1
	eor	\out, \out, \x, lsr #7
	eor	\out, \out, \x, lsr #8
	eor	\out, \out, \y, lsl #31
	eor	\out, \out, \y, lsl #24
	.if	\is_low
	eor	\out, \out, \y, lsl #25
	.endif
.endm

.macro small_sigma1 out, x, y, is_low
	lsr	\out, \x, #19
	eor	\out, \out, \x, lsr #6
	eor	\out, \out, \x, lsl #3
	eor	\out, \out, \y, lsl #13
	eor	\out, \out, \y, lsr #29
	.if	\is_low
	eor	\out, \out, \y, lsl #26
	.endif
.endm

.macro big_sigma0 out, x, y
	lsr	\out, \x, #28
	eor	\out, \out, \x, lsl #30
	eor	\out, \out, \x, lsl #25
	eor	\out, \out, \y, lsl #4
	eor	\out, \out, \y, lsr #2
	eor	\out, \out, \y, lsr #7
.endm

.macro big_sigma1 out, x, y
	lsr	\out, \x, #14
	eor	\out, \out, \x, lsr #18
	eor	\out, \out, \x, lsl #23
	eor	\out, \out, \y, lsl #18
	eor	\out, \out, \y, lsl #14
	eor	\out, \out, \y, lsr #9
.endm

/* Single loads that follow one another overlap, which LDRD does not. */
.macro load low, high, index
	ldr	\low, [r7, #8 * (\index)]
	ldr	\high, [r7, #8 * (\index) + 4]
.endm

.macro store low, high, index
	str	\low, [r7, #8 * (\index)]
	str	\high, [r7, #8 * (\index) + 4]
.endm

.macro accumulate low, high
	adds	r0, \low
	adcs	r1, \high
.endm

/* w[at + 16], with w[at] in old and w[at + 1] loaded into new. */
.macro extend at, old_low, old_high, new_low, new_high
	load	\new_low, \new_high, \at + 1
	load	r0, r1, \at + 9
	load	r4, r5, \at + 14
	accumulate \old_low, \old_high
	small_sigma0 r2, \new_low, \new_high, 1
	small_sigma0 r3, \new_high, \new_low, 0
	accumulate r2, r3
	small_sigma1 r2, r4, r5, 1
	small_sigma1 r3, r5, r4, 0
	accumulate r2, r3
	store	r0, r1, \at + 16
.endm

/* h is at r7 + 8 at. e is r8:r9, a is r10:r11, b ^ c is r12:lr, and r6 walks the constants. */
.macro round at
	load	r0, r1, \at
	load	r2, r3, \at + 8
	ldr	r4, [r6, #8 * \at]
	ldr	r5, [r6, #8 * \at + 4]
	accumulate r2, r3
	accumulate r4, r5
	big_sigma1 r2, r8, r9
	big_sigma1 r3, r9, r8
	accumulate r2, r3
	load	r2, r3, \at + 2
	load	r4, r5, \at + 1
	eors	r2, r4
	eors	r3, r5
	and	r2, r8
	and	r3, r9
	eors	r2, r4
	eors	r3, r5
	accumulate r2, r3
	load	r8, r9, \at + 4
	load	r4, r5, \at + 6
	adds	r8, r0
	adc	r9, r1
	store	r8, r9, \at + 4
	big_sigma0 r2, r10, r11
	big_sigma0 r3, r11, r10
	accumulate r2, r3
	eor	r2, r10, r4
	eor	r3, r11, r5
	and	r10, r2, r12
	and	r11, r3, lr
	mov	r12, r2
	mov	lr, r3
	eor	r10, r4
	eor	r11, r5
	adds	r10, r0
	adc	r11, r1
	store	r10, r11, \at + 8
.endm

function ntru_sha512_compress
	push	{r0, r4-r11, lr}
	add	r7, r1, #56
1:	ldm	r0!, {r2, r3}
	strd	r2, r3, [r7], #-8
	cmp	r7, r1
	bhs	1b

	adds	r7, #72
	add	r6, r7, #8 * 64
	load	r8, r9, 0
2:	extend	0, r8, r9, r10, r11
	extend	1, r10, r11, r8, r9
	adds	r7, #16
	cmp	r7, r6
	bne	2b

	sub	r7, #8 * 72
	ldr	r6, =ntru_sha512_constants
	load	r8, r9, 3
	load	r12, lr, 5
	load	r0, r1, 6
	load	r10, r11, 7
	eor	r12, r0
	eor	lr, r1
3:	round	0
	round	1
	ldr	r0, =ntru_sha512_constants + 8 * 80
	adds	r7, #16
	adds	r6, #16
	cmp	r6, r0
	bne	3b

	pop	{r6}
	add	r4, r7, #56
4:	ldrd	r0, r1, [r6]
	ldrd	r2, r3, [r4], #-8
	accumulate r2, r3
	stm	r6!, {r0, r1}
	cmp	r4, r7
	bhs	4b
	pop	{r4-r11, pc}
end_function ntru_sha512_compress

#endif
