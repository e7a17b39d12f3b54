/* SPDX-License-Identifier: Apache-2.0 */

/*
 * ntru_sntrup_hankel_add() for a Cortex-M without DSP instructions: 17 cycles for four products on
 * a Cortex-M0. Four sums stay in r8 to r11, and four coefficients of t in r4 to r7, of which each
 * step loads only one.
 */

#include <ntru/sntrup_work.h>

#ifdef NTRU_SNTRUP_KARATSUBA_

#include "base/arch/thumb.h"

#define LENGTH 0
#define END    4

.macro load register, base, index
	ldrh	\register, [\base, #2 * (\index)]
	sxth	\register, \register
.endm

.macro product sum, t
	movs	r0, \t
	muls	r0, r3
	add	\sum, r0
.endm

/* r1 walks t and r2 walks u. */
.macro step at, t0, t1, t2, t3
	load	\t3, r1, \at + 3
	load	r3, r2, \at
	muls	\t0, r3
	add	r8, \t0
	product	r9, \t1
	product	r10, \t2
	product	r11, \t3
.endm

function ntru_sntrup_hankel_add
	save_all
	mov	r12, r0
	lsls	r3, #1
	lsls	r4, r3, #1
	adds	r4, r0
	push	{r3, r4}
	adds	r3, r2
	mov	lr, r3
1:	ldm	r0!, {r4-r7}
	mov	r8, r4
	mov	r9, r5
	mov	r10, r6
	mov	r11, r7
	load	r4, r1, 0
	load	r5, r1, 1
	load	r6, r1, 2
2:	.irp	at, 0, 4
	step	\at, r4, r5, r6, r7
	step	\at + 1, r5, r6, r7, r4
	step	\at + 2, r6, r7, r4, r5
	step	\at + 3, r7, r4, r5, r6
	.endr
	adds	r1, #16
	adds	r2, #16
	cmp	r2, lr
	beq	3f
	b	2b
3:	mov	r0, r12
	mov	r4, r8
	mov	r5, r9
	mov	r6, r10
	mov	r7, r11
	stm	r0!, {r4-r7}
	mov	r12, r0
	ldr	r3, [sp, #LENGTH]
	subs	r1, r3
	subs	r2, r3
	adds	r1, #8
	ldr	r3, [sp, #END]
	cmp	r0, r3
	beq	4f
	b	1b
4:	add	sp, #8
	restore_all_and_return
end_function ntru_sntrup_hankel_add

#endif
