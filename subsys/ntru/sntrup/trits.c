/* SPDX-License-Identifier: Apache-2.0 */

#include "sntrup/trits.h"

void ntru_sntrup_trits_pack(struct trits *out, size_t words, const sntrup_coefficient *a, size_t n)
{
	while (words-- > 0) {
		struct trits word = {0, 0};

		for (; n > 32 * words; n--) {
			uint32_t value = (uint32_t)(int32_t)a[n - 1];

			word.nonzero = word.nonzero << 1 | (value & 1);
			word.negative = word.negative << 1 | value >> 31;
		}
		out[words].nonzero = word.nonzero;
		out[words].negative = word.negative;
	}
}

void ntru_sntrup_trits_unpack(sntrup_coefficient *a, size_t n, const struct trits *in)
{
	for (; n > 0; in++) {
		uint32_t nonzero = in->nonzero;
		uint32_t negative = in->negative;
		size_t count = n < 32 ? n : 32;

		for (n -= count; count > 0; count--, nonzero >>= 1, negative >>= 1) {
			*a++ = (int16_t)((int32_t)(nonzero & 1) - 2 * (int32_t)(negative & 1));
		}
	}
}

#if !defined(CONFIG_NTRU_ASM) && !defined(CONFIG_NTRU_ASM_AVR) && defined(NTRU_SNTRUP_SPARSE_)

void ntru_sntrup_trits_add(struct trits *sum, const struct trits *a, size_t words)
{
	for (const struct trits *end = a + words; a != end; a++, sum++) {
		*sum = trits_add(*sum, *a);
	}
}

#endif
