/* SPDX-License-Identifier: Apache-2.0 */

#include "sves/secret.h"

#include "ring/bitmap.h"
#include "ring/trits.h"
#include "sves/compact.h"

/* The bit length of n. */
static unsigned int index_width(const struct ntru_set *set)
{
	return set->n < 512 ? 9 : set->n < 1024 ? 10 : 11;
}

static size_t indices_size(const struct ntru_set *set)
{
	return (sves_terms(set) * index_width(set) + 7) / 8;
}

uint8_t ntru_sves_default_form(const struct ntru_set *set)
{
	size_t size = (size_t)set->info.private_key_size - set->info.public_key_size;

	return indices_size(set) == size ? SVES_TAG_INDICES : SVES_TAG_TRITS;
}

size_t ntru_sves_secret_size(const struct ntru_set *set, uint8_t form)
{
	/* Five trits to a byte. The core has no division. */
	const size_t trits_size = (size_t)((set->n + 4U) * UINT32_C(52429) >> 18);

	return form == SVES_TAG_INDICES ? indices_size(set) : trits_size;
}

int ntru_sves_secret_fits(const struct ntru_set *set, uint8_t form, size_t len)
{
	if (form == SVES_TAG_INDICES) {
		return len == indices_size(set);
	}
	return set->weight[1] == 0 && len < set->n && 5 * len >= set->n && 5 * len < set->n + 5U;
}

#ifdef CONFIG_NTRU_KEYGEN

static void write_indices(const struct ntru_workspace *ws, const struct ntru_set *set, uint8_t *out)
{
	unsigned int have = 0;
	uint32_t bits = 0;

	for (size_t i = 0; i < sves_terms(set); i++) {
		bits = bits << index_width(set) | ws->positions[i];
		for (have += index_width(set); have >= 8; have -= 8) {
			*out++ = (uint8_t)(bits >> (have - 8));
		}
	}
	if (have > 0) {
		*out = (uint8_t)(bits << (8 - have));
	}
}

static void write_trits(struct ntru_workspace *ws, const struct ntru_set *set, uint8_t *out)
{
	ntru_word *plus = sves_scratch(ws);
	ntru_word *minus = plus + BINARY_WORDS(set->n);
	const size_t weight = set->weight[0];

	(void)ntru_bitmap_scatter(minus, set->n,
				  ntru_bitmap_scatter(plus, set->n, ws->positions, weight), weight);
	for (size_t first = 0; first < set->n; first += 5) {
		uint32_t byte = 0;

		for (size_t i = first + 5 < set->n ? first + 5 : set->n; i-- > first;) {
			byte = 3 * byte + binary_at(plus, i) + 2 * binary_at(minus, i);
		}
		*out++ = (uint8_t)byte;
	}
}

void ntru_sves_secret_write(struct ntru_workspace *ws, const struct ntru_set *set, uint8_t *out)
{
	if (ntru_sves_default_form(set) == SVES_TAG_INDICES) {
		write_indices(ws, set, out);
	} else {
		write_trits(ws, set, out);
	}
}

#endif

#ifdef CONFIG_NTRU_DECRYPT

/* Returns the fill bits. */
static uint32_t read_indices(struct ntru_workspace *ws, const struct ntru_set *set,
			     const uint8_t *in)
{
	const int width = (int)index_width(set);
	const size_t terms = sves_terms(set);
	int have = 0;
	uint32_t bits = 0;

	/* A position is more than one byte and less than two. */
	for (uint16_t *out = ws->positions; out != ws->positions + terms; out++) {
		uint32_t position;

		bits = bits << 8 | *in++;
		have += 8 - width;
		if (have < 0) {
			bits = bits << 8 | *in++;
			have += 8;
		}
		position = bits >> have;
		bits -= position << have;
		*out = (uint16_t)position;
	}
	return bits;
}

