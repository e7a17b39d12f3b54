/* SPDX-License-Identifier: Apache-2.0 */

/* Streamlined NTRU Prime's mixed-radix encoding, in buffers with not one byte to spare. */

#ifdef CONFIG_NTRU_NEEDS_SNTRUP

#include "sntrup/encode.c"

#include "proof.h"

#define SET  (&NTRU_JOIN_(ntru_parameters_, NTRU_DEFAULT))
#define ROOM (NTRU_DEGREE_(NTRU_DEFAULT) + 3)

/* Takes the place of split(), whose values decide no branch and no address. */
void split_contract(ntru_half *pair, uint32_t value, const struct divisor *first, uint32_t second)
{
	CLAIM(first->shift < 32, "a shift is within a word");
	pair[0] = (uint16_t)nondet_u32();
	pair[1] = (uint16_t)nondet_u32();
}

void prove_split(void)
{
	const struct divisor divisor = {nondet_u32(), nondet_u32(), nondet_u8() % 32U};
	ntru_half pair[2];

	split(pair, nondet_u32(), &divisor, nondet_u32());
	REACH(true, "the end");
}

void prove_decode_ciphertext(void)
{
	uint8_t rounded[NTRU_CIPHERTEXT_SIZE(NTRU_DEFAULT) - SNTRUP_HASH_SIZE];
	int16_t a[ROOM];

	SCRAMBLE(rounded);
	ntru_sntrup_decode_rounded(SET, a, rounded);
	REACH(true, "the end");
}

/* The check of a private key also encodes what it decoded. */
void prove_decode_key(void)
{
	uint8_t key[NTRU_PUBLIC_RAW_SIZE(NTRU_DEFAULT)];
	int16_t a[ROOM];

	SCRAMBLE(key);
	ntru_sntrup_decode_public(SET, a, key);
	ntru_sntrup_encode_public(SET, key, a);
	REACH(true, "the end");
}

#endif
