/* SPDX-License-Identifier: Apache-2.0 */

/* ML-KEM-768 in mlkem-native's portable C, with one Keccak state at a time. */

#define MLK_CONFIG_PARAMETER_SET    768
#define MLK_CONFIG_NAMESPACE_PREFIX mlkem
#define MLK_CONFIG_SERIAL_FIPS202_ONLY
#define MLK_CONFIG_FIPS202_CUSTOM_HEADER <peer_keccak.h>

/* It wipes many kilobytes, and the memset() of scripts/emulators/bare would add a twentieth to its
 * time. */
#ifdef __riscv
#include <stdint.h>
#include <string.h>

#define MLK_CONFIG_CUSTOM_MEMSET

static inline void *mlk_memset(void *out, int value, size_t len)
{
	typedef uint32_t __attribute__((may_alias)) word;
	size_t words = (uintptr_t)out % 4 == 0 ? len / 4 : 0;

#pragma GCC unroll 8
	for (size_t i = 0; i < words; i++) {
		((volatile word *)out)[i] = 0x01010101U * (uint8_t)value;
	}
	memset((uint8_t *)out + 4 * words, value, len - 4 * words);
	return out;
}
#endif