/* Sets `trits` to F, from a copy: the key may be the last thing in its memory. */
static void expand_trits(struct ntru_workspace *ws, const struct ntru_set *set, const uint8_t *in)
{
	uint8_t *copy = sves_scratch(ws);

	for (size_t at = 0; at < set->n; at += 5) {
		*copy++ = *in++;
	}
	*copy = 0;
	ntru_trits_from_bytes(ws->trits, sves_scratch(ws), set->n);
}

#ifdef CONFIG_NTRU_SECRET_ADDRESSES

static void read_trits(struct ntru_workspace *ws, const struct ntru_set *set, const uint8_t *in)
{
	const uint32_t spare = (uint32_t)sves_terms(set);
	uint32_t plus = 0;
	uint32_t minus = set->weight[0];
	uint32_t word = 0;

	expand_trits(ws, set, in);
	for (size_t i = 0; i < set->n; i++) {
		uint32_t is_minus;
		uint32_t is_plus;

		word = i % 16 == 0 ? ws->trits[i / 16] : word << 2;
		is_minus = ct_negative(word);
		is_plus = ct_negative(word << 1);
		ws->positions[ct_select(is_plus, plus, ct_select(is_minus, minus, spare))] =
			(uint16_t)i;
		plus -= is_plus;
		minus -= is_minus;
	}
}

#else

_Static_assert(2 * (NTRU_DEGREE_MAX_ + COMPACT_SPARE) <= SVES_SCRATCH_SIZE, "a slot for each trit");

static void read_trits(struct ntru_workspace *ws, const struct ntru_set *set, const uint8_t *in)
{
	ntru_half *slots = sves_scratch(ws);
	uint32_t word = 0;

	expand_trits(ws, set, in);
	for (size_t minus = 0; minus < 2; minus++) {
		for (size_t i = 0; i < set->n; i++) {
			word = i % 16 == 0 ? ws->trits[i / 16] << (1 - minus) : word << 2;
			slots[i] = (uint16_t)((i + 1) & ct_negative(word));
		}
		ntru_compact_positions(ws->positions + minus * set->weight[0], set->weight[0],
				       slots, set->n);
	}
}

#endif

void ntru_sves_secret_read(struct ntru_workspace *ws, const struct ntru_private_key *key)
{
	if (key->form == SVES_TAG_INDICES) {
		(void)read_indices(ws, key->public_key.set, key->secret);
	} else {
		read_trits(ws, key->public_key.set, key->secret);
	}
}

static uint32_t check_indices(struct ntru_workspace *ws, const struct ntru_set *set,
			      const uint8_t *in)
{
	uint32_t bad = read_indices(ws, set, in);
	const uint16_t *list = ws->positions;

	for (size_t part = 0; part < 3; part++) {
		size_t len = 2 * (size_t)set->weight[part];

		for (size_t i = 0; i < len; i++) {
			bad |= ~ct_less(list[i], set->n);
			for (size_t j = 0; j < i; j++) {
				bad |= ct_equal(list[i], list[j]);
			}
		}
		list += len;
	}
	return bad;
}

static uint32_t check_trits(struct ntru_workspace *ws, const struct ntru_set *set,
			    const uint8_t *in)
{
	uint32_t bad = 0;

	expand_trits(ws, set, in);
	for (size_t at = 0; at < set->n; at += 5) {
		/* A byte of k trits is below 3^k; only the last has fewer than five. */
		uint32_t limit = 1;

		for (size_t i = at; i < at + 5 && i < set->n; i++) {
			limit *= 3;
		}
		bad |= ~ct_less(*in++, limit);
	}
	return bad | (ntru_trits_count(ws->trits, set->n) ^ set->weight[0] * UINT32_C(0x10001));
}

uint32_t ntru_sves_secret_check(struct ntru_workspace *ws, const struct ntru_private_key *key)
{
	return key->form == SVES_TAG_INDICES ? check_indices(ws, key->public_key.set, key->secret)
					     : check_trits(ws, key->public_key.set, key->secret);
}

#endif
