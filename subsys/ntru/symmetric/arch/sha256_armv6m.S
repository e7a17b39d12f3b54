/* SPDX-License-Identifier: Apache-2.0 */

/*
 * SHA-256 compression in Thumb-1; the twin of sha256.c.
 *
 * A rotation takes its count from a register, so each sigma is nested to need few of them:
 * ror(x, 7) ^ ror(x, 18) is ror(ror(x, 11) ^ x, 7).
 */

#if defined(CONFIG_NTRU_HASH_BUILTIN) && __ARM_ARCH_ISA_THUMB < 2

#include "base/arch/thumb.h"

#ifdef CONFIG_NTRU_PROFILE_SMALL
#define SCHEDULE_PAIRS 1
#else
#define SCHEDULE_PAIRS 3
#endif

/*
 * Each word of the schedule is loaded once for the two sums that it enters, so a new word is made
 * in two steps. r1 points at the word 16 before it, and r5 to r7 hold 17, 11 and 7.
 *
 * Turns the word 2 before the new one into all of that but its sigma 0. Leaves [r1] in r4.
 */
.macro begin_word x
	movs	r4, #2
	movs	r3, \x
	rors	r3, r4
	eors	r3, \x
	rors	r3, r5
	lsrs	\x, #10
	eors	\x, r3
	ldr	r3, [r1, #36]
	adds	\x, r3
	ldm	r1!, {r4}
	adds	\x, r4
.endm

/* Comes after the begin_word of the next one. */
.macro end_word x
	movs	r3, r4
	rors	r3, r6
	eors	r3, r4
	rors	r3, r7
	lsrs	r4, #3
	eors	r3, r4
	adds	\x, r3
	str	\x, [r1, #56]
.endm

/* r4 = ror(ror(ror(x, r5) ^ x, second) ^ x, third), leaving `third` in r5. */
.macro big_sigma x, second, third
	movs	r4, \x
	rors	r4, r5
	eors	r4, \x
	movs	r5, #\second
	rors	r4, r5
	eors	r4, \x
	movs	r5, #\third
	rors	r4, r5
.endm

/* Starts the round's sum in `f`, with h + Ch(e, f, g). `h` becomes the new g. */
.macro choose e, f, g, h
	mov	r4, \g
	bics	r4, \e
	add	r4, \h
	mov	\h, \f
	ands	\f, \e
	adds	\f, r4
.endm

/* `bc` holds b ^ c. Afterwards it is the new a, `a` the new b ^ c, and `sum` the new e. */
.macro end_round a, bc, e, sum, b, d, new_b
	movs	r5, #13
	big_sigma \e, 14, 11
	adds	\sum, r4
	big_sigma \a, 12, 22
	mov	\new_b, \a
	mov	r5, \b
	eors	\a, r5
	ands	\bc, \a
	eors	\bc, r5
	adds	\bc, r4
	adds	\bc, \sum
	add	\sum, \d
.endm

/*
 * r0 to r3 are a, b ^ c, e and f; r12 and lr are g and h. r6 walks the schedule and r7 the
 * constants, whose second words go straight into the second round's h. Afterwards `d`, `spare` and
 * `b` hold the new b, c and d.
 */
.macro two_rounds b, c, d, spare
	choose	r2, r3, r12, lr
	.irp	table, r6, r7
	ldm	\table!, {r4, r5}
	adds	r3, r4
	add	r12, r5
	.endr
	end_round r0, r1, r2, r3, \b, \d, \spare
	choose	r3, r2, lr, r12
	end_round r1, r0, r3, r2, \spare, \c, \d
.endm

function ntru_sha256_compress
	save_all
	push	{r0}
	movs	r2, #4 * 49
	adds	r2, r1
	mov	r12, r2
	movs	r5, #17
	movs	r6, #11
	movs	r7, #7
	ldr	r0, [r1, #56]
	ldr	r2, [r1, #60]
	begin_word r0
1:
	.rept	SCHEDULE_PAIRS
	begin_word r2
	end_word r0
	begin_word r0
	end_word r2
	.endr
	cmp	r1, r12
	bne	1b
	subs	r1, #4 * 49
	movs	r6, r1

	ldr	r7, [sp]
	ldm	r7!, {r0, r1, r4, r5}
	mov	r8, r1
	mov	r9, r4
	mov	r10, r5
	eors	r1, r4
	ldm	r7!, {r2-r5}
	mov	r12, r4
	mov	lr, r5
	ldr	r7, =ntru_sha256_constants
#ifdef CONFIG_NTRU_PROFILE_SMALL
2:	two_rounds r8, r9, r10, r11
	mov	r9, r11
	mov	r11, r8
	mov	r8, r10
	mov	r10, r11
	ldr	r4, =ntru_sha256_constants + 256
	cmp	r7, r4
	bne	2b
#else
2:
	.rept	2
	two_rounds r8, r9, r10, r11
	two_rounds r10, r11, r8, r9
	.endr
	ldr	r4, =ntru_sha256_constants + 256
	cmp	r7, r4
	beq	3f
	b	2b
#endif

3:	pop	{r7}
	movs	r6, r7
	ldm	r6!, {r1, r4, r5}
	adds	r1, r0
	add	r4, r8
	add	r5, r9
	stm	r7!, {r1, r4, r5}
	ldm	r6, {r0, r1, r4-r6}
	add	r0, r10
	adds	r1, r2
	adds	r4, r3
	add	r5, r12
	add	r6, lr
	stm	r7!, {r0, r1, r4-r6}
	restore_all_and_return
end_function ntru_sha256_compress

#endif
