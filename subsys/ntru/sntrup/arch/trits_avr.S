/* SPDX-License-Identifier: Apache-2.0 */

/* The AVR's twin of ntru_sntrup_trits_add() in trits.c. */

#if defined(__AVR__) && defined(CONFIG_NTRU_ASM_AVR)

#include "base/arch/macros_avr.h"

#define A_NONZERO  18
#define A_NEGATIVE 19
#define B_NONZERO  22
#define B_NEGATIVE 23

/* Eight trits, by the formula of trits_add(). */
.macro add_eight
	ldd	A_NONZERO, Z+.Li
	ldd	A_NEGATIVE, Z+4+.Li
	ldd	B_NONZERO, Y+.Li
	ldd	B_NEGATIVE, Y+4+.Li
	eor	A_NEGATIVE, B_NONZERO
	eor	B_NONZERO, A_NONZERO
	eor	A_NONZERO, B_NEGATIVE
	eor	B_NEGATIVE, A_NEGATIVE
	or	B_NONZERO, B_NEGATIVE
	and	A_NEGATIVE, A_NONZERO
	std	Z+.Li, B_NONZERO
	std	Z+4+.Li, A_NEGATIVE
.endm

function ntru_sntrup_trits_add
	save_from 18
	movw	r30, r24
	movw	r28, r22
	movw	r24, r20
1:	each	4, add_eight
	adiw	r30, 8
	adiw	r28, 8
	sbiw	r24, 1
	brne	1b
	restore_from_and_return 18
end_function ntru_sntrup_trits_add

#endif
