/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Writing to an array at a secret index. With CONFIG_NTRU_SECRET_ADDRESSES that is a plain store;
 * without, every element is visited. The array must be in RAM, and the index below `len`.
 */

#ifndef NTRU_BASE_CT_MEMORY_H_
#define NTRU_BASE_CT_MEMORY_H_

#include "base/ct.h"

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
