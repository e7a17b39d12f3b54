/* SPDX-License-Identifier: Apache-2.0 */

/*
 * ntru_sha512_compress() in Thumb-1. A number is a low word and a high word. Only two fit in the low
 * registers beside the pointer, so the running sum is in r5:r6 and each term is made half by half.
 */

#include "symmetric/sha512.h"

#if defined(WITH_SHA512) && !defined(CONFIG_NTRU_HASH_PSA) && __ARM_ARCH_ISA_THUMB < 2

#include "base/arch/thumb.h"

/* out ^= x shifted. */
.macro mix op, out, x, bits
	\op	r4, \x, #\bits
	eors	\out, r4
.endm

/* Each gives one half of a function of x:y, where x is the same half of the operand. */
.macro small_sigma0 out, x, y, is_low
	lsrs	\out, \x, #1
	mix	lsrs, \out, \x, 7
	mix	lsrs, \out, \x, 8
	mix	lsls, \out, \y, 31
	mix	lsls, \out, \y, 24
	.if	\is_low
	mix	lsls, \out, \y, 25
	.endif
.endm

.macro small_sigma1 out, x, y, is_low
	lsrs	\out, \x, #19
	mix	lsrs, \out, \x, 6
	mix	lsls, \out, \x, 3
	mix	lsls, \out, \y, 13
	mix	lsrs, \out, \y, 29
	.if	\is_low
	mix	lsls, \out, \y, 26
	.endif
.endm

.macro big_sigma0 out, x, y
	lsrs	\out, \x, #28
	mix	lsls, \out, \x, 30
	mix	lsls, \out, \x, 25
	mix	lsls, \out, \y, 4
	mix	lsrs, \out, \y, 2
	mix	lsrs, \out, \y, 7
.endm

.macro big_sigma1 out, x, y
	lsrs	\out, \x, #14
	mix	lsrs, \out, \x, 18
	mix	lsls, \out, \x, 23
	mix	lsls, \out, \y, 18
	mix	lsls, \out, \y, 14
	mix	lsrs, \out, \y, 9
.endm

.macro load low, high, index
	ldr	\low, [r7, #8 * \index]
	ldr	\high, [r7, #8 * \index + 4]
.endm

.macro accumulate
	adds	r5, r2
	adcs	r6, r3
.endm

/* One half of Ch(e, f, g) and of Maj(a, b, c), given that half of e or a. */
.macro choose out, e, half
	ldr	\out, [r7, #16 + \half]
	ldr	r4, [r7, #8 + \half]
	eors	\out, r4
	ands	\out, \e
	eors	\out, r4
.endm

.macro majority out, a, half
	ldr	\out, [r7, #40 + \half]
	ldr	r4, [r7, #48 + \half]
	eors	\out, r4
	eors	\a, r4
	ands	\out, \a
	eors	\out, r4
.endm

function ntru_sha512_compress
	push	{r0, r4-r7, lr}
	movs	r7, r1
	adds	r7, #56
1:	ldm	r0!, {r2, r3}
	stm	r7!, {r2, r3}
	subs	r7, #16
	cmp	r7, r1
	bhs	1b

	/* r7 is at w[t - 16]. */
	adds	r7, #72
	movs	r0, #128
	lsls	r0, #2
	adds	r0, r7
	mov	r12, r0
2:	ldm	r7!, {r5, r6}
	load	r0, r1, 0
	small_sigma0 r2, r0, r1, 1
	small_sigma0 r3, r1, r0, 0
	accumulate
	load	r2, r3, 8
	accumulate
	load	r0, r1, 13
	small_sigma1 r2, r0, r1, 1
	small_sigma1 r3, r1, r0, 0
	accumulate
	str	r5, [r7, #120]
	str	r6, [r7, #124]
	cmp	r7, r12
	bne	2b

	/* r7 is at h, and a is the eighth number from there. lr is how far on the constant is. */
	movs	r0, #72
	lsls	r0, #3
	subs	r7, r0
	adds	r0, #64
	adds	r0, r7
	mov	r12, r0
	ldr	r0, =ntru_sha512_constants
	subs	r0, r7
	mov	lr, r0
3:	mov	r0, lr
	adds	r0, r7
	ldm	r0!, {r5, r6}
	load	r2, r3, 0
	accumulate
	load	r2, r3, 8
	accumulate
	load	r0, r1, 3
	big_sigma1 r2, r0, r1
	big_sigma1 r3, r1, r0
	accumulate
	choose	r2, r0, 0
	choose	r3, r1, 4
	accumulate
	load	r2, r3, 4
	adds	r2, r5
	adcs	r3, r6
	str	r2, [r7, #32]
	str	r3, [r7, #36]
	load	r0, r1, 7
	big_sigma0 r2, r0, r1
	big_sigma0 r3, r1, r0
	accumulate
	majority r2, r0, 0
	majority r3, r1, 4
	accumulate
	str	r5, [r7, #64]
	str	r6, [r7, #68]
	adds	r7, #8
	cmp	r7, r12
	bne	3b

	pop	{r0}
	adds	r7, #56
4:	ldr	r5, [r0]
	ldr	r6, [r0, #4]
	load	r2, r3, 0
	accumulate
	stm	r0!, {r5, r6}
	subs	r7, #8
	cmp	r7, r12
	bhs	4b
	pop	{r4-r7, pc}
end_function ntru_sha512_compress

#endif
