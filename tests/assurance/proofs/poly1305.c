/* SPDX-License-Identifier: Apache-2.0 */

/* Poly1305's limbs: no sum or product wraps, for any key and any number of blocks. */

#ifdef PROVING
#pragma CPROVER check push
#pragma CPROVER check enable "unsigned-overflow"
#endif
#include "symmetric/poly1305.c"
#ifdef PROVING
#pragma CPROVER check pop
#endif

#include "proof.h"

#define SUM_LIMIT (UINT32_C(3) << 30)
#define TOP_LIMIT (LIMB_MASK + 4200)

/* Each limb of a product grows with each limb of its operands, so the largest ones bound it. */
static struct ntru_poly1305 largest;

void prove_poly1305(void)
{
	uint8_t ones[NTRU_POLY1305_BLOCK];
	uint8_t *tag = any_bytes(NTRU_POLY1305_BLOCK);
	struct ntru_poly1305 poly;

	for (size_t i = 0; i < sizeof(ones); i++) {
		ones[i] = 0xff;
	}
	ntru_poly1305_init(&largest, ones);
	for (size_t i = 0; i < LIMBS; i++) {
		largest.carried[i] = i < LIMBS - 1 ? LIMB_MASK : TOP_LIMIT;
	}
	ntru_poly1305_multiply(&largest);

	ntru_poly1305_init(&poly, any_bytes(NTRU_POLY1305_BLOCK));
	for (size_t i = 0; i < 2 * LIMBS - 1; i++) {
		CLAIM(poly.factors[i] <= largest.factors[i], "a factor is within its bound");
	}
	for (size_t i = 0; i < LIMBS; i++) {
		CLAIM(poly.sum[i] == 0 && largest.sum[i] < SUM_LIMIT, "a sum is within its bound");
		poly.sum[i] = nondet_u32();
		ASSUME(poly.sum[i] < SUM_LIMIT);
	}

	struct ntru_poly1305 last = poly;

	take_block(&poly, any_bytes(NTRU_POLY1305_BLOCK));
	for (size_t i = 0; i < LIMBS; i++) {
		CLAIM(poly.carried[i] <= largest.carried[i], "a limb is within its bound");
	}
	REACH(poly.carried[LIMBS - 1] > LIMB_MASK + 4000, "a top limb near its bound");
	ntru_poly1305_final(&last, tag, tag);
}
