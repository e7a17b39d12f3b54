/* SPDX-License-Identifier: Apache-2.0 */

/* NTRUEncrypt's packed elements, in buffers with not one byte to spare. */

#include "ring/pack.c"

#include "proof.h"
#include "sves/public_key.h"

#define DEGREE NTRU_DEGREE_(NTRU_DEFAULT)

/* Any ciphertext or public key of the set. */
void prove_unpack(void)
{
	uint8_t packed[NTRU_CIPHERTEXT_SIZE(NTRU_DEFAULT)];
	uint16_t coefficients[DEGREE + 7];

	SCRAMBLE(packed);
	ntru_ring_unpack(coefficients, packed, DEGREE);
	(void)ntru_sves_element_check(NTRU_SET(NTRU_DEFAULT), packed);
	REACH(true, "the end");
}

/* Five groups go through every loop, and then come the tails that an odd degree can have. */
void prove_unpack_values(void)
{
	for (size_t n = 41; n < 48; n += 2) {
		uint8_t packed[(RING_BITS * 47 + 7) / 8];
		uint16_t coefficients[48];

		SCRAMBLE(packed);
		ntru_ring_unpack(coefficients, packed, n);
		for (size_t i = 0; i < n; i++) {
			uint32_t expected = 0;

			for (size_t bit = RING_BITS * i; bit < RING_BITS * (i + 1); bit++) {
				expected = 2 * expected + (packed[bit / 8] >> (7 - bit % 8) & 1);
			}
			CLAIM(coefficients[i] == expected, "a coefficient is its 11 bits");
		}
	}
	REACH(true, "the end");
}
