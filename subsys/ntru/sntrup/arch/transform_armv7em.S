/* SPDX-License-Identifier: Apache-2.0 */

/*
 * ntru_sntrup_transform() with SMLAD: 21 cycles for a pair of outputs.
 *
 * Two columns of inputs stay in r4 to r7 and r8 to r11. r0 is at their top, r1 is the matrix, r12
 * and lr are the sums, and r2 and r3 take all that is loaded.
 */

#include "sntrup/toom.h"

#if defined(NTRU_SNTRUP_TOOM_) && defined(FILTER_IN_ASSEMBLY)

#include "base/arch/thumb.h"

#define Q_INVERSE 0
#define Q         4
#define END       8

.macro gather row, left, right
	ldr	r2, [r0, #4 * TOOM_ROW * \row]
	ldr	r3, [r0, #4 * TOOM_ROW * (\row + 1)]
	pkhbt	\left, r2, r3, lsl #16
	pkhtb	\right, r3, r2, asr #16
.endm

function ntru_sntrup_transform
	add	r12, r0, #4 * TOOM_BLOCK
	push	{r4-r11, lr}
	push	{r2, r3, r12}
1:	gather	0, r4, r8
	gather	2, r5, r9
	gather	4, r6, r10
	gather	6, r7, r11
	.set	row, 0
	.rept	TOOM_ROWS
	ldr	r2, [r1, #16 * row]
	ldr	r3, [r1, #16 * row + 4]
	smuad	r12, r4, r2
	smuad	lr, r8, r2
	smlad	r12, r5, r3, r12
	smlad	lr, r9, r3, lr
	ldr	r2, [r1, #16 * row + 8]
	ldr	r3, [r1, #16 * row + 12]
	smlad	r12, r6, r2, r12
	smlad	lr, r10, r2, lr
	smlad	r12, r7, r3, r12
	smlad	lr, r11, r3, lr
	/* pair_reduce() of pairs.h. SMLAWB keeps all of m, so q itself will do as the rounding. */
	ldr	r2, [sp, #Q_INVERSE]
	ldr	r3, [sp, #Q]
	mul	r12, r12, r2
	mul	lr, lr, r2
	smlawb	r12, r12, r3, r3
	smlawb	lr, lr, r3, r3
	pkhtb	r2, lr, r12, asr #16
	str	r2, [r0, #4 * TOOM_ROW * row]
	.set	row, row + 1
	.endr
	ldr	r2, [sp, #END]
	adds	r0, #4
	cmp	r0, r2
	bne	1b
	add	sp, #12
	pop	{r4-r11, pc}
end_function ntru_sntrup_transform

#endif
