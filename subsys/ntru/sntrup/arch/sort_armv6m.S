/* SPDX-License-Identifier: Apache-2.0 */

/* ntru_sntrup_exchange() for every Cortex-M. The mask comes from the borrow: there is no IT block. */

#include "sntrup/sort.h"

#if !defined(SORT_BY_RADIX)

#include "base/arch/thumb.h"

/* r0 and r2 point at the pair. r1 is where r0 ends, and r3 the stride in bytes. */
.macro exchange
	ldr	r4, [r0]
	ldr	r5, [r2]
	subs	r6, r5, r4
	sbcs	r7, r7
	ands	r6, r7
	adds	r4, r6
	subs	r5, r6
	str	r4, [r0]
	str	r5, [r2]
	adds	r0, r3
	adds	r2, r3
.endm

function ntru_sntrup_exchange
	push	{r4-r7, lr}
	lsls	r1, #2
	lsls	r2, #2
	lsls	r3, #2
	adds	r1, r0
	adds	r2, r0
	/* Four at a time, while r0 is below r12. */
	subs	r4, r1, r3
	subs	r4, r3
	subs	r4, r3
	mov	r12, r4
	cmp	r0, r12
	bhs	2f
1:	.rept	4
	exchange
	.endr
	cmp	r0, r12
	blo	1b
	b	3f
2:	exchange
3:	cmp	r0, r1
	blo	2b
	pop	{r4-r7, pc}
end_function ntru_sntrup_exchange

#endif
