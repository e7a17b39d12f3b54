/* SPDX-License-Identifier: Apache-2.0 */

#include "store/crc32.h"

#include "base/ct.h"

/* Provisioning records hold secrets, which must not index a table in flash. */
NTRU_INLINE uint32_t shift(uint32_t crc)
{
	return (crc >> 1) ^ (ct_negative(crc << 31) & UINT32_C(0xedb88320));
}

uint32_t ntru_crc32(uint32_t crc, const uint8_t *data, size_t len)
{
	crc = ~crc;
	for (size_t i = 0; i < len; i++) {
		crc = shift(shift(shift(shift(crc ^ data[i]))));
		crc = shift(shift(shift(shift(crc))));
	}
	return ~crc;
}

void ntru_crc32_put(uint8_t out[NTRU_CRC32_SIZE], uint32_t crc)
{
	for (size_t i = 0; i < NTRU_CRC32_SIZE; i++) {
		out[i] = (uint8_t)(crc >> (8 * i));
	}
}
