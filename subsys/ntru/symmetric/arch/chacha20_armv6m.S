/* SPDX-License-Identifier: Apache-2.0 */

/*
 * ChaCha20's block function in Thumb-1; the twin of chacha20.c.
 *
 * A quarter round works in r0 to r3, and r4 to r7 hold its four counts. Between quarter rounds,
 * words 0 to 5 lie in the high registers, and the others on the stack.
 */

#if defined(CONFIG_NTRU_AEAD_DIRECT) && __ARM_ARCH_ISA_THUMB < 2

#include "base/arch/thumb.h"

#define WORD(n) (4 * ((n) - 6))
#define ROUNDS  WORD(16)
#define FRAME   (ROUNDS + 4)

word0 .req r8
word1 .req r9
word2 .req r10
word3 .req r11
word4 .req r12
word5 .req lr

.macro get register, n
	.if	\n < 6
	mov	\register, word\n
	.else
	ldr	\register, [sp, #WORD(\n)]
	.endif
.endm

.macro put register, n
	.if	\n < 6
	mov	word\n, \register
	.else
	str	\register, [sp, #WORD(\n)]
	.endif
.endm

.macro mix sum, term, mixed, count
	adds	\sum, \term
	eors	\mixed, \sum
	rors	\mixed, \count
.endm

/* The fourth word is in r3, and stays there. */
.macro quarter_round a, b, c
	get	r0, \a
	get	r1, \b
	get	r2, \c
	mix	r0, r1, r3, r4
	mix	r2, r3, r1, r5
	mix	r0, r1, r3, r6
	mix	r2, r3, r1, r7
	put	r0, \a
	put	r1, \b
	put	r2, \c
.endm

.macro exchange old, new
	put	r3, \old
	get	r3, \new
.endm

/* Writes r4 and r5, plus the next two words of the state. */
.macro write_two
	ldm	r1!, {r2, r3}
	adds	r2, r4
	adds	r3, r5
	stm	r0!, {r2, r3}
.endm

function ntru_chacha20_block
	save_all
	push	{r0, r1}
	sub	sp, #FRAME
	ldm	r1!, {r2-r7}
	put	r2, 0
	put	r3, 1
	put	r4, 2
	put	r5, 3
	put	r6, 4
	put	r7, 5
	mov	r0, sp
	ldm	r1!, {r3-r7}
	stm	r0!, {r3-r7}
	ldm	r1!, {r2-r6}
	stm	r0!, {r2-r6}
	movs	r3, r5
	movs	r4, #32 - 16
	movs	r5, #32 - 12
	movs	r6, #32 - 8
	movs	r7, #32 - 7
	movs	r0, #20

	/* In this order, each round starts with the fourth word that the one before it ended with. */
1:	str	r0, [sp, #ROUNDS]
	quarter_round 2, 6, 10
	exchange 14, 12
	quarter_round 0, 4, 8
	exchange 12, 13
	quarter_round 1, 5, 9
	exchange 13, 15
	quarter_round 3, 7, 11
	quarter_round 0, 5, 10
	exchange 15, 12
	quarter_round 1, 6, 11
	exchange 12, 13
	quarter_round 2, 7, 8
	exchange 13, 14
	quarter_round 3, 4, 9
	ldr	r0, [sp, #ROUNDS]
	subs	r0, #2
	beq	2f
	b	1b

2:	put	r3, 14
	ldr	r0, [sp, #FRAME]
	ldr	r1, [sp, #FRAME + 4]
	get	r4, 0
	get	r5, 1
	write_two
	get	r4, 2
	get	r5, 3
	write_two
	get	r4, 4
	get	r5, 5
	write_two
	.rept	5
	pop	{r4, r5}
	write_two
	.endr
	add	sp, #FRAME - ROUNDS + 8
	restore_all_and_return
end_function ntru_chacha20_block

#endif
