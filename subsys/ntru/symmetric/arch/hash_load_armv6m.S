/* SPDX-License-Identifier: Apache-2.0 */

/*
 * ntru_hash_load() in Thumb-1, which has no unaligned loads; the twin of the one in hash_blocks.c.
 * It reads the aligned words that hold the input, and leaves none of their other bytes behind.
 */

#if !defined(CONFIG_NTRU_HASH_PSA) && __ARM_ARCH_ISA_THUMB < 2

#include "base/arch/thumb.h"

/* `first` has the bytes that are left of the last word; `next` gets those of this one. */
.macro join first, next
	ldm	r1!, {\next}
	rev	\next, \next
	movs	r7, \next
	lsrs	r7, r4
	orrs	\first, r7
	stm	r0!, {\first}
	lsls	\next, r3
	cmp	r0, r2
.endm

function ntru_hash_load
	adds	r2, r0
	lsls	r3, r1, #30
	bne	2f
1:	ldm	r1!, {r3}
	rev	r3, r3
	stm	r0!, {r3}
	cmp	r0, r2
	bne	1b
	bx	lr

2:	push	{r4-r7, lr}
	lsrs	r3, #30
	subs	r1, r3
	lsls	r3, #3
	movs	r4, #32
	subs	r4, r3
	ldm	r1!, {r5}
	rev	r5, r5
	lsls	r5, r3
3:	join	r5, r6
	beq	4f
	join	r6, r5
	bne	3b
4:	pop	{r4-r7, pc}
end_function ntru_hash_load

#endif
