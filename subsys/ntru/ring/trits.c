/* SPDX-License-Identifier: Apache-2.0 */

#include "ring/trits.h"

#include "base/ct.h"

uint32_t ntru_trits_count(const ntru_word *trits, size_t n)
{
	const ntru_word *end = trits + ring_blocks(n);
	uint32_t counts = 0;

	do {
		/* The ones are summed in the low half of a word, and the twos in the high half. */
		uint32_t ones = *trits & TRITS_LOW;
		uint32_t twos = *trits >> 1 & TRITS_LOW;
		uint32_t both =
			((ones + (ones >> 16)) & 0xffffU) | (twos + (twos << 16)) >> 16 << 16;

		both = (both & UINT32_C(0x33333333)) + (both >> 2 & UINT32_C(0x33333333));
		both = (both + (both >> 4)) & UINT32_C(0x0f0f0f0f);
		counts += (both + (both >> 8)) & UINT32_C(0x00ff00ff);
	} while (++trits != end);
	return counts;
}

#if !defined(CONFIG_NTRU_ASM_AVR) && !(defined(CONFIG_NTRU_ASM) && __ARM_ARCH_ISA_THUMB == 1 &&    \
				       !defined(CONFIG_NTRU_PROFILE_SMALL))

/*
 * The base-3 digits of two bytes, each with its least significant on top, as 20 bits. With q[k] for
 * byte / 3^k, digit k is q[k] - 3q[k + 1]; the result is their weighted sum, in a lane for each.
 */
NTRU_INLINE uint32_t digits(uint32_t first, uint32_t second)
{
	const uint32_t bytes = first | second << 16;
	uint32_t quotients = bytes;
	uint32_t sum = 0;

	NTRU_UNROLL
	for (size_t k = 1; k < 5; k++) {
		quotients = quotients * ct_opaque(171) >> 9 & UINT32_C(0x007f007f);
		sum = 4 * sum + quotients;
	}
	sum = 256 * bytes - sum * ct_opaque(11);
	return sum << 22 >> 12 | sum >> 16;
}

void ntru_trits_from_bytes(ntru_word *out, const uint8_t *in, size_t n)
{
	ntru_word *last = out + n / 16;
	const uint8_t *end = in + 2 * ((uint32_t)(n + 9) * 52429 >> 19); /* n / 10, rounded up */
	uint32_t word = 0;
	int room = 32;

	do {
		uint32_t bits = digits(in[0], in[1]);

		in += 2;
		room -= 20;
		if (room < 0) {
			*out++ = word | bits >> -room;
			room += 32;
			word = 0;
		}
		word |= bits << room;
	} while (in != end);
	if (out == last) {
		*out = word;
	}
	*last &= trits_tail(n);
}

uint32_t ntru_trits_differ(ntru_half *a, ntru_half *b, const ntru_word *trits, size_t n)
{
	const uint32_t raise = ct_opaque(UINT32_C(0x08010801));
	const ntru_word *x = (const ntru_word *)a;
	const ntru_word *y = (const ntru_word *)b;
	uint32_t high = 0;
	uint32_t low = 0;

	for (size_t i = n; i % 16 != 0; i++) {
		a[i] = b[i] = 0;
	}
	/* Each a - b + 1 must be its trit plus 1, which has two bits. */
	for (const ntru_word *end = trits + ring_blocks(n); trits != end; trits++) {
		uint32_t word = 0;

		NTRU_UNROLL
		for (size_t halves = 0; halves < 2; halves++, x += 4, y += 4) {
			uint32_t half = 0;

			NTRU_UNROLL
			for (size_t i = 0; i < 4; i++) {
				uint32_t pair = x[i] - y[i] + raise;

				high = ct_opaque(high | pair);
				half = trits_gather(half, pair);
			}
			word = trits_weave(word, half);
		}
		low |= word ^ trits_add(*trits, TRITS_LOW);
	}
	return low | (high & UINT32_C(0x07fc07fc));
}

void ntru_trits_add_to(ntru_half *a, const ntru_word *trits, size_t n)
{
	const uint32_t mask = ct_opaque(RING_PAIR_MASK);
	ntru_word *pairs = (ntru_word *)a;

	for (const ntru_word *end = trits + ring_blocks(n); trits != end; trits++) {
		/* Each trit plus 1 is its value plus 1, and adding the mask takes that 1 away. */
		uint32_t raised = trits_add(*trits, TRITS_LOW);

		NTRU_UNROLL
		for (size_t halves = 0; halves < 2; halves++, pairs += 4, raised <<= 16) {
			uint32_t lanes = ct_opaque(raised >> 16 << 16 | raised >> 18);

			NTRU_UNROLL
			for (size_t i = 0; i < 4; i++) {
				uint32_t pair = lanes >> (12 - 4 * i) & TRITS_PAIR_MASK;

				pairs[i] = ct_opaque(pairs[i] + pair + mask) & mask;
			}
		}
	}
}

/*
 * A number below 2048 times 2^16 / 3 leaves a 16-bit fraction just above 0, 1/3 or 2/3, whose top
 * two bits are its residue. What the low lane carries into the high one is too little to matter.
 */
void ntru_trits_reduce(ntru_word *out, const ntru_half *a, const ntru_half *b, size_t n)
{
	const uint32_t third = ct_opaque(21846);
	const ntru_word *x = (const ntru_word *)a;
	const ntru_word *y = (const ntru_word *)b;

	for (size_t block = 0; block < ring_blocks(n); block++) {
		uint32_t word = 0;

		NTRU_UNROLL
		for (size_t halves = 0; halves < 2; halves++, x += 4, y += 4) {
			uint32_t half = 0;

			NTRU_UNROLL
			for (size_t i = 0; i < 4; i++) {
				uint32_t raised =
					(x[i] + 3 * y[i] + UINT32_C(0x04000400)) & RING_PAIR_MASK;

				half = trits_gather(half, raised * third >> 14);
			}
			word = trits_weave(word, half);
		}
		/* Each was raised by 1024, which is 1 modulo 3. */
		out[block] = trits_add(word, trits_negate(TRITS_LOW));
	}
	out[n / 16] &= trits_tail(n);
}

#endif /* the twins of arch/trits_*.S */
