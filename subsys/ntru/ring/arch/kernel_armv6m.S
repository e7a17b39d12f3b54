/* SPDX-License-Identifier: Apache-2.0 */

/*
 * ring/kernel.h in Thumb-1: 21 cycles for one term of 16 coefficients on a Cortex-M0.
 *
 * Eight words of sums stay in r6, r7, r8 to r12 and lr. A high register can be added to but not
 * subtracted from, so the minus terms are summed first, and that sum is subtracted from `out`.
 * r5 walks `out`, and the stack holds each term's distance from it. The terms are written out, and
 * a jump skips those beyond `pairs`, which is public.
 */

#if defined(CONFIG_NTRU_SECRET_ADDRESSES) && !defined(__ARM_FEATURE_SIMD32)

#include "ring/arch/terms.h"
#include "ring/kernel.h"

#define MINUS_ENTRY (8 * KERNEL_PAIRS)
#define PLUS_ENTRY  (MINUS_ENTRY + 4)
#define END         (MINUS_ENTRY + 8)
#define FRAME       (MINUS_ENTRY + 12)
#define TERM_BYTES  24

/* The terms whose distances are at `first`, `first` + 8 and so on, from the last one down. */
.macro terms first, but
	.set	slot, \first + 8 * KERNEL_PAIRS
	.rept	KERNEL_PAIRS - \but
	.set	slot, slot - 8
	add_term slot
	.endr
.endm

.macro subtract_from sum, from
	mov	r4, \sum
	subs	\from, r4
	mov	\sum, \from
.endm

#define BIAS (FRAME + 40)
#define MASK (FRAME + 44)

.macro kernel name, sets
function \name
	save_all
	sub	sp, #FRAME
	movs	r5, r0
	ldr	r4, [sp, #FRAME + 36]
	lsls	r4, #1
	adds	r4, r5
	str	r4, [sp, #END]
	movs	r4, #TERM_BYTES
	muls	r4, r3
	ldr	r0, =.Lminus_done_\sets + \sets * TERM_BYTES
	subs	r0, r4
	str	r0, [sp, #MINUS_ENTRY]
	ldr	r0, =.Lplus_done_\sets
	subs	r0, r4
	str	r0, [sp, #PLUS_ENTRY]

	subs	r1, r5
	mov	r6, sp
1:	ldrh	r0, [r2]
	ldrh	r4, [r2, #2]
	adds	r2, #4
	adds	r0, r0
	adds	r4, r4
	adds	r0, r1
	adds	r4, r1
	stm	r6!, {r0, r4}
	subs	r3, #1
	bne	1b
	b	.Lblock_\sets
	.ltorg

	/* A kernel that sets starts with the sums as the first of these. */
	terms	4, \sets
.Lminus_done_\sets:
	.if	\sets
	ldr	r4, [sp, #BIAS]
	subs	r6, r4, r6
	subs	r7, r4, r7
	.irp	sum, r8, r9, r10, r11, r12, lr
	mov	r0, \sum
	subs	r0, r4, r0
	mov	\sum, r0
	.endr
	.else
	movs	r4, r5
	ldm	r4!, {r0-r3}
	subs	r6, r0, r6
	subs	r7, r1, r7
	mov	r0, r8
	mov	r1, r9
	subs	r2, r0
	subs	r3, r1
	mov	r8, r2
	mov	r9, r3
	ldm	r4!, {r0-r3}
	subtract_from r10, r0
	subtract_from r11, r1
	subtract_from r12, r2
	subtract_from lr, r3
	.endif
	ldr	r0, [sp, #PLUS_ENTRY]
	mov	pc, r0

	terms	0, 0
.Lplus_done_\sets:
	.if	\sets
	ldr	r4, [sp, #MASK]
	.else
	ldr	r4, =0x07ff07ff
	.endif
	ands	r6, r4
	ands	r7, r4
	stm	r5!, {r6, r7}
	mov	r0, r8
	mov	r1, r9
	mov	r2, r10
	mov	r3, r11
	mov	r6, r12
	mov	r7, lr
	.irp	sum, r0, r1, r2, r3, r6, r7
	ands	\sum, r4
	.endr
	stm	r5!, {r0-r3, r6, r7}
	ldr	r0, [sp, #END]
	cmp	r5, r0
	bhs	2f
.Lblock_\sets:
	.if	\sets
	load_term 4
	.else
	/* Minus 0x80008000: the subtraction turns it into the bias that keeps the lanes apart. */
	ldr	r6, =0x7fff8000
	movs	r7, r6
	.irp	sum, r8, r9, r10, r11, r12, lr
	mov	\sum, r6
	.endr
	.endif
	ldr	r0, [sp, #MINUS_ENTRY]
	mov	pc, r0

2:	add	sp, #FRAME
	restore_all_and_return
end_function \name
.endm

	kernel	ntru_ring_kernel, 0
#ifdef KERNEL_SETS
	kernel	ntru_ring_kernel_set, 1
#endif

#endif
