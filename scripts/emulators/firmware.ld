/* SPDX-License-Identifier: Apache-2.0 */

/* An image for machine.py, which loads it and calls its functions: there is no start-up code. */

MEMORY
{
	FLASH (rx) : ORIGIN = 0x100, LENGTH = 896K
	RAM (rw) : ORIGIN = 0x20000000, LENGTH = 256K
}

SECTIONS
{
	.text : { *(.text .text.* .rodata .rodata.* .srodata .srodata.*) } > FLASH
	.data : { *(.data .data.* .sdata .sdata.*) } > RAM
	.bss : { *(.bss .bss.* .sbss .sbss.* COMMON) } > RAM
	/DISCARD/ : { *(.ARM.exidx* .eh_frame) }
}
