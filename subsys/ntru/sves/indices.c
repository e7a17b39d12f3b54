/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Index generation (IGF-2): up to three lists of positions, each free of repeats, from the stream.
 *
 * Which candidates are dropped is secret, so a fixed number is scanned. Each is stored at the end
 * of the output, which then grows by one or stays. A list is named by a one-bit tag; the tag is 0
 * for a candidate past the limit, and for all of them once the last list is full.
 */

#include <string.h>

#include "base/ct_memory.h"
#include "base/wipe.h"
#include "base/words.h"
#include "sves/sample_vector.h"

struct lists {
	ntru_half *out; /* has one spare place at its end */
	size_t end[3];  /* of each list in `out` */
	uint32_t count; /* secret */
};

#ifdef CONFIG_NTRU_SECRET_ADDRESSES

/* The scratch holds the candidates of one digest; by position, the lists that have it; and by
 * count, the tag. */
#define SEEN_AT 64
#define TAGS_AT (SEEN_AT + 32 * ((NTRU_DEGREE_MAX_ + 31) / 32))

static void begin(uint8_t *scratch, const struct lists *lists, size_t n)
{
	size_t at = 0;

	ntru_blocks_zero(scratch + SEEN_AT, (n + 31) / 32);
	for (size_t list = 0; list < 3; list++) {
		memset(scratch + TAGS_AT + at, 1 << list, lists->end[list] - at);
		at = lists->end[list];
	}
	scratch[TAGS_AT + at] = 0;
}

static NTRU_NOINLINE void keep(uint8_t *scratch, struct lists *lists, const ntru_half *end)
{
	const ntru_half *candidate = (const ntru_half *)scratch;
	uint8_t *seen = scratch + SEEN_AT;
	const uint8_t *tags = scratch + TAGS_AT;
	ntru_half *out = lists->out;
	uint32_t count = lists->count;

	NTRU_KEEP(seen);
	NTRU_KEEP(tags);
	do {
		uint32_t position = *candidate++;
		uint32_t after = tags[count] * word_down(position, USABLE_SHIFT);
		uint32_t before;

		position = position << (32 - RING_BITS) >> (32 - RING_BITS);
		out[count] = (uint16_t)position;
		before = seen[position];
		after |= before;
		seen[position] = (uint8_t)after;
		count += ct_top_bit(before - after);
	} while (candidate != end);
	lists->count = count;
}

static void finish(const uint8_t *scratch, const struct lists *lists)
{
	(void)scratch;
	(void)lists;
}

#elif defined(NTRU_HAS_VECTORS_)

/* The scratch holds the candidates of one digest, then 16 zeros, then all of them: `count` so far.
 */
#define ALL_AT 48

static void begin(uint8_t *scratch, const struct lists *lists, size_t n)
{
	(void)lists;
	(void)n;
	memset(scratch, 0, sizeof(ntru_half) * ALL_AT);
}

static void keep(uint8_t *scratch, struct lists *lists, const ntru_half *end)
{
	const ntru_half *candidates = (const ntru_half *)scratch;

	memcpy((ntru_half *)scratch + ALL_AT + lists->count, candidates, 32 * sizeof(*candidates));
	lists->count += (uint32_t)(end - candidates);
}

static void finish(uint8_t *scratch, struct lists *lists)
{
	lists->count =
		ntru_sves_pick(lists->out, lists->end, (ntru_half *)scratch + ALL_AT, lists->count);
}

#else

/*
 * The scratch holds the candidates of one digest, then the lists, padded for loops that a compiler
 * can vectorise. Each position has its tag above it, so that one comparison finds a repeat.
 */
#define TAGGED_AT 32
#define LANES     8

static void begin(uint8_t *scratch, const struct lists *lists, size_t n)
{
	(void)n;
	memset((ntru_half *)scratch + TAGGED_AT, 0, sizeof(ntru_half) * (lists->end[2] + LANES));
}

