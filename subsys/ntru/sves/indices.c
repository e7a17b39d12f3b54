/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Index generation (IGF-2; IEEE 1363.1, 8.4.2.1): up to three lists of positions, each free of
 * repeats, from the stream.
 *
 * Which candidates are dropped is secret, so a fixed number is scanned. With secret addresses each
 * is stored at the end of the output, which then grows by one or stays. A list is named by a
 * one-bit tag; the tag is 0 for a candidate past the limit, and for all of them once the last list
 * is full.
 */

#include <string.h>

#include "base/ct.h"
#include "base/wipe.h"
#include "base/words.h"
#include "sves/sample.h"

struct lists {
	ntru_half *out; /* has one spare place at its end */
	size_t end[3];  /* of each list in `out` */
	uint32_t count; /* secret */
};

#ifndef SAMPLE_PUBLIC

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
		const uint32_t flagged = *candidate++;
		const uint32_t position = flagged << (32 - RING_BITS) >> (32 - RING_BITS);
		uint32_t before;
		uint32_t after;

		out[count] = (uint16_t)position;
		after = tags[count] * word_down(flagged, USABLE_SHIFT);
		before = seen[position];
		after |= before;
		seen[position] = (uint8_t)after;
		count += ct_top_bit(before - after);
	} while (candidate != end);
	lists->count = count;
}

static void finish(const uint8_t *scratch, const struct lists *lists, size_t n)
{
	(void)n;
	(void)scratch;
	(void)lists;
}

#else

/* The scratch holds the candidates of one digest, then 16 zeros, then all of them: `count` so far.
 */
#define ALL_AT (DIGEST_CANDIDATES + 16)

static void begin(uint8_t *scratch, const struct lists *lists, size_t n)
{
	(void)lists;
	(void)n;
	memset(scratch, 0, sizeof(ntru_half) * ALL_AT);
}

static void keep(uint8_t *scratch, struct lists *lists, const ntru_half *end)
{
	const ntru_half *candidates = (const ntru_half *)scratch;

	memcpy((ntru_half *)scratch + ALL_AT + lists->count, candidates,
	       DIGEST_CANDIDATES * sizeof(*candidates));
	lists->count += (uint32_t)(end - candidates);
}

static void finish(uint8_t *scratch, struct lists *lists, size_t n)
{
	lists->count = ntru_sves_pick(lists->out, lists->end, (ntru_half *)scratch + ALL_AT,
				      lists->count, n);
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

/* Puts the candidates of the next digest at the start of the scratch. Returns their end. */
NTRU_INLINE const ntru_half *next(struct ntru_workspace *ws, const struct ntru_set *set,
				  struct reader *reader)
{
	const ntru_half *end;

	ntru_stream_next(sves_stream(ws));
	end = cut(sves_scratch(ws), reader, sves_stream(ws), set->index_bits);
	reduce(sves_scratch(ws), end, set);
	return end;
}

static int draw(struct ntru_workspace *ws, const struct ntru_set *set, struct lists *lists,
		size_t digests, uint32_t *bad)
{
	struct reader reader = {0, 0};

	begin(sves_scratch(ws), lists, set->n);
	for (; digests > 0; digests--) {
		keep(sves_scratch(ws), lists, next(ws, set, &reader));
	}
	finish(sves_scratch(ws), lists, set->n);
	*bad |= lists->count ^ (uint32_t)lists->end[2];
	return sves_stream(ws)->error;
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

#if defined(CONFIG_NTRU_KEYGEN) && defined(NTRU_SAMPLE_MASKED_)

int ntru_sves_draw_g(struct ntru_workspace *ws, const struct ntru_set *set, uint32_t *bad)
{
	ntru_half *candidates = sves_scratch(ws);
	struct sves_signs *signs = (struct sves_signs *)(candidates + DIGEST_CANDIDATES);
	struct reader reader = {0, 0};

	ntru_wipe(signs, sizeof(*signs));
	for (size_t left = set->g_digests; left > 0; left--) {
		ntru_sves_signs_add(signs, set, candidates,
				    (size_t)(next(ws, set, &reader) - candidates));
	}
	ntru_sves_signs_write(ws->trits, signs, set->n);
	*bad |= signs->count ^ (2U * set->g_weight + 1);
	return sves_stream(ws)->error;
}

#elif defined(CONFIG_NTRU_KEYGEN)

int ntru_sves_draw_g(struct ntru_workspace *ws, const struct ntru_set *set, uint32_t *bad)
{
	size_t count = 2 * (size_t)set->g_weight + 1;
	struct lists lists = {ws->product, {count, count, count}, 0};

	return draw(ws, set, &lists, set->g_digests, bad);
}

#endif
