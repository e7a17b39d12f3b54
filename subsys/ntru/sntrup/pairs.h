/* SPDX-License-Identifier: Apache-2.0 */

/* Two signed coefficients in a word, the first in its low half, as DSP instructions take them. */

#ifndef NTRU_SNTRUP_PAIRS_H_
#define NTRU_SNTRUP_PAIRS_H_

#include "sntrup/poly.h"

#ifdef __ARM_FEATURE_SIMD32
#include <arm_acle.h>
#endif

/*
 * Plantard's reduction takes x to R x modulo q, centred, with R = -2^-32.
 *
 * Let m = x / q modulo 2^32, signed. Then k = (m q - x) / 2^32 is R x, and below (q + 1) / 2 in
 * size. With m = 2^16 m1 + m0, 2^16 (m1 q + 2^15) = 2^32 k + (x - m0 q + 2^31). So k is the top
 * half of m1 q + 2^15 if that bracket fits 32 bits, as it does for x of up to this size.
 */
#define PAIRS_SUM_MAX(q) (INT32_MAX - (q)*INT32_C(65536))
#define PAIRS_ROUNDING   INT32_C(0x8000)

NTRU_INLINE int32_t pair_low(uint32_t pair)
{
	return (int16_t)pair;
}

NTRU_INLINE int32_t pair_high(uint32_t pair)
{
	return (int32_t)pair >> 16;
}

NTRU_INLINE uint32_t pair_of(int32_t low, int32_t high)
{
	return ((uint32_t)low & 0xffff) | (uint32_t)high << 16;
}

/* The top halves of two words. Compilers do not find the instruction for it. */
NTRU_INLINE uint32_t pair_of_tops(uint32_t low, uint32_t high)
{
#ifdef __ARM_FEATURE_SIMD32
	__asm__("pkhtb %0, %1, %2, asr #16" : "=r"(low) : "r"(high), "r"(low));
	return low;
#else
	return low >> 16 | (high & 0xffff0000);
#endif
}

/* The two coefficients on either side of the gap between two pairs. */
NTRU_INLINE uint32_t pair_between(uint32_t before, uint32_t after)
{
	return before >> 16 | after << 16;
}

NTRU_INLINE uint32_t pair_add(uint32_t a, uint32_t b)
{
#ifdef __ARM_FEATURE_SIMD32
	return (uint32_t)__sadd16((int32_t)a, (int32_t)b);
#else
	return pair_of(pair_low(a) + pair_low(b), pair_high(a) + pair_high(b));
#endif
}

NTRU_INLINE uint32_t pair_subtract(uint32_t a, uint32_t b)
{
#ifdef __ARM_FEATURE_SIMD32
	return (uint32_t)__ssub16((int32_t)a, (int32_t)b);
#else
	return pair_of(pair_low(a) - pair_low(b), pair_high(a) - pair_high(b));
#endif
}

/* sum, plus the product of the low halves and that of the high halves. */
NTRU_INLINE int32_t pair_dot(uint32_t a, uint32_t b, int32_t sum)
{
#ifdef __ARM_FEATURE_SIMD32
	return __smlad((int32_t)a, (int32_t)b, sum);
#else
	return sum + pair_low(a) * pair_low(b) + pair_high(a) * pair_high(b);
#endif
}

/* R low and R high. */
NTRU_INLINE uint32_t pair_reduce(int32_t low, int32_t high, uint32_t q_inverse, int32_t q)
{
	return pair_of_tops((uint32_t)(pair_high((uint32_t)low * q_inverse) * q + PAIRS_ROUNDING),
			    (uint32_t)(pair_high((uint32_t)high * q_inverse) * q + PAIRS_ROUNDING));
}

/* Both coefficients times R c, where c is centred and `factor` is c / q modulo 2^32. */
NTRU_INLINE uint32_t pair_scale(uint32_t pair, uint32_t factor, int32_t q)
{
#ifdef __ARM_FEATURE_SIMD32
	int32_t low = __smlawb((int32_t)factor, (int32_t)pair, 0);
	int32_t high = __smlawt((int32_t)factor, (int32_t)pair, 0);

	return pair_of_tops((uint32_t)__smlabb(low, q, PAIRS_ROUNDING),
			    (uint32_t)__smlabb(high, q, PAIRS_ROUNDING));
#else
	return pair_reduce(pair_low(pair), pair_high(pair), factor, q);
#endif
}

#endif /* NTRU_SNTRUP_PAIRS_H_ */
