/* SPDX-License-Identifier: Apache-2.0 */

/* An application's own tables in flash, which reach past what LPM can read. */

	.section .progmem.data, "a", @progbits
	.global	filler
filler:	.space	0x10000
