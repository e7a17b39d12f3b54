/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The portable constant-time multiplier whose addresses are public too. It makes the sparse factor
 * dense, and multiplies two coefficients by two at a time: see toeplitz.h.
 *
 * With the small factor's words in reverse order as v, and the operand repeated as H, the product
 * is out[k] = the sum over j of H[k + j] * v[j]. Cut H in three overlapping matrices H0, H1 and H2,
 * and v in two halves, and the halves of `out` take three products in place of four:
 *
 *	H1 (v0 + v1) + (H0 - H1) v0	and	H1 (v0 + v1) - (H1 - H2) v1
 *
 * This form only ever adds coefficients of v, so no sum of them outgrows the factor's own.
 */

#include "ring/toeplitz.h"

#ifdef NTRU_CONVOLVE_TOEPLITZ_

struct job {
	struct toeplitz_work *work;
	size_t n;
	size_t words; /* of the padded product */
	uint32_t mask;
};

NTRU_INLINE uint32_t in_lanes(uint32_t mask)
{
	return mask | mask << TOEPLITZ_HIGH;
}

/* The coefficient of the operand that word `at` of H starts with. */
static size_t start(const struct job *job, size_t at)
{
	size_t index = 2 * (at + 1 + job->n - job->words);

	while (index >= job->n) {
		index -= job->n;
	}
	return index;
}

/* The operand's first 16 coefficients follow its last, so that only whole steps wrap. */
NTRU_INLINE const ntru_half *step(const ntru_half *from, const ntru_half *end, size_t n)
{
	return from + 16 >= end ? from + 16 - n : from + 16;
}

static NTRU_NOINLINE void load_matrix(ntru_word *out, const struct job *job, size_t at, size_t len)
{
	const ntru_half *from = job->work->a + start(job, at);
	const size_t n = job->n;
	const ntru_half *last = job->work->a + n;
	const uint32_t lanes = in_lanes(job->mask);
	const ntru_word *end = out + len;

	do {
		NTRU_UNROLL
		for (size_t i = 0; i < 8; i += 2) {
			const uint32_t four[4] = {from[2 * i], from[2 * i + 1], from[2 * i + 2],
						  from[2 * i + 3]};

			NTRU_LOADED();
			out[i] = (four[0] | four[1] << TOEPLITZ_HIGH) & lanes;
			out[i + 1] = (four[2] | four[3] << TOEPLITZ_HIGH) & lanes;
		}
		from = step(from, last, n);
		out += 8;
	} while (out != end);
}

static NTRU_NOINLINE void load_vector(ntru_word *out, const struct job *job, size_t at, size_t len)
{
	const int8_t *from = job->work->small + 2 * (job->words - at);
	const ntru_word *end = out + len;

	do {
		from -= 16;
		NTRU_UNROLL
		for (size_t i = 0; i < 8; i += 2) {
			const int8_t *bytes = from + 12 - 2 * i;
			const int32_t four[4] = {bytes[0], bytes[1], bytes[2], bytes[3]};

			NTRU_LOADED();
			out[i] = (uint32_t)four[2] + ((uint32_t)four[3] << TOEPLITZ_HIGH);
			out[i + 1] = (uint32_t)four[0] + ((uint32_t)four[1] << TOEPLITZ_HIGH);
		}
		out += 8;
	} while (out != end);
}

#ifdef CONFIG_NTRU_PROFILE_SMALL

/* Leaf by leaf, with no memory for halving. */
static void multiply(ntru_word *out, const struct job *job)
{
	const size_t len = TOEPLITZ_LEAF;
	const uint32_t pair = job->mask | job->mask << 16;
	ntru_word *part = job->work->scratch;
	ntru_word *vector = part + len;
	ntru_word *matrix = vector + len;

	ntru_blocks_zero(out, job->words / 8);
	for (size_t column = 0; column < job->words; column += len) {
		uint32_t carry = 0;

		load_vector(vector, job, column, len);
		load_matrix(matrix + len, job, column, len);
		for (size_t row = 0; row < job->words; row += len) {
			ntru_blocks_copy(matrix, matrix + len, len / 8);
			load_matrix(matrix + len, job, column + row + len, len);
			out[row] += carry & RING_MASK;
			carry = ntru_toeplitz_leaf(part, matrix, vector, len, matrix + 2 * len);
			for (size_t i = 0; i < len; i++) {
				out[row + i] = (out[row + i] + (part[i] & pair)) & pair;
			}
		}
	}
}

