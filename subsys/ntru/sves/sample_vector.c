/* SPDX-License-Identifier: Apache-2.0 */

#include "sves/sample.h"

#ifdef NTRU_HAS_VECTORS_

#include <string.h>

#include "base/ct.h"
#include "base/vector.h"

/* Whole vectors for `len` items, and one to spare. */
static size_t padded(size_t len)
{
	return (len / LANES + 2) * LANES;
}

/*
 * Moves each value down by its distance. Items that are dropped, and the padding, are zero in both
 * arrays. An item moves by one bit of its distance at a time, lowest first: so no two ever meet.
 */
static VECTORISED void compact(ntru_half *values, ntru_half *distances, size_t len)
{
	for (size_t step = 1; step < len; step *= 2) {
		for (size_t i = 0; i < len; i += LANES) {
			const size_t from = i + step < len ? i + step : len;
			const lanes stays = (lanes)((AT(distances + i) & (uint16_t)step) == 0);
			const lanes comes = (lanes)((AT(distances + from) & (uint16_t)step) != 0);

			AT(values + i) = (AT(values + i) & stays) | (AT(values + from) & comes);
			AT(distances + i) =
				(AT(distances + i) & stays) | (AT(distances + from) & comes);
		}
	}
}

/*
 * Leaves the candidates from number `first` on that are usable and unlike all before them, and
 * zeroes the rest, in `fresh`. It marks those before `first` as unusable.
 */
static VECTORISED void find_fresh(ntru_half *fresh, ntru_half *candidates, size_t at,
				  uint32_t first)
{
	const lanes early = (LANE_NUMBERS + (uint16_t)(at - first)) >> 15;
	const lanes ours = AT(candidates + at) & (early - 1);
	lanes repeat = {0};

	AT(candidates + at) = ours;
	for (const ntru_half *other = candidates - LANES; other < candidates + at; other += LANES) {
		VECTOR_UNROLL
		for (size_t i = 0; i < LANES; i++) {
			repeat |= (lanes)(ours == AT(other + i));
		}
	}
	AT(fresh) = ours & ~repeat;
}

uint32_t ntru_sves_pick(ntru_half *out, const size_t *end, ntru_half *candidates, size_t len,
			size_t n)
{
	ntru_half *fresh = candidates + padded(len);
	ntru_half *values = fresh + LANES;
	ntru_half *distances = values + padded(len);
	uint32_t count = 0;
	uint32_t first = 0;

	(void)n;
	memset(candidates + len, 0, sizeof(*candidates) * (3 * padded(len) + LANES - len));
	for (size_t list = 0; list < 3 && (list == 0 || end[list] > end[list - 1]); list++) {
		uint32_t used = 0;

		for (size_t at = 0; at < len; at += LANES) {
			find_fresh(fresh, candidates, at, first);
			for (size_t i = 0; i < LANES; i++) {
				uint32_t open = ct_less(count, (uint32_t)end[list]);
				uint32_t taken = open & ct_negative((uint32_t)fresh[i]
								    << (31 - USABLE_SHIFT));

				values[at + i] |= (uint16_t)(fresh[i] & taken);
				distances[at + i] |= (uint16_t)((at + i - count) & taken);
				count -= taken;
				used -= open;
			}
		}
		first = used;
	}
	compact(values, distances, len);
	for (size_t i = 0; i < end[2]; i++) {
		out[i] = values[i] & RING_MASK;
	}
	return count;
}

uint32_t ntru_sves_sift(uint8_t *out, struct ntru_stream *stream, const struct ntru_set *set)
{
	const size_t size = stream->algorithm->size;
	const size_t len = set->mask_digests * size;
	ntru_half *values = (ntru_half *)out;
	ntru_half *distances = values + padded(len);
	uint32_t dropped = 0;

	memset(values, 0, sizeof(*values) * 2 * padded(len));
	for (size_t at = 0; at < len; at += size) {
		ntru_stream_next(stream);
		for (size_t i = 0; i < size; i++) {
			uint32_t byte = ((const uint8_t *)stream->digest)[i ^ 3U];
			uint32_t usable = ct_less(byte, BYTE_LIMIT);

			values[at + i] = (uint16_t)(byte & usable);
			distances[at + i] = (uint16_t)(dropped & usable);
			dropped += 1 + usable;
		}
	}
	compact(values, distances, len);
	for (size_t i = 0; i < len; i++) {
		out[i] = (uint8_t)values[i];
	}
	return (uint32_t)len - dropped;
}

#endif
