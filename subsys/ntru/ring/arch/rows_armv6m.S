/* SPDX-License-Identifier: Apache-2.0 */

/*
 * ring/rows.h in Thumb-1. The sums stay in registers, and the stack holds each row's distance from
 * them. The rows are written out, and a jump skips those beyond their number, which is public.
 */

#include "ring/rows.h"

#if defined(RING_ROWS) && !defined(__ARM_FEATURE_SIMD32)

#include "ring/arch/terms.h"

/* 21 cycles for 8 words of a row. The sums are r6, r7, r8 to r12 and lr, and r5 walks `out`. */
#define ADD_ENTRY (4 * ROWS_ADDED)
#define ADD_END   (ADD_ENTRY + 4)
#define ADD_FRAME (ADD_ENTRY + 12)
#define ADD_BYTES 24

function ntru_rows_add
	save_all
	sub	sp, #ADD_FRAME
	movs	r5, r0
	lsls	r3, #2
	adds	r3, r0
	str	r3, [sp, #ADD_END]
	movs	r4, #ADD_BYTES
	muls	r4, r2
	ldr	r0, =.Ladded + ADD_BYTES
	subs	r0, r4
	str	r0, [sp, #ADD_ENTRY]
	mov	r6, sp
1:	ldm	r1!, {r0}
	subs	r0, r5
	stm	r6!, {r0}
	subs	r2, #1
	bne	1b
	b	.Lfirst_row
	.ltorg

	.set	slot, 4 * ROWS_ADDED
	.rept	ROWS_ADDED - 1
	.set	slot, slot - 4
	add_term slot
	.endr
.Ladded:
	stm	r5!, {r6, r7}
	mov	r0, r8
	mov	r1, r9
	mov	r2, r10
	mov	r3, r11
	mov	r6, r12
	mov	r7, lr
	stm	r5!, {r0-r3, r6, r7}
	ldr	r0, [sp, #ADD_END]
	cmp	r5, r0
	bhs	2f
.Lfirst_row:
	load_term 0
	ldr	r0, [sp, #ADD_ENTRY]
	mov	pc, r0

2:	add	sp, #ADD_FRAME
	restore_all_and_return
end_function ntru_rows_add

/* 12 cycles for 4 words of a row. The sums are r0 to r3, and r12 walks `sum`. */
#define XOR_SLOTS (4 * ROWS_XORED)
#define XOR_FRAME (XOR_SLOTS + 4)
#define XOR_BYTES 14

function ntru_rows_xor
	push	{r4-r7, lr}
	mov	r4, r8
	mov	r5, r9
	push	{r4, r5}
	sub	sp, #XOR_FRAME
	lsrs	r3, #28
	mov	r9, r3
	mov	r12, r0
	ldm	r1, {r1, r3, r4, r5}
	movs	r6, #XOR_BYTES
	muls	r6, r5
	ldr	r7, =.Lxored
	subs	r7, r6
	mov	lr, r7
	lsls	r5, #2
	adds	r6, r0, r5
	mov	r8, r6
	add	r5, sp
	str	r5, [sp, #XOR_SLOTS]
	subs	r3, r0
	lsls	r4, #2
	movs	r5, #28
	subs	r2, r5, r2
	mov	r0, sp
1:	ldm	r1!, {r5-r7}
	.irp	row, r5, r6, r7
	lsls	\row, r2
	lsrs	\row, #28
	muls	\row, r4
	adds	\row, r3
	subs	r3, #4
	.endr
	stm	r0!, {r5-r7}
	ldr	r5, [sp, #XOR_SLOTS]
	cmp	r0, r5
	blo	1b
	b	.Lblock
	.ltorg

	.set	slot, 4 * ROWS_XORED
	.rept	ROWS_XORED
	.set	slot, slot - 4
	ldr.n	r7, [sp, #slot]
	add.n	r7, r12
	ldm.n	r7, {r4-r7}
	eors.n	r0, r4
	eors.n	r1, r5
	eors.n	r2, r6
	eors.n	r3, r7
	.endr
.Lxored:
	mov	r7, r12
	stm	r7!, {r0-r3}
	mov	r12, r7
	cmp	r7, r8
	bhs	2f
.Lblock:
	mov	r7, r12
	ldm	r7, {r4-r7}
	lsls	r0, r4, #4
	add	r0, r9
	lsrs	r4, #28
	lsls	r1, r5, #4
	adds	r1, r4
	lsrs	r5, #28
	lsls	r2, r6, #4
	adds	r2, r5
	lsrs	r6, #28
	lsls	r3, r7, #4
	adds	r3, r6
	lsrs	r7, #28
	mov	r9, r7
	mov	pc, lr

2:	add	sp, #XOR_FRAME
	pop	{r4, r5}
	mov	r8, r4
	mov	r9, r5
	pop	{r4-r7, pc}
end_function ntru_rows_xor

#endif
