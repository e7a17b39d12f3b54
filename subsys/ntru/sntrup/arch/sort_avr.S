/* SPDX-License-Identifier: Apache-2.0 */

/* The AVR's twin of ntru_sntrup_exchange() in sort_network.c. */

#if defined(__AVR__) && defined(CONFIG_NTRU_ASM_AVR)

#include "base/arch/macros_avr.h"

#define FIRST  10
#define SECOND 14
#define STRIDE 18
#define STEP   26 /* the stride in bytes */
#define LEFT   24
#define CHANGE 20

.macro times_4 number
	.rept	2
	lsl	\number
	rol	\number+1
	.endr
.endm

function ntru_sntrup_exchange
	save_from FIRST
	movw	r30, r24
	movw	r28, r20
	times_4	28
	each	2, add_byte .Li, 28+.Li, 30+.Li
	movw	STEP, STRIDE
	times_4	STEP
	movw	LEFT, r22
	sbiw	LEFT, 1
1:	each	4, ldd FIRST+.Li, Z+.Li
	each	4, ldd SECOND+.Li, Y+.Li
	/* If the second is the smaller, their difference moves from one to the other. */
	copy	4, CHANGE, SECOND
	each	4, sub_byte .Li, CHANGE+.Li, FIRST+.Li
	sbc	r0, r0
	each	4, and CHANGE+.Li, r0
	each	4, add_byte .Li, FIRST+.Li, CHANGE+.Li
	each	4, sub_byte .Li, SECOND+.Li, CHANGE+.Li
	each	4, std Z+.Li, FIRST+.Li
	each	4, std Y+.Li, SECOND+.Li
	each	2, add_byte .Li, 30+.Li, STEP+.Li
	each	2, add_byte .Li, 28+.Li, STEP+.Li
	each	2, sub_byte .Li, LEFT+.Li, STRIDE+.Li
	brcc	1b
	restore_from_and_return FIRST
end_function ntru_sntrup_exchange

#endif
