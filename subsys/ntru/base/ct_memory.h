/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Writing to an array at a secret index. With CONFIG_NTRU_SECRET_ADDRESSES that is a plain store;
 * without, every element is visited. The array must be in RAM, and the index below `len`.
 */

#ifndef NTRU_BASE_CT_MEMORY_H_
#define NTRU_BASE_CT_MEMORY_H_

#include "base/ct.h"

/*
 * The mask of a == b, for a and b below 2^15, in a form that compilers vectorise. They do not know
 * what is subtracted, so it is no comparison to them. A Cortex-M has no vectors to gain.
 */
NTRU_INLINE uint16_t ct_equal_half(uint16_t a, uint16_t b, uint16_t opaque_one)
{
#ifdef CT_SHIFT_
	return (uint16_t)ct_less((uint32_t)(a ^ b), opaque_one);
#else
	return (uint16_t)(0U - ((uint16_t)((uint16_t)(a ^ b) - opaque_one) >> 15));
#endif
}

NTRU_INLINE void ct_store_half(ntru_half *array, size_t len, uint32_t index, uint32_t value)
{
#ifdef CONFIG_NTRU_SECRET_ADDRESSES
	(void)len;
	array[index] = (uint16_t)value;
#else
	for (size_t i = 0; i < len; i++) {
		array[i] = (uint16_t)ct_select(ct_equal((uint32_t)i, index), value, array[i]);
	}
#endif
}

NTRU_INLINE void ct_or_word(ntru_word *array, size_t len, uint32_t index, uint32_t bits)
{
#ifdef CONFIG_NTRU_SECRET_ADDRESSES
	(void)len;
	array[index] |= bits;
#else
	for (size_t i = 0; i < len; i++) {
		array[i] |= bits & ct_equal((uint32_t)i, index);
	}
#endif
}

#endif /* NTRU_BASE_CT_MEMORY_H_ */
