/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The constant-time primitives. A mask is all ones for true and zero for false.
 *
 * A compiler that can tell that a value is one of two may choose between them with a branch, even
 * if the result is then hidden from it. So a secret becomes a bit or a mask only here, by a shift
 * of which it sees neither the operand nor the result.
 */

#ifndef NTRU_BASE_CT_H_
#define NTRU_BASE_CT_H_

#include <stddef.h>
#include <stdint.h>

#include "base/words.h"

/*
 * Marks a value computed from secrets as deliberately public; docs/reference/security.md gives the
 * reason for each. It does nothing except under the Valgrind check.
 */
#ifdef NTRU_CHECK_VALGRIND
#include <valgrind/memcheck.h>
#define ct_declassify(memory, len) ((void)VALGRIND_MAKE_MEM_DEFINED(memory, len))
#else
#define ct_declassify(memory, len) ((void)0)
#endif

/* Hides what the compiler knows about a value. It does not protect the code that computed it. */
NTRU_INLINE uint32_t ct_opaque(uint32_t x)
{
	__asm__("" : "+r"(x));
	return x;
}

/* GCC takes inline assembly for Thumb-1 to be in the old syntax, and restores its own after it. */
#if defined(__thumb2__)
#define CT_SHIFT_(op, x) __asm__(op " %0, %1, #31" : "=r"(x) : "r"(x) : "cc")
#elif defined(__thumb__)
#define CT_SHIFT_(op, x) __asm__(".syntax unified\n\t" op " %0, %1, #31" : "=l"(x) : "l"(x) : "cc")
#endif

/* The mask of x's top bit. */
NTRU_INLINE uint32_t ct_negative(uint32_t x)
{
#ifdef CT_SHIFT_
	CT_SHIFT_("asrs", x);
	return x;
#else
	return ct_opaque(0U - (ct_opaque(x) >> 31));
#endif
}

/* x's top bit, as 0 or 1. */
NTRU_INLINE uint32_t ct_top_bit(uint32_t x)
{
#ifdef CT_SHIFT_
	CT_SHIFT_("lsrs", x);
	return x;
#else
	return ct_opaque(word_down(ct_opaque(x), 31));
#endif
}

/* The mask of a < b, for a and b below 2^31. */
NTRU_INLINE uint32_t ct_less(uint32_t a, uint32_t b)
{
	return ct_negative(a - b);
}

NTRU_INLINE uint32_t ct_nonzero(uint32_t x)
{
	x = ct_opaque(x);
	return ct_negative(x | (0U - x));
}

/* The mask of a == b, for a and b below 2^31. */
NTRU_INLINE uint32_t ct_equal(uint32_t a, uint32_t b)
{
	return ct_less(a ^ b, 1);
}

/* The mask must come from the functions here, or be made of theirs with &, | and ~. */
NTRU_INLINE uint32_t ct_select(uint32_t mask, uint32_t if_set, uint32_t if_clear)
{
	return if_clear ^ (mask & (if_set ^ if_clear));
}

/*
 * Shifts by a secret count, none of whose set bits is outside `possible`. An AVR has no barrel
 * shifter, and would loop `count` times.
 */
NTRU_INLINE uint32_t ct_shift_left(uint32_t x, uint32_t count, uint8_t possible)
{
#ifdef __AVR__
	for (uint8_t step = 1; step <= possible; step *= 2) {
		if (possible & step) {
			x = ct_select(ct_nonzero(count & step), x << step, x);
		}
	}
	return x;
#else
	(void)possible;
	return x << ct_opaque(count);
#endif
}

/* x >> bit, for a secret bit. */
NTRU_INLINE uint32_t ct_halve_if(uint32_t x, uint32_t bit)
{
#ifdef __AVR__
	return ct_select(ct_opaque(0U - ct_opaque(bit)), x >> 1, x);
#else
	return x >> ct_opaque(bit);
#endif
}

/* 1 if x is even, else 0. */
NTRU_INLINE uint32_t ct_even(uint32_t x)
{
#ifdef __AVR__
	return ct_opaque(~x) & 1;
#else
	return ct_opaque(1) & ~x;
#endif
}

/* A secret as a 32-bit factor. avr-gcc's product of a signed 16-bit one branches on its sign. */
NTRU_INLINE int32_t ct_widen(int16_t x)
{
#ifdef __AVR__
	return (int32_t)ct_opaque((uint32_t)x);
#else
	return x;
#endif
}

/* Zero exactly when the two byte strings are equal. */
NTRU_INLINE uint32_t ct_differ(const uint8_t *a, const uint8_t *b, size_t len)
{
	uint32_t difference = 0;

	for (size_t i = 0; i < len; i++) {
		difference = ct_opaque(difference | (uint32_t)(a[i] ^ b[i]));
	}
	return difference;
}

/* Returns x, as a value that may now be branched on. */
NTRU_INLINE uint32_t ct_reveal(uint32_t x)
{
	ct_declassify(&x, sizeof(x));
	return x;
}

#endif /* NTRU_BASE_CT_H_ */
