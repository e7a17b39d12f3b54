/* SPDX-License-Identifier: Apache-2.0 */

#ifndef NTRU_LINK_CRC32_H_
#define NTRU_LINK_CRC32_H_

#include <stddef.h>
#include <stdint.h>

/* The CRC-32 of any data that ends in its own CRC-32, least significant byte first. */
#define NTRU_CRC32_RESIDUE UINT32_C(0x2144df1c)
#define NTRU_CRC32_SIZE    4

/* Extends `crc`, which is 0 for no data: the CRC-32 of Ethernet and zlib, in constant time. */
uint32_t ntru_crc32(uint32_t crc, const uint8_t *data, size_t len);

/* Writes `crc` in the order that gives the residue. */
void ntru_crc32_put(uint8_t out[NTRU_CRC32_SIZE], uint32_t crc);

#endif /* NTRU_LINK_CRC32_H_ */
