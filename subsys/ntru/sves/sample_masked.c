/* SPDX-License-Identifier: Apache-2.0 */

/* sample.h for any core. */

#include "sves/sample.h"

#ifdef NTRU_SAMPLE_MASKED_

#include "base/wipe.h"
#include "sves/compact.h"

_Static_assert(2 * DIGEST_CANDIDATES + sizeof(struct sves_signs) <= SVES_SCRATCH_SIZE &&
		       2 * NTRU_CANDIDATES_ <= SVES_SCRATCH_SIZE,
	       "the samplers must fit the scratch");

#define PAIR UINT32_C(0x10001)

NTRU_INLINE uint32_t is_usable(uint32_t candidate)
{
	return ct_negative(candidate << (31 - USABLE_SHIFT));
}

/* The mask of `value` being in none of the words from `at`, which are read four at a time. */
NTRU_INLINE uint32_t is_absent(const volatile ntru_word *at, const void *end, uint32_t value)
{
	const uint32_t both = value | value << 16;
	const uint32_t ones = ct_opaque(PAIR);
	uint32_t borrows = 0;

	do {
		uint32_t words[4];

		NTRU_UNROLL
		for (size_t i = 0; i < 4; i++) {
			words[i] = at[i];
		}
		NTRU_LOADED();
		NTRU_UNROLL
		for (size_t i = 0; i < 4; i++) {
			borrows |= (words[i] ^ both) - ones;
		}
		at += 4;
	} while ((const volatile void *)at < end);
	return ~ct_negative(borrows | borrows << 16);
}

/*
 * For the short lists of product form. Each candidate that is taken gets its list's number above
 * it, so that a comparison with those before it finds a repeat. The others become 0.
 */
static NTRU_NOINLINE uint32_t take_by_comparing(ntru_half *slots, size_t len, const size_t *end)
{
	const size_t spare = len - end[2];
	ntru_half *slot = slots;
	uint32_t count = 0;

	/* Unless the draw fails anyway, at most `spare` are dropped: so each list is over in time.
	 */
	for (size_t first = 0, over = 0; over < 3; first = end[over++]) {
		const ntru_word *oldest = (const ntru_word *)(slots + first);

		for (const ntru_half *stop = slots + end[over] + spare; slot != stop; slot++) {
			const uint32_t list = 3 + ct_less(count, (uint32_t)end[0]) +
					      ct_less(count, (uint32_t)end[1]);
			const uint32_t value = (*slot & RING_MASK) + 1 + (list << RING_BITS);
			uint32_t taken = is_absent(oldest, slot, value);

			taken &= is_usable(*slot) & ct_less(count, (uint32_t)end[2]);
			*slot = (uint16_t)(value & taken);
			count -= taken;
		}
	}
	return count;
}

/* The mask of a usable candidate being new in `bits`, where it is then set. */
NTRU_INLINE uint32_t take(ntru_word *bits, size_t n, uint32_t *sum, uint32_t candidate,
			  uint32_t wanted)
{
	const uint32_t before = *sum;

	*sum = ntru_bitmap_set(bits, n, candidate & RING_MASK, is_usable(candidate) & wanted);
	return ct_nonzero(*sum ^ before);
}

/* For one long list. */
static uint32_t take_by_bitmap(ntru_half *slots, size_t len, size_t end, ntru_word *bits, size_t n)
{
	uint32_t count = 0;
	uint32_t sum = 0;

	ntru_wipe(bits, sizeof(*bits) * BITMAP_PADDED(n));
	for (size_t i = 0; i < len; i++) {
		const uint32_t taken = take(bits, n, &sum, slots[i], ct_less(count, (uint32_t)end));

		slots[i] = (uint16_t)((slots[i] + 1U) & taken);
		count -= taken;
	}
	return count;
}

uint32_t ntru_sves_pick(ntru_half *out, const size_t *end, ntru_half *candidates, size_t len,
			size_t n)
{
	uint32_t count;

	if (end[1] == end[0]) {
		count = take_by_bitmap(candidates, len, end[0],
				       (ntru_word *)candidates + len / 2 + 1, n);
	} else {
		ntru_wipe(candidates + len, sizeof(*candidates) * 8);
		count = take_by_comparing(candidates, len, end);
	}
	ntru_compact_positions(out, end[2], candidates, len);
	return count;
}

#ifdef CONFIG_NTRU_KEYGEN

void ntru_sves_signs_add(struct sves_signs *signs, const struct ntru_set *set,
			 const ntru_half *candidates, size_t len)
{
	const uint32_t plus = set->g_weight + 1U;
	const uint32_t early = ct_less(signs->count, plus);

	for (size_t i = 0; i < BINARY_WORDS(set->n); i++) {
		signs->plus[i] = ct_select(early, signs->taken[i], signs->plus[i]);
	}
	for (size_t i = 0; i < len; i++) {
		const uint32_t taken = take(signs->taken, set->n, &signs->sum, candidates[i],
					    ct_less(signs->count, 2 * plus - 1));
		const uint32_t if_plus = candidates[i] & taken & ct_less(signs->count, plus);

		signs->last_plus[i] = (uint16_t)ct_select(early, if_plus, signs->last_plus[i]);
		signs->count -= taken;
	}
}

void ntru_sves_signs_write(ntru_word *out, struct sves_signs *signs, size_t n)
{
	for (size_t i = 0; i < DIGEST_CANDIDATES; i++) {
		(void)take(signs->plus, n, &signs->sum, signs->last_plus[i], UINT32_MAX);
	}
	for (size_t i = 0; i < BINARY_WORDS(n); i++) {
		out[i] = signs->plus[i];
		out[BINARY_WORDS(n) + i] = signs->taken[i] ^ signs->plus[i];
	}
}

#endif

uint32_t ntru_sves_sift(uint8_t *out, struct ntru_stream *stream, const struct ntru_set *set)
{
	const size_t size = stream->algorithm->size;
	const size_t len = set->mask_digests * size;
	/* n / 5, rounded up. */
	const size_t needed = (size_t)((set->n + 4U) * UINT32_C(52429) >> 18);
	ntru_half *slots = (ntru_half *)out + 2;
	uint32_t gaps = 0;

	for (ntru_half *slot = slots; slot != slots + len;) {
		const uint8_t *word = (const uint8_t *)stream->digest;
		const uint8_t *end = word + size;

		ntru_stream_next(stream);
		do {
			NTRU_UNROLL
			for (size_t i = 0; i < 4; i++) {
				const uint32_t usable = ct_less(word[3 - i], BYTE_LIMIT);

				compact_place(slot + i, slot + i - 1, word[3 - i], usable, gaps, 8);
				gaps += 1 + usable;
			}
			slot += 4;
			word += 4;
		} while (word != end);
	}
	(void)ntru_compact_descend(slots, len, len - needed, 1, 8);
	for (const uint8_t *end = out + needed + 1; out < end; out += 4, slots += 4) {
		NTRU_UNROLL
		for (size_t i = 0; i < 4; i++) {
			out[i] = (uint8_t)slots[i];
		}
	}
	return (uint32_t)len - gaps;
}

#endif
