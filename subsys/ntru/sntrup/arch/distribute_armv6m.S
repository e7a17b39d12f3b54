/* SPDX-License-Identifier: Apache-2.0 */

/* ntru_sntrup_distribute() for every Cortex-M: 14 cycles a node on a Cortex-M0. */

#include "sntrup/sort.h"

#ifdef SORT_BY_RADIX

#include "base/arch/thumb.h"
#include "sntrup/radix.h"

/* r1 to r5 are the words, the links, the tails, the rotation and the node. r0 masks a digit. */
.macro append
	lsls	r6, r5, #1
	ldr	r6, [r1, r6]
	rors	r6, r4
	ands	r6, r0
	ldr	r7, [r3, r6]
	strh	r5, [r7]
	adds	r7, r2, r5
	str	r7, [r3, r6]
	ldrh	r5, [r7]
.endm

function ntru_sntrup_distribute
	push	{r4-r7, lr}
	ldm	r0!, {r1-r6}
	movs	r0, #4 * (RADIX_BUCKETS - 1)
	mov	r12, r6
	b	2f
1:	mov	r12, r6
	.rept	3
	append
	.endr
2:	append
	mov	r6, r12
	subs	r6, #4
	bhi	1b
	pop	{r4-r7, pc}
end_function ntru_sntrup_distribute

#endif
