/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Mask generation (MGF-TP-1; IEEE 1363.1, 8.4.1.1): five trits from each byte of the stream that is
 * below 243. Which bytes are dropped is secret, so a fixed number is scanned.
 */

#include "base/ct.h"
#include "base/words.h"
#include "ring/trits.h"
#include "sves/sample.h"

/* Packs the low two bits of each coefficient of a - less into bytes. `out` may be `a`. */
static NTRU_NOINLINE void make_seed(ntru_word *out, const ntru_half *a, const ntru_word *less,
				    size_t n)
{
	const ntru_word *pairs = (const ntru_word *)a;

	for (size_t block = 0; block < ring_blocks(n); block++) {
		uint32_t word = 0;

		NTRU_UNROLL
		for (size_t halves = 0; halves < 2; halves++, pairs += 4) {
			uint32_t half = 0;

			NTRU_UNROLL
			for (size_t i = 0; i < 4; i++) {
				half = trits_gather(half, pairs[i]);
			}
			word = trits_weave(word, half);
		}
		if (less != NULL) {
			/* Adding or subtracting 1 flips the low bit, and may carry or borrow. */
			uint32_t ones = less[block] & TRITS_LOW;
			uint32_t twos = less[block] >> 1 & TRITS_LOW;

			word ^= (ones | twos) | ((ones & ~word) | (twos & word)) << 1;
		}
		out[block] = __builtin_bswap32(word);
	}
	out[n / 16] &= __builtin_bswap32(trits_tail(n));
}

#ifndef SAMPLE_PUBLIC

/* ntru_sves_sift(), with secret addresses. */
static NTRU_NOINLINE uint32_t sift(uint8_t *out, struct ntru_stream *stream,
				   const struct ntru_set *set)
{
	uint32_t count = 0;

	for (size_t digests = set->mask_digests; digests > 0; digests--) {
		const uint8_t *word = (const uint8_t *)stream->digest;
		const uint8_t *end = word + stream->algorithm->size;

		ntru_stream_next(stream);
		do {
			NTRU_UNROLL
			for (size_t i = 4; i > 0; i--) {
				uint32_t byte = word[i - 1];

				out[count] = (uint8_t)byte;
				count += ct_top_bit(byte - BYTE_LIMIT);
			}
			word += 4;
		} while (word != end);
	}
	return count;
}

#else
#define sift ntru_sves_sift
#endif

int ntru_sves_mask(struct ntru_workspace *ws, const struct ntru_set *set, ntru_word *out,
		   const ntru_half *a, const ntru_word *less, uint32_t *bad)
{
	struct ntru_stream *stream = sves_stream(ws);
	ntru_word *seed = sves_scratch(ws);
	size_t len = (set->n + 3U) / 4;

	make_seed(seed, a, less, set->n);
	ntru_blocks_zero(seed + ring_blocks(set->n), 3);
	ntru_stream_init(stream, set->hash, seed, len, len, len);
	*bad |= ct_less(5 * sift(sves_scratch(ws), stream, set), set->n);
	ntru_trits_from_bytes(out, sves_scratch(ws), set->n);
	return stream->error;
}
