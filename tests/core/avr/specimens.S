/* SPDX-License-Identifier: Apache-2.0 */

/* Functions whose cost or fault is known, for test_machine.py. */

#include "base/arch/macros_avr.h"

/* The comments give the cycles of the AVR instruction set manual, with a 16-bit program counter. */
function priced
	movw	r30, r24	/* 1 */
	ld	r18, Z+		/* 2 */
	ldd	r19, Z+1	/* 2 */
	std	Z+2, r18	/* 2 */
	st	-Z, r19		/* 2 */
	lpm	r0, Z+		/* 3 */
	mul	r18, r19	/* 2 */
	adiw	r30, 1		/* 2 */
	push	r18		/* 2 */
	pop	r18		/* 2 */
	clr	r1		/* 1 */
	brne	1f		/* 1 */
	breq	1f		/* 2 */
1:	sbrc	r1, 0		/* 2 */
	nop
	rjmp	2f		/* 2 */
2:	rcall	3f		/* 3 + 4 */
	call	3f		/* 4 + 4 */
3:	ret			/* 4 */
end_function priced

/* Pushes as many bytes as its argument says, and pops them. */
function deep
	movw	r26, r24
1:	push	r1
	sbiw	r24, 1
	brne	1b
2:	pop	r0
	sbiw	r26, 1
	brne	2b
	ret
end_function deep

function leaves_argument
	push	r24
	pop	r24
	ret
end_function leaves_argument

/* Takes as long for 1 as for 2, by different paths. */
function balanced
	.rept	2
	lsr	r24
	brcc	1f
	lpm
1:
	.endr
	ret
end_function balanced

function clobbers
	inc	r17
	ret
end_function clobbers

function hangs
1:	rjmp	1b
end_function hangs
