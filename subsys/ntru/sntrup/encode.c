/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Encode and Decode, the mixed-radix encoding behind Rq_encode and Rounded_encode.
 *
 * A pass merges neighbours and writes their low bytes, until one value is
 * left. In any pass all moduli but the last are equal, and none depends on the values.
 */

#include "sntrup/poly.h"

#define LIMIT 16384 /* a merged value gives up bytes until its modulus is below this */

/* The list before a pass. */
struct list {
	size_t n;
	uint32_t modulus;
	uint32_t last_modulus;
};

/* A modulus from 3 to LIMIT - 1, ready to divide by. */
struct divisor {
	uint32_t modulus;
	uint32_t reciprocal; /* 2^(17 + shift) / modulus, rounded down */
	unsigned int shift;  /* leaves the modulus its top two bits */
};

/* Takes bytes off a modulus until it is below `limit`, and returns how many. */
static size_t shed(uint32_t *modulus, uint32_t limit)
{
	size_t bytes = 0;

	for (; *modulus >= limit; bytes++) {
		*modulus = (*modulus + 255) >> 8;
	}
	return bytes;
}

/* Makes a pass, and gives the bytes that each pair writes: 0 to 2. An odd last entry writes none.
 */
static void advance(struct list *list, size_t *bytes, size_t *last_bytes)
{
	*last_bytes = 0;
	if (list->n % 2 == 0) {
		list->last_modulus *= list->modulus;
		*last_bytes = shed(&list->last_modulus, LIMIT);
	}
	list->modulus *= list->modulus;
	*bytes = shed(&list->modulus, LIMIT);
	list->n = (list->n + 1) / 2;
}

NTRU_INLINE uint32_t put(uint8_t *out, size_t bytes, uint32_t value)
{
	if (bytes > 0) {
		out[0] = (uint8_t)value;
		value >>= 8;
	}
	if (bytes > 1) {
		out[1] = (uint8_t)value;
		value >>= 8;
	}
	return value;
}

/* The reverse of put(). */
NTRU_INLINE uint32_t get(const uint8_t *in, size_t bytes, uint32_t value)
{
	if (bytes > 1) {
		value = value << 8 | in[1];
	}
	if (bytes > 0) {
		value = value << 8 | in[0];
	}
	return value;
}

NTRU_INLINE void merge_each(uint8_t *out, size_t bytes, ntru_half *values, size_t pairs,
			    uint32_t modulus)
{
	const ntru_half *from = values;
	const ntru_half *end = values + pairs;

	do {
		*values++ = (uint16_t)put(out, bytes, from[0] + modulus * from[1]);
		from += 2;
		out += bytes;
	} while (values != end);
}

/* All but the last pair of a pass. Most have one byte, so that case has a loop of its own. */
static NTRU_NOINLINE void merge_all(uint8_t *out, size_t bytes, ntru_half *values, size_t pairs,
				    uint32_t modulus)
{
	if (pairs == 0) {
		return;
	}
	if (bytes == 1) {
		merge_each(out, 1, values, pairs, modulus);
	} else {
		merge_each(out, bytes, values, pairs, modulus);
	}
}

static void encode(uint8_t *out, ntru_half *values, size_t n, uint32_t modulus)
{
	struct list list = {n, modulus, modulus};

	while (list.n > 1) {
		size_t bytes;
		size_t last_bytes;
		uint32_t last;

		n = list.n;
		modulus = list.modulus;
		last = n % 2 == 0 ? values[n - 2] + modulus * values[n - 1] : values[n - 1];
		advance(&list, &bytes, &last_bytes);
		merge_all(out, bytes, values, list.n - 1, modulus);
		out += bytes * (list.n - 1);
		values[list.n - 1] = (uint16_t)put(out, last_bytes, last);
		out += last_bytes;
	}
	(void)put(out, shed(&list.last_modulus, 2), values[0]);
}

static void prepare(struct divisor *divisor, uint32_t modulus)
{
	uint32_t remainder;

	divisor->modulus = modulus;
	divisor->reciprocal = 0;
	divisor->shift = 0;
	while (modulus >> divisor->shift >= 4) {
		divisor->shift++;
	}
	remainder = UINT32_C(1) << divisor->shift;
	for (size_t i = 0; i < 17; i++) {
		remainder *= 2;
		divisor->reciprocal *= 2;
		if (remainder >= modulus) {
			remainder -= modulus;
			divisor->reciprocal++;
		}
	}
}

/* The remainder of x below twice the modulus. */
NTRU_INLINE uint32_t trim(uint32_t x, uint32_t modulus)
{
	x -= modulus;
	return x + (modulus & ct_negative(x));
}

/*
 * Undoes a merge whose quotient is below 2^14 and below twice `second`, as it is for any bytes.
 * Each of the two roundings loses under a half, so the estimate is at most 1 too low.
 */
