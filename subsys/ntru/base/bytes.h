/* SPDX-License-Identifier: Apache-2.0 */

/* Big-endian integers at any address. */

#ifndef NTRU_LINK_BYTES_H_
#define NTRU_LINK_BYTES_H_

#include <stdint.h>

#include "base/words.h"

static inline uint16_t get_be16(const uint8_t *in)
{
	return (uint16_t)((unsigned int)in[0] << 8 | in[1]);
}

static inline uint32_t get_be32(const uint8_t *in)
{
	return word_load_big(in);
}

static inline void put_be16(uint8_t *out, uint16_t value)
{
	out[0] = (uint8_t)(value >> 8);
	out[1] = (uint8_t)value;
}

static inline void put_be32(uint8_t *out, uint32_t value)
{
	word_store_big(out, value);
}

#endif /* NTRU_LINK_BYTES_H_ */