/* Stores `value` at `index`. Returns nonzero if the array had it before. */
static uint32_t store_new(ntru_half *array, size_t len, uint16_t index, uint16_t value)
{
	const uint16_t one = (uint16_t)ct_opaque(1);
	uint16_t places[LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
	uint16_t found[LANES] = {0};
	uint16_t any = 0;

	for (const ntru_half *end = array + len; array < end; array += LANES) {
		for (size_t i = 0; i < LANES; i++) {
			found[i] |= ct_equal_half(array[i], value, one);
			array[i] ^= (array[i] ^ value) & ct_equal_half(places[i], index, one);
			places[i] += LANES;
		}
	}
	for (size_t i = 0; i < LANES; i++) {
		any |= found[i];
	}
	return any;
}

static void keep(uint8_t *scratch, struct lists *lists, const ntru_half *end)
{
	uint32_t count = lists->count;

	for (const ntru_half *candidate = (const ntru_half *)scratch; candidate != end;
	     candidate++) {
		uint32_t tag = 0;
		uint32_t repeat;

		for (size_t list = 3; list > 0; list--) {
			tag = ct_select(ct_less(count, (uint32_t)lists->end[list - 1]),
					UINT32_C(1) << (list - 1), tag);
		}
		tag &= ct_negative((uint32_t)*candidate << (31 - USABLE_SHIFT));
		repeat = store_new((ntru_half *)scratch + TAGGED_AT, lists->end[2], (uint16_t)count,
				   (uint16_t)((*candidate & RING_MASK) | tag << RING_BITS));
		count -= ct_nonzero(tag) & ~ct_nonzero(repeat);
	}
	lists->count = count;
}

static void finish(const uint8_t *scratch, const struct lists *lists)
{
	for (size_t i = 0; i < lists->end[2]; i++) {
		lists->out[i] = ((const ntru_half *)scratch)[TAGGED_AT + i] & RING_MASK;
	}
}

#endif

/* The bits left over from the last digest: `have` of them, at the bottom of `bits`. */
struct reader {
	uint32_t bits;
	int have;
};

/* Cuts a digest into numbers of c bits. Returns the end of what it wrote. */
static NTRU_NOINLINE ntru_half *cut(ntru_half *out, struct reader *reader,
				    const struct ntru_stream *stream, int c)
{
	const uint32_t *word = stream->digest;
	const uint32_t *end = word + stream->algorithm->size / 4U;
	const uint32_t mask = (UINT32_C(1) << c) - 1;
	uint32_t bits = reader->bits;
	int have = reader->have - c;

	do {
		/* The first number of a word starts in the one before. c is at most 13. */
		bits = bits << 16 | *word >> 16;
		have += 16;
		*out++ = (uint16_t)(bits >> have & mask);
		bits = *word++;
		have += 16 - c;
		do {
			*out++ = (uint16_t)(bits >> have & mask);
			have -= c;
		} while (have >= 0);
	} while (word != end);
	reader->bits = bits;
	reader->have = have + c;
	return out;
}

/* Turns numbers into candidates. */
static NTRU_NOINLINE void reduce(ntru_half *at, const ntru_half *end, const struct ntru_set *set)
{
	const uint32_t reciprocal = set->reciprocal;
	const uint32_t limit = set->index_limit;
	const uint32_t n = set->n;

	do {
		uint32_t number = *at;
		uint32_t position =
			number - word_down(number * reciprocal, SVES_RECIPROCAL_BITS) * n;

		*at = (uint16_t)(position | (unsigned int)ct_top_bit(number - limit)
						    << USABLE_SHIFT);
	} while (++at != end);
}

static int draw(struct ntru_workspace *ws, const struct ntru_set *set, struct lists *lists,
		size_t digests, uint32_t *bad)
{
	struct ntru_stream *stream = sves_stream(ws);
	struct reader reader = {0, 0};

	begin(sves_scratch(ws), lists, set->n);
	for (; digests > 0; digests--) {
		const ntru_half *end;

		ntru_stream_next(stream);
		end = cut(sves_scratch(ws), &reader, stream, set->index_bits);
		reduce(sves_scratch(ws), end, set);
		keep(sves_scratch(ws), lists, end);
	}
	finish(sves_scratch(ws), lists);
	*bad |= lists->count ^ (uint32_t)lists->end[2];
	return stream->error;
}

int ntru_sves_draw_sparse(struct ntru_workspace *ws, const struct ntru_set *set, uint32_t *bad)
{
	size_t first = 2 * (size_t)set->weight[0];
	struct lists lists = {
		ws->positions, {first, first + 2 * (size_t)set->weight[1], sves_terms(set)}, 0};

	/* Should the stream run short, the product that follows must still stay in bounds. */
	ntru_wipe(ws->positions, sizeof(ws->positions));
	return draw(ws, set, &lists, set->index_digests, bad);
}

#ifdef CONFIG_NTRU_KEYGEN

int ntru_sves_draw_g(struct ntru_workspace *ws, const struct ntru_set *set, uint32_t *bad)
{
	size_t count = 2 * (size_t)set->g_weight + 1;
	struct lists lists = {ws->product, {count, count, count}, 0};

	return draw(ws, set, &lists, set->g_digests, bad);
}

#endif
