/* SPDX-License-Identifier: Apache-2.0 */

/* The AVR's twin of ntru_sntrup_sweep() in divide.c. */

#if defined(__AVR__) && defined(CONFIG_NTRU_ASM_AVR) && defined(CONFIG_NTRU_KEYGEN)

#include "base/arch/macros_avr.h"

#define SWAP     4
#define ZERO     5
#define BY_KEPT  6
#define BY_OTHER 10
#define Q        14
#define KEPT     16
#define OTHER    18
#define SCALED   20
#define LEFT     24
#define RESULT   26

.macro swap_byte
	mov	r0, KEPT+.Li
	eor	r0, OTHER+.Li
	and	r0, SWAP
	eor	KEPT+.Li, r0
	eor	OTHER+.Li, r0
.endm

/* SCALED += byte i of `half` times byte j of `word`, modulo 2^32. */
.macro add_product half, i, word, j
	mul	\half+\i, \word+\j
	add	SCALED+\i+\j, r0
	.if	\i+\j < 3
	adc	SCALED+\i+\j+1, r1
	.endif
	.if	\i+\j < 2
	adc	SCALED+\i+\j+2, ZERO
	.endif
	.if	\i+\j < 1
	adc	SCALED+3, ZERO
	.endif
.endm

function ntru_sntrup_sweep
	save_from SWAP
	movw	r30, r20
	ld	SWAP, Z
	each	10, ldd BY_KEPT+.Li, Z+4+.Li
	clr	ZERO
	movw	r30, r24
	sbiw	r30, 2
	movw	LEFT, r22
1:	each	4, ldd KEPT+.Li, Z+2+.Li
	each	2, swap_byte

	mul	KEPT, BY_KEPT
	movw	SCALED, r0
	mul	KEPT, BY_KEPT+2
	movw	SCALED+2, r0
	.irp	j, 1, 3
	add_product KEPT, 0, BY_KEPT, \j
	.endr
	each	3, add_product KEPT, 1, BY_KEPT, .Li
	each	4, add_product OTHER, 0, BY_OTHER, .Li
	each	3, add_product OTHER, 1, BY_OTHER, .Li

	/* The high half of (high half + 1) * q. The bound on the sum keeps that 1 from carrying. */
	subi	SCALED+2, lo8(-1)
	sbci	SCALED+3, hi8(-1)
	mul	SCALED+3, Q+1
	movw	RESULT, r0
	mul	SCALED+2, Q
	mov	SCALED, r1
	.irp	i, 0, 1
	mul	SCALED+2+\i, Q+1-\i
	add	SCALED, r0
	adc	RESULT, r1
	adc	RESULT+1, ZERO
	.endr

	each	2, st Z+, RESULT+.Li
	each	2, st Z+, KEPT+.Li
	sbiw	LEFT, 1
	far_brne 1b
	restore_from_and_return SWAP
end_function ntru_sntrup_sweep

#endif
