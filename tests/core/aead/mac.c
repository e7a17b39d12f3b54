/* SPDX-License-Identifier: Apache-2.0 */

/* Poly1305 under a key of the test's choice, which the AEAD does not allow. */

#include <stddef.h>

#include "symmetric/poly1305.h"

int mac(uint8_t *key, const uint8_t *data, size_t blocks, uint8_t *tag)
{
	struct ntru_poly1305 poly;

	ntru_poly1305_init(&poly, key);
	for (size_t i = 0; i < blocks; i++) {
		ntru_poly1305_block(&poly, data + i * NTRU_POLY1305_BLOCK);
	}
	ntru_poly1305_final(&poly, key + NTRU_POLY1305_BLOCK, tag);
	return 0;
}
