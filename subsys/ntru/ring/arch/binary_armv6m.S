/* SPDX-License-Identifier: Apache-2.0 */

/* ntru_binary_add_rows() of ring/binary_comb.c: 17 cycles a word on a Cortex-M0. */

#if defined(CONFIG_NTRU_SECRET_ADDRESSES) && defined(CONFIG_NTRU_PROFILE_SMALL)

#include "base/arch/thumb.h"

#define WORD_BYTES 20

/* Turns a selector into its row's address, `back` bytes early. r2 is the size of a row. */
.macro select row, back
	lsrs	\row, r3
	lsls	\row, #28
	lsrs	\row, #28
	muls	\row, r2
	adds	\row, r1
	.if	\back
	subs	\row, #\back
	.endif
.endm

function ntru_binary_add_rows
	push	{r4-r7, lr}
	ldm	r3!, {r4-r7}
	ldr	r3, [sp, #20]
	lsls	r2, #2
	select	r4, 0
	select	r5, 4
	select	r6, 8
	select	r7, 12
	adds	r3, r0, r2

	/* The loop takes four words at a time, so the first pass skips some. */
	negs	r2, r2
	movs	r1, #12
	ands	r2, r1
	movs	r1, #WORD_BYTES / 4
	muls	r2, r1
	add	pc, r2
	nop
1:
	.rept	4
	ldr.n	r1, [r0]
	.irp	row, r4, r5, r6, r7
	ldm.n	\row!, {r2}
	eors.n	r1, r2
	.endr
	stm.n	r0!, {r1}
	.endr
	cmp	r0, r3
	bne	1b
	pop	{r4-r7, pc}
end_function ntru_binary_add_rows

#endif
