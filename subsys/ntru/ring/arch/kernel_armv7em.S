/* SPDX-License-Identifier: Apache-2.0 */

/*
 * ring/kernel.h with the DSP instructions: 25 cycles for two terms of 12 coefficients.
 *
 * UMAAL by -1 adds one word to a sum and subtracts another, in one cycle, where UADD16 and USUB16
 * would take two. Six words of sums stay in r7 to r12. r6 walks `out`, and the stack holds each
 * term's distance from it. The pairs are written out, and a jump skips those beyond `pairs`, which
 * is public.
 */

#if defined(CONFIG_NTRU_SECRET_ADDRESSES) && defined(__ARM_FEATURE_SIMD32)

#include "ring/arch/terms.h"
#include "ring/kernel.h"

#define ENTRY      (8 * KERNEL_PAIRS)
#define END        (ENTRY + 4)
#define FIRST      (ENTRY + 8)
#define FRAME      (ENTRY + 20)
#define PAIR_BYTES 56

.macro each_sum transfer
	.set	offset, 0
	.irp	word, r7, r8, r9, r10, r11, r12
	\transfer \word, [r6, #offset]
	.set	offset, offset + 4
	.endr
.endm

#define BIAS (FRAME + 40)
#define MASK (FRAME + 44)

.macro kernel name, sets
function \name
	push	{r4-r11, lr}
	sub	sp, #FRAME
	movs	r6, r0
	ldr	r4, [sp, #FRAME + 36]
	add	r4, r6, r4, lsl #1
	str	r4, [sp, #END]
	movs	r4, #PAIR_BYTES
	ldr	r0, =.Ldone_\sets + 1
	mls	r0, r4, r3, r0
	str	r0, [sp, #ENTRY]
	mov	lr, #-1

	subs	r1, r6
	mov	r7, sp
1:	ldrh	r0, [r2]
	ldrh	r4, [r2, #2]
	adds	r2, #4
	add	r0, r1, r0, lsl #1
	add	r4, r1, r4, lsl #1
	stm	r7!, {r0, r4}
	subs	r3, #1
	bne	1b
	/* The pairs run from the top slot down. Each fetches the next one's distances. */
	ldrd	r4, r5, [r7, #-8]
	strd	r4, r5, [sp, #FIRST]
	b	.Lblock_\sets

	.set	slot, 8 * KERNEL_PAIRS
	.rept	KERNEL_PAIRS
	.set	slot, slot - 8
	pair_of_terms slot, FIRST
	.endr
.Ldone_\sets:
	.if	\sets
	ldr	r1, [sp, #MASK]
	.irp	word, r7, r8, r9, r10, r11, r12
	and	\word, r1
	.endr
	.else
	.irp	word, r7, r8, r9, r10, r11, r12
	bic	\word, #0xf800f800
	.endr
	.endif
	each_sum str
	ldr	r0, [sp, #END]
	adds	r6, #24
	cmp	r6, r0
	bhs	2f
.Lblock_\sets:
	.if	\sets
	ldr	r7, [sp, #BIAS]
	ldr	r0, [sp, #ENTRY]
	.irp	word, r8, r9, r10, r11, r12
	mov	\word, r7
	.endr
	.else
	each_sum ldr
	ldr	r0, [sp, #ENTRY]
	/* The bias keeps the low lane from borrowing. */
	.irp	word, r7, r8, r9, r10, r11, r12
	orr	\word, #0x80008000
	.endr
	.endif
	bx	r0

2:	add	sp, #FRAME
	pop	{r4-r11, pc}
end_function \name
.endm

	kernel	ntru_ring_kernel, 0
#ifdef KERNEL_SETS
	kernel	ntru_ring_kernel_set, 1
#endif

#endif
