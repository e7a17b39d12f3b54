/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The formatted message as trits (IEEE 1363.1, 9.2.2), and back (9.2.3). Three bits v are the two
 * trits v / 3 and v % 3, so three bytes are one word of trits, and each of its nibbles is v + v
 * / 3.
 */

#include "base/ct.h"
#include "ring/trits.h"
#include "sves/sves.h"

#define NIBBLES UINT32_C(0x11111111)

#ifdef CONFIG_NTRU_ENCRYPT

void ntru_sves_encode(struct ntru_workspace *ws, const struct ntru_set *set)
{
	const uint8_t *in = (const uint8_t *)ws->carried;

	for (size_t i = 0; i < ring_blocks(set->n); i++, in += 3) {
		uint32_t v = (uint32_t)in[0] << 16 | (uint32_t)in[1] << 8 | in[2];

		v = v >> 12 << 16 | (v & 0xfffU);
		v += 3 * (v & UINT32_C(0x0fc00fc0));
		v += v & UINT32_C(0x38383838);
		v += ((v + 5 * NIBBLES) >> 3 & NIBBLES) + ((v + 2 * NIBBLES) >> 3 & NIBBLES);
		ws->trits[i] = trits_add(ws->trits[i], v);
	}
}

#endif

#ifdef CONFIG_NTRU_DECRYPT

uint32_t ntru_sves_decode(struct ntru_workspace *ws, const struct ntru_set *set,
			  const ntru_word *mask)
{
	uint8_t *out = (uint8_t *)ws->carried;
	uint32_t bad = 0;

	for (size_t i = 0; i < ring_blocks(set->n); i++, out += 3) {
		uint32_t v = trits_add(ws->trits[i], trits_negate(mask[i]));
		uint32_t eights;

		/* The pair (2, 2) gives 8, which no three bits do. It goes on as 7. */
		v -= v >> 2 & 3 * NIBBLES;
		eights = v >> 3 & NIBBLES;
		bad |= eights;
		v -= eights;
		v -= v >> 1 & UINT32_C(0x38383838);
		v -= 3 * (v >> 2 & UINT32_C(0x0fc00fc0));
		out[0] = (uint8_t)(v >> 20);
		out[1] = (uint8_t)(v >> 16 << 4 | (v >> 8 & 15U));
		out[2] = (uint8_t)v;
	}
	return bad;
}

#endif

uint32_t ntru_sves_too_light(const struct ntru_workspace *ws, const struct ntru_set *set)
{
	uint32_t counts = ntru_trits_count(ws->trits, set->n);
	uint32_t ones = counts & 0xffffU;
	uint32_t twos = counts >> 16;

	return ct_less(ones, set->min_weight) | ct_less(twos, set->min_weight) |
	       ct_less(set->n - ones - twos, set->min_weight);
}
