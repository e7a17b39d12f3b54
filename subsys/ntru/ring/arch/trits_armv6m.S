/* SPDX-License-Identifier: Apache-2.0 */

/* The twins of trits.c in Thumb-1, where a compiler runs out of registers for the constants. */

#if __ARM_ARCH_ISA_THUMB == 1 && !defined(CONFIG_NTRU_PROFILE_SMALL)

#include "base/arch/thumb.h"

#define LOW 0x55555555

/* Keeps only the trits of `word` that are below n, which is in `n`. */
.macro clear_spare word, n
	lsls	\n, #28
	lsrs	\n, #27
	movs	r7, #1
	negs	r7, r7
	lsrs	r7, \n
	bics	\word, r7
.endm

/* `end` = `start` and a word for each block of n. */
.macro end_of_trits end, start, n
	adds	\n, #15
	lsrs	\n, #4
	lsls	\n, #2
	adds	\n, \start
	mov	\end, \n
.endm

/* Takes a word of trits from r8, and leaves each plus 1, modulo 3, in r9 and r3. */
.macro next_raised
	mov	r4, r8
	ldm	r4!, {r3}
	mov	r8, r4
	ldr	r5, =LOW
	lsrs	r4, r3, #1
	ands	r4, r5
	adds	r3, r5
	subs	r3, r4
	subs	r3, r4
	subs	r3, r4
	mov	r9, r3
.endm

/* Sets r3 to the first or second eight of those, the even ones in its low lane. */
.macro lanes second
	.if	\second
	mov	r3, r9
	lsls	r3, #16
	lsrs	r4, r3, #18
	.else
	lsrs	r4, r3, #18
	lsrs	r3, #16
	lsls	r3, #16
	.endif
	orrs	r3, r4
.endm

/* r6 is the two bytes divided by the next power of 3. */
.macro divide
	muls	r6, r4
	lsrs	r6, #9
	ands	r6, r5
.endm

/* r2 is the word that is being filled, r3 the room in it, and r12 where it goes. */
function ntru_trits_from_bytes
	push	{r0, r2, r4-r7, lr}
	mov	r12, r0
	adds	r2, #9
	ldr	r3, =52429
	muls	r2, r3
	lsrs	r2, #19
	lsls	r2, #1
	adds	r2, r1
	mov	lr, r2
	movs	r2, #0
	movs	r3, #32
	movs	r4, #171
	ldr	r5, =0x007f007f
