/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The boot ROM. At IMAGE in the flash are a length in bytes, a multiple of 4, then a CRC-32, then a
 * program. This copies the program to RAM and starts it, if the CRC is right. Otherwise it says so
 * once, and tries again: after a reset in the middle of an erase, the flash is deaf for a while.
 */

#define length  s0
#define wanted  s1
#define said    s2
#define source  a0
#define target  a1
#define end     a2
#define crc     a3
#define table   a4

	.globl	_start
_start:
	li	said, 0
	la	table, remainders
attempt:
	li	source, IMAGE
	lw	length, 0(source)
	lw	wanted, 4(source)
	addi	t0, length, -1
	li	t1, RAM_SIZE
	bgeu	t0, t1, refuse

	li	target, RAM
	add	end, target, length
	li	crc, -1
copy:
	lw	t0, 8(source)
	sw	t0, 0(target)
	xor	crc, crc, t0
	.rept	4
	andi	t0, crc, 0xff
	slli	t0, t0, 2
	add	t0, t0, table
	lw	t0, 0(t0)
	srli	crc, crc, 8
	xor	crc, crc, t0
	.endr
	addi	source, source, 4
	addi	target, target, 4
	bltu	target, end, copy
	not	crc, crc
	bne	crc, wanted, refuse

	fence.i
	li	t0, RAM
	jr	t0

refuse:
	.word	0x500f /* VexRiscv's instruction to empty the data cache. */
	bnez	said, attempt
	li	said, 1
	la	t0, complaint
	li	t1, CONSOLE
	lbu	t2, 0(t0)
say: /* It fits the UART's queue. */
	sw	t2, 0(t1)
	addi	t0, t0, 1
	lbu	t2, 0(t0)
	bnez	t2, say
	j	attempt

complaint:
	.asciz	"no whole image in the flash: see ./run fpga flash\r\n"

	.balign	4, 0
remainders:
	.set	byte, 0
	.rept	256
	.set	value, byte
	.rept	8
	.set	value, (value >> 1) ^ ((value & 1) * 0xedb88320)
	.endr
	.word	value
	.set	byte, byte + 1
	.endr
