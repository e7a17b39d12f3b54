/* SPDX-License-Identifier: Apache-2.0 */

/* The inner loop of multiply_avr.c. Y: base. X: plan. */

#if defined(__AVR__) && defined(CONFIG_NTRU_ASM_AVR)

#include "base/arch/macros_avr.h"
#include "sntrup/arch/multiply_avr.h"

#define MINUS_GROUPS 1
#define TOTALS       2
#define SUMS         22
#define TERMS        24 /* zero once a group is summed */
#define GROUPS       25

.macro next_window
	each	2, ld 30+.Li, X+
	each	2, add_byte .Li, 30+.Li, 28+.Li
.endm

.macro add_to_total
	ld	r0, Z+
	add_byte .Li%2, TOTALS+.Li, r0
.endm

.macro add_to_sum
	.irp	byte, 0, 1, 2
	ldd	r0, Z+4*.Li+\byte
	.if	\byte < 2
	add_byte \byte, r0, TOTALS+2*.Li+\byte
	.else
	adc	r0, TERMS
	.endif
	std	Z+4*.Li+\byte, r0
	.endr
.endm

function ntru_sntrup_sum_windows
	save_from TOTALS
	movw	r28, r22
	movw	r26, r20
	movw	SUMS, r24
	mov	GROUPS, r18
	mov	MINUS_GROUPS, r16
1:	next_window
	each	2*WINDOW, ld TOTALS+.Li, Z+
	ldi	TERMS, SPARSE_GROUP-1
2:	next_window
	each	2*WINDOW, add_to_total
	dec	TERMS
	brne	2b

	dec	GROUPS
	cp	GROUPS, MINUS_GROUPS
	sbc	r30, r30
	andi	r30, 4*WINDOW
	clr	r31
	each	2, add_byte .Li, 30+.Li, SUMS+.Li
	each	WINDOW, add_to_sum
	tst	GROUPS
	far_brne 1b
	restore_from_and_return TOTALS
end_function ntru_sntrup_sum_windows

#endif
