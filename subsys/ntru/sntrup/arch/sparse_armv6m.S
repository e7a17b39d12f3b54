/* SPDX-License-Identifier: Apache-2.0 */

/* The kernels of the two products with secret addresses, for every Cortex-M. */

#include <ntru/sntrup_work.h>

#ifdef NTRU_SNTRUP_SPARSE_

#include "base/arch/thumb.h"
#include "sntrup/sparse.h"

#define SUMS 0
#define END  4

/*
 * 22 cycles for one term of 16 coefficients on a Cortex-M0. Eight words of sums stay in r6, r7, r8
 * to r12 and lr; r4 is the window, and r5 the plan. `op` is mov for a group's first term.
 */
.macro term op, number
	ldrh	r3, [r5, #2 * \number]
	adds	r3, r4
	ldm	r3!, {r0-r2}
	\op	r6, r0
	\op	r7, r1
	\op	r8, r2
	ldm	r3!, {r0-r2}
	\op	r9, r0
	\op	r10, r1
	\op	r11, r2
	ldm	r3!, {r0, r1}
	\op	r12, r0
	\op	lr, r1
.endm

/* Adds a word and its high half to the two at r3. */
.macro flush word
	ldr	r0, [r3]
	ldr	r1, [r3, #4]
	adds	r0, \word
	lsrs	\word, #16
	adds	r1, \word
	stm	r3!, {r0, r1}
.endm

/* The same for high registers, once r6 is free to read ahead of r3. */
.macro flush_high word
	ldm	r6!, {r0, r1}
	mov	r2, \word
	adds	r0, r2
	lsrs	r2, #16
	adds	r1, r2
	stm	r3!, {r0, r1}
.endm

function ntru_sntrup_sum_groups
	save_all
	movs	r4, #2 * (SPARSE_GROUP + 1)
	muls	r3, r4
	adds	r3, r2
	push	{r0, r3}
	movs	r4, r1
	movs	r5, r2
1:	term	mov, 0
	.set	number, 1
	.rept	SPARSE_GROUP - 1
	term	add, number
	.set	number, number + 1
	.endr
	ldrh	r3, [r5, #2 * SPARSE_GROUP]
	ldr	r0, [sp, #SUMS]
	adds	r3, r0
	flush	r6
	flush	r7
	movs	r6, r3
	.irp	word, r8, r9, r10, r11, r12, lr
	flush_high \word
	.endr
	adds	r5, #2 * (SPARSE_GROUP + 1)
	ldr	r0, [sp, #END]
	cmp	r5, r0
	beq	2f
	b	1b
2:	add	sp, #8
	restore_all_and_return
end_function ntru_sntrup_sum_groups

/* trits_add() of trits.h, with a in r4 and r5, and b in r6 and r7. r3 reads ahead of r0. */
.macro add_trits
	ldm	r3!, {r4, r5}
	ldm	r1!, {r6, r7}
	eors	r5, r6
	eors	r6, r4
	eors	r4, r7
	eors	r7, r5
	ands	r5, r4
	movs	r4, r6
	orrs	r4, r7
	stm	r0!, {r4, r5}
.endm

function ntru_sntrup_trits_add
	push	{r4-r7, lr}
	movs	r3, r0
	subs	r2, #4
	blo	2f
1:	.rept	4
	add_trits
	.endr
	subs	r2, #4
	bhs	1b
2:	adds	r2, #4
	beq	4f
3:	add_trits
	subs	r2, #1
	bne	3b
4:	pop	{r4-r7, pc}
end_function ntru_sntrup_trits_add

#endif