NTRU_INLINE void split(ntru_half *pair, uint32_t value, const struct divisor *first,
		       uint32_t second)
{
	uint32_t quotient = ct_opaque(((value >> first->shift) * first->reciprocal >> 17) + 1);
	uint32_t remainder = value - quotient * first->modulus;
	uint32_t over = ct_negative(remainder);

	pair[0] = (uint16_t)(remainder + (first->modulus & over));
	pair[1] = (uint16_t)trim(quotient + over, second);
}

NTRU_INLINE void split_each(ntru_half *values, size_t pairs, const uint8_t *end, size_t bytes,
			    const struct divisor *divisor)
{
	const struct divisor by = {divisor->modulus, divisor->reciprocal, divisor->shift};
	ntru_half *to = values + 2 * pairs;
	const ntru_half *from = values + pairs;

	do {
		end -= bytes;
		to -= 2;
		split(to, get(end, bytes, *--from), &by, by.modulus);
	} while (from != values);
}

/* The reverse of merge_all(). */
static NTRU_NOINLINE void split_all(ntru_half *values, size_t pairs, const uint8_t *end,
				    size_t bytes, const struct divisor *divisor)
{
	if (pairs == 0) {
		return;
	}
	if (bytes == 1) {
		split_each(values, pairs, end, 1, divisor);
	} else {
		split_each(values, pairs, end, bytes, divisor);
	}
}

/* Goes through the passes backwards. Finding each list afresh spares the stack ten of them. */
static void decode(ntru_half *values, size_t n, uint32_t modulus, const uint8_t *end)
{
	for (size_t done = 0; done != n;) {
		struct list after = {n, modulus, modulus};
		struct list list;
		struct divisor divisor;
		size_t bytes;
		size_t last_bytes;

		do {
			list.n = after.n;
			list.modulus = after.modulus;
			list.last_modulus = after.last_modulus;
			advance(&after, &bytes, &last_bytes);
		} while (after.n > 1 && after.n != done);
		if (done == 0) {
			size_t top_bytes;

			prepare(&divisor, after.last_modulus);
			top_bytes = shed(&after.last_modulus, 2);
			end -= top_bytes;
			split(values, get(end, top_bytes, 0), &divisor, LIMIT);
		}
		prepare(&divisor, list.modulus);
		end -= last_bytes;
		if (list.n % 2 == 0) {
			split(values + list.n - 2, get(end, last_bytes, values[after.n - 1]),
			      &divisor, list.last_modulus);
		} else {
			values[list.n - 1] = values[after.n - 1];
		}
		split_all(values, after.n - 1, end, bytes, &divisor);
		end -= bytes * (after.n - 1);
		done = list.n;
	}
}

/* a = factor * a + offset. */
static void rescale(sntrup_coefficient *a, size_t p, int32_t factor, int32_t offset)
{
	for (const sntrup_coefficient *end = a + p; a < end; a += 4) {
		NTRU_UNROLL
		for (size_t i = 0; i < 4; i++) {
			a[i] = (int16_t)(factor * a[i] + offset);
		}
	}
}

void ntru_sntrup_encode_public(const struct ntru_sntrup_set *set, uint8_t *out,
			       sntrup_coefficient *a)
{
	rescale(a, set->p, 1, (int32_t)(set->q / 2U));
	encode(out, (ntru_half *)a, set->p, set->q);
}

void ntru_sntrup_decode_public(const struct ntru_sntrup_set *set, sntrup_coefficient *a,
			       const uint8_t *in)
{
	decode((ntru_half *)a, set->p, set->q, in + set->public_key_size);
	rescale(a, set->p, 1, -(int32_t)(set->q / 2));
}

/* (q - 1) / 2 is a multiple of 3, so adding it does not disturb the rounding. */
void ntru_sntrup_encode_rounded(const struct ntru_sntrup_set *set, uint8_t *out,
				sntrup_coefficient *a)
{
	int32_t offset = set->q / 2 + 1;

	for (sntrup_coefficient *at = a, *end = a + set->p; at < end; at += 4) {
		NTRU_UNROLL
		for (size_t i = 0; i < 4; i++) {
			at[i] = (int16_t)sntrup_third((uint32_t)(at[i] + offset));
		}
	}
	encode(out, (ntru_half *)a, set->p, sntrup_third(set->q + 2U));
}

void ntru_sntrup_decode_rounded(const struct ntru_sntrup_set *set, sntrup_coefficient *a,
				const uint8_t *in)
{
	decode((ntru_half *)a, set->p, sntrup_third(set->q + 2U),
	       in + (set->ciphertext_size - SNTRUP_HASH_SIZE));
	rescale(a, set->p, 3, -(int32_t)(set->q / 2));
}
