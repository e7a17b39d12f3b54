/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Poly1305's product in Thumb-1; the twin of the one in poly1305.c.
 *
 * Five limbs are summed at a time, in r8 to r12. Their factors slide through r3 to r7, so five
 * multiplications need two loads.
 */

#if defined(CONFIG_NTRU_AEAD_DIRECT) && __ARM_ARCH_ISA_THUMB < 2

#include "base/arch/thumb.h"

/* Offsets in struct ntru_poly1305, which starts with `carried`. */
#define SUM     40
#define FACTORS 80

.macro term op, sum, factor, spare
	movs	\spare, \factor
	muls	\spare, r1
	\op	\sum, \spare
.endm

/* r0 is the structure, and r2 points at the factor for `f4`. This is the last use of `f0`. */
.macro column op, limb, f0, f1, f2, f3, f4
	ldm	r2!, {\f4}
	ldr	r1, [r0, #4 * \limb]
	muls	\f0, r1
	\op	r8, \f0
	term	\op, r9, \f1, \f0
	term	\op, r10, \f2, \f0
	term	\op, r11, \f3, \f0
	term	\op, r12, \f4, \f0
.endm

.macro five_columns op, limb
	column	\op, \limb, r3, r4, r5, r6, r7
	column	add, (\limb - 1), r4, r5, r6, r7, r3
	column	add, (\limb - 2), r5, r6, r7, r3, r4
	column	add, (\limb - 3), r6, r7, r3, r4, r5
	column	add, (\limb - 4), r7, r3, r4, r5, r6
.endm

function ntru_poly1305_multiply
	save_all
	movs	r2, r0
	adds	r2, #SUM
	mov	lr, r2
	adds	r2, #FACTORS - SUM
1:	ldm	r2!, {r3-r6}
	five_columns mov, 9
	five_columns add, 4
	mov	r1, lr
	mov	r3, r8
	mov	r4, r9
	mov	r5, r10
	mov	r6, r11
	mov	r7, r12
	stm	r1!, {r3-r7}
	mov	lr, r1
	subs	r2, #4 * (14 - 5)
	subs	r1, r0
	cmp	r1, #FACTORS
	beq	2f
	b	1b
2:	restore_all_and_return
end_function ntru_poly1305_multiply

#endif
