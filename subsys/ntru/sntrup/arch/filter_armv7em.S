/* SPDX-License-Identifier: Apache-2.0 */

/*
 * ntru_sntrup_filter() with SMLAD: 9 cycles for 12 products.
 *
 * Six sums stay in r8 to r12 and lr, and a window of six pairs in r2 to r7, of which each tap loads
 * one. That leaves r0 for the input and r1 for the tap, so the taps are copied to the stack. The
 * window slides up for the low filter, and back down for the high one.
 */

#include "sntrup/filter.h"

#if defined(NTRU_SNTRUP_TOOM_) && defined(FILTER_IN_ASSEMBLY)

#include "base/arch/thumb.h"

#define LOW_SUMS  0
#define LOW       (4 * FILTER_BLOCK)
#define HIGH      (LOW + 4 * FILTER_TAPS)
#define OUT       (HIGH + 4 * FILTER_TAPS)
#define END       (OUT + 4)
#define Q_INVERSE (END + 4 + 36)
#define Q         (Q_INVERSE + 4)

.macro product first, sum, pair
	.if	\first
	smuad	\sum, \pair, r1
	.else
	smlad	\sum, \pair, r1, \sum
	.endif
.endm

.macro products first, w0, w1, w2, w3, w4, w5
	product	\first, r8, \w0
	product	\first, r9, \w1
	product	\first, r10, \w2
	product	\first, r11, \w3
	product	\first, r12, \w4
	product	\first, lr, \w5
.endm

/* The window is to be in[tap] to in[tap + 5], and lacks the last. */
.macro up w0, w1, w2, w3, w4, w5
	ldr	\w5, [r0, #4 * (tap + 5)]
	ldr	r1, [sp, #LOW + 4 * tap]
	products (tap==0), \w0, \w1, \w2, \w3, \w4, \w5
	.set	tap, tap + 1
.endm

/* The window is to be in[tap + 1] to in[tap + 6]. It lacks the first, or at the turn the last. */
.macro down w0, w1, w2, w3, w4, w5
	.set	tap, tap - 1
	.if	tap == FILTER_TAPS - 1
	ldr	\w5, [r0, #4 * (tap + 6)]
	.else
	ldr	\w0, [r0, #4 * (tap + 1)]
	.endif
	ldr	r1, [sp, #HIGH + 4 * tap]
	products (tap==FILTER_TAPS-1), \w0, \w1, \w2, \w3, \w4, \w5
.endm

/* pair_reduce() of pairs.h, with 1/q in r2, q in r3 and the rounding in r4. */
.macro finish low, high
	muls	\low, r2
	mul	\high, \high, r2
	smlatb	\low, \low, r3, r4
	smlatb	\high, \high, r3, r4
	pkhtb	\low, \high, \low, asr #16
	str	\low, [r1], #4
.endm

function ntru_sntrup_filter
	push	{r4-r11, lr}
	add	r2, r1, r2, lsl #2
	push	{r0, r2}
	sub	sp, #OUT
	mov	r0, r1
	add	r1, sp, #LOW
	.rept	FILTER_TAPS / 4
	ldm	r3!, {r4-r11}
	stm	r1!, {r4-r11}
	.endr

1:	ldm	r0, {r2-r6}
	.set	tap, 0
	.rept	FILTER_TAPS / 6
	up	r2, r3, r4, r5, r6, r7
	up	r3, r4, r5, r6, r7, r2
	up	r4, r5, r6, r7, r2, r3
	up	r5, r6, r7, r2, r3, r4
	up	r6, r7, r2, r3, r4, r5
	up	r7, r2, r3, r4, r5, r6
	.endr
	stm	sp, {r8-r12, lr}
	.rept	FILTER_TAPS / 6
	down	r2, r3, r4, r5, r6, r7
	down	r7, r2, r3, r4, r5, r6
	down	r6, r7, r2, r3, r4, r5
	down	r5, r6, r7, r2, r3, r4
	down	r4, r5, r6, r7, r2, r3
	down	r3, r4, r5, r6, r7, r2
	.endr

	mov	r4, #0x8000
	ldr	r1, [sp, #OUT]
	ldr	r2, [sp, #Q_INVERSE]
	ldr	r3, [sp, #Q]
	ldr	r5, [sp, #LOW_SUMS]
	ldr	r6, [sp, #LOW_SUMS + 4]
	ldr	r7, [sp, #LOW_SUMS + 8]
	finish	r5, r8
	finish	r6, r9
	finish	r7, r10
	ldr	r5, [sp, #LOW_SUMS + 12]
	ldr	r6, [sp, #LOW_SUMS + 16]
	ldr	r7, [sp, #LOW_SUMS + 20]
	ldr	r8, [sp, #END]
	finish	r5, r11
	finish	r6, r12
	finish	r7, lr
	str	r1, [sp, #OUT]
	adds	r0, #4 * FILTER_BLOCK
	cmp	r0, r8
	bne	1b
	add	sp, #END + 4
	pop	{r4-r11, pc}
end_function ntru_sntrup_filter

#endif