1:	ldrb	r6, [r1]
	ldrb	r7, [r1, #1]
	adds	r1, #2
	lsls	r7, #16
	orrs	r6, r7
	lsls	r0, r6, #8
	divide
	lsls	r7, r6, #2
	.rept	2
	divide
	adds	r7, r6
	lsls	r7, #2
	.endr
	divide
	adds	r7, r6
	movs	r6, #11
	muls	r7, r6
	subs	r0, r7
	lsls	r6, r0, #22
	lsrs	r6, #12
	lsrs	r0, #16
	orrs	r0, r6
	subs	r3, #20
	bpl	2f
	negs	r6, r3
	movs	r7, r0
	lsrs	r7, r6
	orrs	r2, r7
	mov	r6, r12
	stm	r6!, {r2}
	mov	r12, r6
	movs	r2, #0
	adds	r3, #32
2:	lsls	r0, r3
	orrs	r2, r0
	cmp	r1, lr
	bne	1b

	pop	{r0, r1}
	lsrs	r3, r1, #4
	lsls	r3, #2
	adds	r0, r3
	cmp	r0, r12
	beq	3f
	ldr	r2, [r0]
3:	clear_spare r2, r1
	str	r2, [r0]
	pop	{r4-r7, pc}
end_function ntru_trits_from_bytes

function ntru_trits_add_to
	save_all
	mov	r8, r1
	end_of_trits lr, r1, r2
	ldr	r1, =0x07ff07ff
	mov	r12, r1
	ldr	r2, =0x00030003
1:	next_raised
	.irp	second, 0, 1
	lanes	\second
	ldm	r0!, {r4-r7}
	subs	r0, #16
	.set	down, 12
	.irp	pair, r4, r5, r6
	lsrs	r1, r3, #down
	ands	r1, r2
	adds	\pair, r1
	.set	down, down - 4
	.endr
	ands	r3, r2
	adds	r7, r3
	mov	r1, r12
	.irp	pair, r4, r5, r6, r7
	adds	\pair, r1
	ands	\pair, r1
	.endr
	stm	r0!, {r4-r7}
	.endr
	cmp	r8, lr
	bne	1b
	restore_all_and_return
end_function ntru_trits_add_to

/* Each a - b + 1 must be its trit plus 1. r7 gathers what is left over. */
function ntru_trits_differ
	save_all
	movs	r7, #0
	lsls	r4, r3, #1
1:	strh	r7, [r0, r4]
	strh	r7, [r1, r4]
	adds	r4, #2
	lsls	r5, r4, #27
	bne	1b
	mov	r8, r2
	end_of_trits lr, r2, r3
	ldr	r2, =0x08010801
	mov	r12, r2
	ldr	r2, =0x00030003
2:	next_raised
	.irp	second, 0, 1
	lanes	\second
	.irp	down, 12, 4
	ldm	r0!, {r4, r5}
	ldm	r1!, {r6}
	subs	r4, r6
	lsrs	r6, r3, #\down
	ands	r6, r2
	subs	r4, r6
	ldm	r1!, {r6}
	subs	r5, r6
	.if	\down - 4
	lsrs	r6, r3, #\down - 4
	ands	r6, r2
	subs	r5, r6
	.else
	ands	r3, r2
	subs	r5, r3
	.endif
	.irp	pair, r4, r5
	add	\pair, r12
	orrs	r7, \pair
	.endr
	.endr
	.endr
	cmp	r8, lr
	bne	2b
	ldr	r0, =0x07ff07ff
	ands	r0, r7
	restore_all_and_return
end_function ntru_trits_differ

/* Leaves the residues of the four pairs from `first` in the low half of r0. */
.macro reduce_four first
	.irp	pair, 3, 2, 1, 0
	ldr	r6, [r1, #4 * (\first + \pair)]
	ldr	r7, [r2, #4 * (\first + \pair)]
	adds	r6, r7
	adds	r6, r7
	adds	r6, r7
	add	r6, r12
	ands	r6, r3
	muls	r6, r4
	ands	r6, r5
	.if	\pair == 3
	lsrs	r0, r6, #4
	.else
	orrs	r0, r6
	.if	\pair
	lsrs	r0, #4
	.endif
	.endif
	.endr
	lsrs	r6, r0, #18
	orrs	r0, r6
.endm

function ntru_trits_reduce
	save_all
	mov	r8, r0
	mov	r10, r3
	end_of_trits lr, r0, r3
	ldr	r3, =0x04000400
	mov	r12, r3
	ldr	r3, =0x07ff07ff
	ldr	r4, =21846
	ldr	r5, =0xc000c000
1:	reduce_four 0
	lsls	r0, #16
	mov	r9, r0
	reduce_four 4
	uxth	r0, r0
	add	r0, r9
	/* Each was raised by 1024, which is 1 modulo 3. Add 2, and take 3 unless it was 0. */
	ldr	r7, =LOW
	lsrs	r6, r0, #1
	orrs	r6, r0
	ands	r6, r7
	subs	r0, r6
	subs	r7, r6
	adds	r0, r7
	adds	r0, r7
	mov	r6, r8
	stm	r6!, {r0}
	mov	r8, r6
	adds	r1, #32
	adds	r2, #32
	cmp	r6, lr
	bne	1b
	mov	r1, r10
	clear_spare r0, r1
	subs	r6, #4
	str	r0, [r6]
	restore_all_and_return
end_function ntru_trits_reduce

#endif
