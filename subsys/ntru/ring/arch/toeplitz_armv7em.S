/* SPDX-License-Identifier: Apache-2.0 */

/* The inner loops of ring/toeplitz.h with the DSP instructions; the twin of toeplitz_leaf.c. */

#include "ring/toeplitz.h"

#ifdef TOEPLITZ_ASM

#include "base/arch/thumb.h"

/*
 * The leaf: 7 cycles for 16 products. Four sums of 64 bits take r6 to r12 and lr, four words of the
 * matrix r1 to r4, and one of the vector r5. That leaves one pointer, so the vector is copied to
 * the stack. The columns are written out, and a jump skips those that a short leaf lacks.
 */
#define OUT          (4 * TOEPLITZ_LEAF)
#define BEFORE       (OUT + 4)
#define END          (OUT + 8)
#define SKIPPED      (OUT + 12)
#define ENTRY        (OUT + 16)
#define FRAME        (OUT + 20)
#define COLUMN_BYTES 22

.macro column first, second, third, fourth
	ldr.w	\fourth, [r0, #offset + 12]
	ldr.n	r5, [sp, #offset]
	smlal	r6, r7, \first, r5
	smlal	r8, r9, \second, r5
	smlal	r10, r11, \third, r5
	smlal	r12, lr, \fourth, r5
	.set	offset, offset + 4
.endm

/* Puts the first two lanes in halfwords, and adds the third of the sum before. */
.macro finish low, before
	lsrs	r2, \low, #21
	add	\low, \low, \before, lsr #10
	pkhbt	\low, \low, r2, lsl #16
.endm

function ntru_toeplitz_leaf
	push	{r4-r11, lr}
	sub	sp, #FRAME
	rsb	r4, r3, #TOEPLITZ_LEAF
	add	r5, sp, r4, lsl #2
	add	r3, r0, r3, lsl #2
	add	lr, sp, #OUT
	str	r0, [lr]
1:	ldm	r2!, {r0, r6-r12}
	stm	r5!, {r0, r6-r12}
	cmp	r5, lr
	bne	1b
	movs	r6, #COLUMN_BYTES
	adr	r5, .Lcolumns + 1
	mla	r5, r4, r6, r5
	lsls	r4, #2
	movs	r2, #0
	add	lr, #4
	stm	lr, {r2-r5}
	subs	r0, r1, r4
	b	.Lrows

.Lcolumns:
	.set	offset, 0
	.rept	TOEPLITZ_LEAF / 4
	column	r2, r3, r4, r1
	column	r3, r4, r1, r2
	column	r4, r1, r2, r3
	column	r1, r2, r3, r4
	.endr
	ldr	r1, [sp, #OUT]
	ldr	r3, [sp, #BEFORE]
	ldr	r4, [sp, #SKIPPED]
	ldr	r5, [sp, #ENTRY]
	finish	r6, r3
	finish	r8, r7
	finish	r10, r9
	finish	r12, r11
	adds	r0, #16
	str	r6, [r1], #16
	str	r8, [r1, #-12]
	str	r10, [r1, #-8]
	str	r12, [r1, #-4]
	str	r1, [sp, #OUT]
	str	lr, [sp, #BEFORE]
	ldr	r3, [sp, #END]
	cmp	r1, r3
	beq	2f
.Lrows:
	add	r4, r0
	ldm	r4, {r2-r4}
	/* The first two lanes start at 2^20. */
	.irp	low, r6, r8, r10, r12
	mov	\low, #1 << 20
	.endr
	.irp	high, r7, r9, r11, lr
	mov	\high, #1 << 9
	.endr
	bx	r5

2:	lsr	r0, lr, #10
	add	sp, #FRAME
	pop	{r4-r11, pc}
end_function ntru_toeplitz_leaf

/* Loads the four words that are a half further on, and stores the differences. */
.macro subtract a, b, c, d, next_a, next_b, next_c, next_d
	add	r1, r2
	ldm	r1, {\next_a, \next_b, \next_c, \next_d}
	usub16	\a, \a, \next_a
	usub16	\b, \b, \next_b
	usub16	\c, \c, \next_c
	usub16	\d, \d, \next_d
	.set	offset, 0
	.irp	word, \a, \b, \c, \d
	and	\word, r3
	str	\word, [r0, #offset]
	.set	offset, offset + 4
	.endr
.endm

/* The lanes are in different halfwords. Each word of the matrix is loaded once. */
function ntru_toeplitz_subtract
	push	{r4-r11, lr}
	lsls	r2, #2
	mov	r12, r1
	add	lr, r1, r2
1:	mov	r1, r12
	ldm	r12!, {r4-r7}
	subtract r4, r5, r6, r7, r8, r9, r10, r11
	add	r0, r2
	subtract r8, r9, r10, r11, r4, r5, r6, r7
	add	r0, r2
	subtract r4, r5, r6, r7, r8, r9, r10, r11
	sub	r0, r0, r2, lsl #1
	adds	r0, #16
	cmp	r12, lr
	bne	1b
	pop	{r4-r11, pc}
end_function ntru_toeplitz_subtract

.macro join_and_return masked
1:
	.irp	offset, 0, 8, 16, 24
	ldr	r4, [r1, #\offset]
	ldr	r5, [r1, #\offset + 4]
	ldr	r6, [r0, #\offset]
	ldr	r7, [r0, #\offset + 4]
	ldr	r8, [r2, #\offset]
	ldr	r9, [r2, #\offset + 4]
	uadd16	r6, r4, r6
	uadd16	r7, r5, r7
	usub16	r4, r4, r8
	usub16	r5, r5, r9
	.if	\masked
	.irp	word, r4, r5, r6, r7
	ands	\word, r3
	.endr
	.endif
	str	r6, [r0, #\offset]
	str	r7, [r0, #\offset + 4]
	str	r4, [r2, #\offset]
	str	r5, [r2, #\offset + 4]
	.endr
	adds	r0, #32
	adds	r1, #32
	adds	r2, #32
	cmp	r0, lr
	bne	1b
	pop	{r4-r9, pc}
.endm

function ntru_toeplitz_join
	push	{r4-r9, lr}
	add	r2, r0, r2, lsl #2
	mov	lr, r2
	cmp	r3, #0
	bne	2f
	join_and_return 0
2:	join_and_return 1
end_function ntru_toeplitz_join

/* Makes SEL take its first operand if this bit of r2 is set. */
.macro select_by bit
	sbfx	r12, r2, #\bit, #1
	uadd8	r12, r12, r12
.endm

/* A barrel shifter: by 16, 8 and 4 words, and then by 2 words, 1 word and the bits. */
function ntru_toeplitz_rotate
	push	{r0, r4-r11, lr}
	.irp	first, 0, 4, 8, 12
	select_by 9
	.set	offset, \first
	.irp	word, r4, r5, r6, r7, r8, r9, r10, r11, r12, lr
	ldr	\word, [r1, #offset]
	.set	offset, offset + 16
	.endr
	ldr	r0, [r1, #offset]
	sel	r4, r8, r4
	sel	r5, r9, r5
	sel	r6, r10, r6
	sel	r7, r11, r7
	sel	r8, r12, r8
	sel	r9, lr, r9
	sel	r10, r0, r10
	ldr	r0, [r1, #offset + 16]
	sel	r11, r0, r11
	/* No distance has both 16 and 8, so the last two words need no choice. */
	sbfx	r0, r2, #8, #1
	uadd8	r0, r0, r0
	sel	r4, r6, r4
	sel	r5, r7, r5
	sel	r6, r8, r6
	sel	r7, r9, r7
	sel	r8, r10, r8
	sel	r9, r11, r9
	sel	r10, r12, r10
	sel	r11, lr, r11
	select_by 7
	sel	r4, r5, r4
	sel	r5, r6, r5
	sel	r6, r7, r6
	sel	r7, r8, r7
	sel	r8, r9, r8
	sel	r9, r10, r9
	sel	r10, r11, r10
	.set	offset, \first
	.irp	word, r4, r5, r6, r7, r8, r9, r10
	str	\word, [r3, #offset]
	.set	offset, offset + 16
	.endr
	.endr

	/* UMAAL by 2^s - 1 shifts a word up by s, and passes what leaves it to the next. */
	pop	{r0}
	bic	r1, r2, #~31
	mvn	lr, #1 << 31
	lsr	lr, r1
	select_by 6
	ldm	r3!, {r4-r7}
	sel	r4, r6, r4
	sel	r1, r7, r5
	select_by 5
	sel	r4, r1, r4
	mov	r5, #0
	umaal	r4, r5, r4, lr
	/* r5 is that carry, r6 and r7 the last words read, and r1 the last after the step by 2. */
	.rept	TOEPLITZ_BITMAP / 4
	ldm	r3!, {r8-r11}
	select_by 6
	sel	r4, r8, r6
	sel	r6, r9, r7
	sel	r8, r10, r8
	sel	r9, r11, r9
	select_by 5
	sel	r1, r4, r1
	sel	r4, r6, r4
	sel	r6, r8, r6
	sel	r8, r9, r8
	.irp	word, r1, r4, r6, r8
	umaal	\word, r5, \word, lr
	str	\word, [r0], #4
	.endr
	mov	r1, r9
	mov	r6, r10
	mov	r7, r11
	.endr
	pop	{r4-r11, pc}
end_function ntru_toeplitz_rotate

#endif
