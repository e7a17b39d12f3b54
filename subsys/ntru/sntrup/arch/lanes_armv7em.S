/* SPDX-License-Identifier: Apache-2.0 */

/*
 * ntru_sntrup_lanes_add() with UMAAL: 7 cycles for 64 products. The strip stays in r4 to r7, and
 * the four words of the product that are still open in r8 to r11.
 */

#include <ntru/sntrup_work.h>

#ifdef NTRU_SNTRUP_TOOM_

#include "base/arch/thumb.h"
#include "sntrup/lanes.h"

#ifdef CONFIG_NTRU_PROFILE_SMALL
#define AT_ONCE 2
#else
#define AT_ONCE (LANES_LEAF / 2)
#endif

function ntru_sntrup_lanes_add
	push	{r4-r11}
	ldm	r2, {r4-r7}
	.irp	open, r8, r9, r10, r11
	mov	\open, #0
	.endr
	add	r12, r1, #4 * LANES_LEAF
1:	.set	at, 0
	.rept	AT_ONCE
	ldr	r2, [r0, #at]
	ldr	r3, [r1, #at]
	umaal	r2, r8, r3, r4
	umaal	r8, r9, r3, r5
	umaal	r9, r10, r3, r6
	umaal	r10, r11, r3, r7
	str	r2, [r0, #at]
	.set	at, at + 4
	.endr
	adds	r0, #at
	adds	r1, #at
	cmp	r1, r12
	bne	1b
	ldm	r0, {r4-r7}
	add	r4, r8
	add	r5, r9
	add	r6, r10
	add	r7, r11
	stm	r0!, {r4-r7}
	pop	{r4-r11}
	bx	lr
end_function ntru_sntrup_lanes_add

#endif