#else

static NTRU_NOINLINE void add(ntru_word *out, const ntru_word *a, const ntru_word *b, size_t len)
{
	const ntru_word *end = out + len;

	do {
		NTRU_UNROLL
		for (size_t i = 0; i < 8; i++) {
			out[i] = a[i] + b[i];
		}
		a += 8;
		b += 8;
		out += 8;
	} while (out != end);
}

/* Makes the two halves of `out` from the three products. `carry` left the first half. */
NTRU_INLINE void join(ntru_word *out, const ntru_word *both, size_t half, uint32_t carry,
		      uint32_t mask)
{
	ntru_half *middle = (ntru_half *)(out + half);

	ntru_toeplitz_join(out, both, half, mask | mask << 16);
	*middle = (uint16_t)((*middle + carry) & (mask != 0 ? mask : RING_MASK));
}

/* What a leaf does, at any length. Above the leaf, it uses 3 * len words of scratch. */
// NOLINTNEXTLINE(misc-no-recursion): it halves `len`
static uint32_t halve(ntru_word *out, const ntru_word *matrix, const ntru_word *vector, size_t len,
		      ntru_word *scratch, uint32_t mask)
{
	const size_t half = len / 2;
	ntru_word *deeper = scratch + 3 * half;
	uint32_t first;
	uint32_t second;
	uint32_t both;

	if (len <= TOEPLITZ_LEAF) {
		return ntru_toeplitz_leaf(out, matrix, vector, len, scratch);
	}
	ntru_toeplitz_subtract(scratch, matrix, half, in_lanes(mask));
	first = halve(out, scratch, vector, half, deeper, mask);
	second = halve(out + half, scratch + half, vector + half, half, deeper, mask);
	add(scratch, vector, vector + half, half);
	both = halve(scratch + half, matrix + half, scratch, half, deeper, mask);
	join(out, scratch + half, half, both + first, 0);
	return both - second;
}

/* The first halving, which has no room to keep H or v. */
static void multiply(ntru_word *out, const struct job *job)
{
	const size_t half = job->words / 2;
	const uint32_t mask = job->mask;
	ntru_word *scratch = job->work->scratch;
	ntru_word *both = (ntru_word *)job->work->small;
	uint32_t carry;

	load_matrix(scratch, job, 0, 4 * half);
	ntru_toeplitz_subtract(scratch, scratch, half, in_lanes(mask));
	load_vector(out + half, job, 0, half);
	carry = halve(out, scratch, out + half, half, scratch + 3 * half, mask);

	load_vector(scratch, job, half, half);
	(void)halve(out + half, scratch + half, scratch, half, scratch + 3 * half, mask);

	load_vector(scratch + half, job, 0, half);
	add(scratch, scratch, scratch + half, half);
	load_matrix(scratch + half, job, half, 2 * half);
	carry += halve(both, scratch + half, scratch, half, scratch + 3 * half, mask);
	join(out, both, half, carry, mask);
}

#endif

void ntru_toeplitz_multiply(struct ntru_workspace *ws, size_t n, uint32_t mask)
{
	const struct job job = {toeplitz_work(ws), n, (size_t)NTRU_TOEPLITZ_WORDS_(n), mask};

	for (size_t i = 0; i < 16; i++) {
		job.work->a[n + i] = job.work->a[i];
	}
	for (volatile int8_t *at = job.work->small + n; at != job.work->small + 2 * job.words;
	     at++) {
		*at = 0;
	}
	multiply((ntru_word *)ws->product, &job);
	/* Coefficient 0 lacks the third lane of a word before it. Number n is the same, and whole.
	 */
	ws->product[0] = ws->product[n];
}

void ntru_ring_multiply(struct ntru_workspace *ws, const uint8_t *a, const struct ntru_sparse *b)
{
	(void)a;
	ntru_toeplitz_expand(ws, b);
	ntru_toeplitz_multiply(ws, b->n, RING_MASK);
}

#endif
