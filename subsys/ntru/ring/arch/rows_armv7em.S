/* SPDX-License-Identifier: Apache-2.0 */

/* ring/rows.h with the DSP instructions, laid out as rows_armv6m.S is. */

#include "ring/rows.h"

#if defined(RING_ROWS) && defined(__ARM_FEATURE_SIMD32)

#include "ring/arch/terms.h"

/*
 * UMAAL by 1 adds two words to a sum: 25 cycles for 6 words of two rows. The sums are r7 to r12,
 * and r6 walks `out`. They start as the first row if the rows are odd in number, or else as 0.
 */
#define ADD_ENTRY (4 * ROWS_ADDED)
#define ADD_END   (ADD_ENTRY + 4)
#define ADD_START (ADD_ENTRY + 8)
#define ADD_ODD   (ADD_ENTRY + 12)
#define ADD_FIRST (ADD_ENTRY + 16)
#define ADD_FRAME (ADD_ENTRY + 28)
#define ADD_BYTES 56

function ntru_rows_add
	push	{r4-r11, lr}
	sub	sp, #ADD_FRAME
	movs	r6, r0
	add	r3, r0, r3, lsl #2
	str	r3, [sp, #ADD_END]
	ldr	r3, =.Lfrom_zero + 1
	lsrs	r2, #1
	bcc	1f
	ldr	r0, [r1], #4
	subs	r0, r6
	str	r0, [sp, #ADD_ODD]
	ldr	r3, =.Lfrom_row + 1
1:	str	r3, [sp, #ADD_START]
	movs	r4, #ADD_BYTES
	ldr	r0, =.Ladded + 1
	mls	r0, r4, r2, r0
	str	r0, [sp, #ADD_ENTRY]
	mov	r7, sp
2:	ldm	r1!, {r4, r5}
	subs	r4, r6
	subs	r5, r6
	stm	r7!, {r4, r5}
	subs	r2, #1
	bne	2b
	/* The pairs run from the top slot down. Each fetches the next one's distances. */
	strd	r4, r5, [sp, #ADD_FIRST]
	mov	lr, #1
	bx	r3
	.ltorg

	.set	slot, 4 * ROWS_ADDED
	.rept	ROWS_ADDED / 2
	.set	slot, slot - 8
	pair_of_terms slot, ADD_FIRST
	.endr
.Ladded:
	stm	r6!, {r7-r12}
	ldr	r0, [sp, #ADD_END]
	ldr	r3, [sp, #ADD_START]
	cmp	r6, r0
	bhs	3f
	bx	r3
.Lfrom_row:
	ldr	r1, [sp, #ADD_ODD]
	ldr	r2, [sp, #ADD_ENTRY]
	add	r1, r6
	ldm	r1, {r7-r12}
	bx	r2
.Lfrom_zero:
	ldr	r2, [sp, #ADD_ENTRY]
	.irp	word, r7, r8, r9, r10, r11, r12
	mov	\word, #0
	.endr
	bx	r2

3:	add	sp, #ADD_FRAME
	pop	{r4-r11, pc}
end_function ntru_rows_add

/* 20 cycles for 8 words of a row. The sums are r5 to r12, and lr walks `sum`. */
#define XOR_ENTRY (4 * ROWS_XORED)
#define XOR_END   (XOR_ENTRY + 4)
#define XOR_FIRST (XOR_ENTRY + 8)
#define XOR_BELOW (XOR_ENTRY + 12)
#define XOR_FRAME (XOR_ENTRY + 20)
#define XOR_BYTES 40

function ntru_rows_xor
	push	{r4-r11, lr}
	sub	sp, #XOR_FRAME
	mov	lr, r0
	lsrs	r3, #28
	str	r3, [sp, #XOR_BELOW]
	ldm	r1, {r1, r3, r4, r5}
	movs	r6, #XOR_BYTES
	ldr	r7, =.Lxored + 1
	mls	r7, r6, r5, r7
	add	r6, r0, r5, lsl #2
	strd	r7, r6, [sp, #XOR_ENTRY]
	add	r12, sp, r5, lsl #2
	subs	r3, r0
	lsls	r4, #2
	mov	r0, sp
1:	ldm	r1!, {r5-r8}
	.irp	row, r5, r6, r7, r8
	lsr	\row, r2
	and	\row, #15
	mla	\row, \row, r4, r3
	subs	r3, #4
	str	\row, [r0], #4
	.endr
	cmp	r0, r12
	blo	1b
	/* The rows run from the top slot down. Each fetches the next one's distance. */
	ldr	r4, [r12, #-4]
	str	r4, [sp, #XOR_FIRST]
	b	.Lblock
	.ltorg

	.set	slot, 4 * ROWS_XORED
	.rept	ROWS_XORED
	.set	slot, slot - 4
	add.n	r4, lr
	ldm.n	r4!, {r0-r3}
	eors.n	r5, r0
	eors.n	r6, r1
	eors.n	r7, r2
	eor.w	r8, r3
	ldr.n	r0, [r4]
	ldr.n	r1, [r4, #4]
	ldr.n	r2, [r4, #8]
	ldr.n	r3, [r4, #12]
	.if	slot
	ldr.n	r4, [sp, #slot - 4]
	.else
	ldr.n	r4, [sp, #XOR_FIRST]
	.endif
	eor.w	r9, r0
	eor.w	r10, r1
	eor.w	r11, r2
	eor.w	r12, r3
	.endr
.Lxored:
	stm	lr!, {r5-r12}
	ldr	r0, [sp, #XOR_END]
	cmp	lr, r0
	bhs	2f
.Lblock:
	ldr	r0, [sp, #XOR_ENTRY]
	ldr	r1, [sp, #XOR_BELOW]
	ldm	lr, {r5-r12}
	/* A word times 15, plus itself and the carry, is that word shifted, and the next carry. */
	movs	r2, #15
	.irp	word, r5, r6, r7, r8, r9, r10, r11, r12
	umaal	\word, r1, \word, r2
	.endr
	str	r1, [sp, #XOR_BELOW]
	bx	r0

2:	add	sp, #XOR_FRAME
	pop	{r4-r11, pc}
end_function ntru_rows_xor

#endif
