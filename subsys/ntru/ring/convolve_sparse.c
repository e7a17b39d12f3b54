/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The constant-time multiplier for cores with no cache: one rotation of the operand for each
 * nonzero coefficient, read from a secret address.
 *
 * n is odd, so with the operand written out twice every rotation starts on a word, in one copy or
 * the other. A further segment lets it be read without wrapping.
 */

#include "ring/kernel.h"

#ifdef NTRU_CONVOLVE_SPARSE_

#include "base/ct.h"

/* Where the first coefficient of x^position * a is found: even, and at most 2n. */
NTRU_INLINE uint16_t start(uint32_t position, uint32_t n)
{
	return (uint16_t)(ct_halve_if(2 * n, position & 1U) - position);
}

static NTRU_NOINLINE void find_starts(uint16_t *starts, const uint16_t *plus, size_t weight,
				      size_t pairs, uint32_t n)
{
	do {
		*starts++ = start(plus[0], n);
		*starts++ = start(plus[weight], n);
		plus++;
	} while (--pairs != 0);
}

/* Moves each start on by a segment, modulo `period`. */
static NTRU_NOINLINE void advance(uint16_t *starts, size_t pairs, uint32_t period)
{
	ntru_word *both = (ntru_word *)starts;

	do {
		uint32_t moved = *both + NTRU_SEGMENT_ * UINT32_C(0x10001);
		uint32_t past = (moved + (0x8000U - period) * UINT32_C(0x10001)) >> 15;

		*both++ = moved - ct_opaque(past & UINT32_C(0x10001)) * period;
	} while (--pairs != 0);
}

void ntru_ring_convolve(ntru_half *out, ntru_half *a, size_t n, const uint16_t *positions,
			size_t weight)
{
	uint16_t starts[2 * KERNEL_PAIRS] __attribute__((aligned(4)));

	ntru_ring_repeat(a, n, n < NTRU_SEGMENT_ ? 16 * ring_blocks(n) : NTRU_SEGMENT_);
	for (size_t done = 0; done < weight; done += KERNEL_PAIRS) {
		const size_t pairs = weight - done < KERNEL_PAIRS ? weight - done : KERNEL_PAIRS;
		size_t first = 0;

		find_starts(starts, positions + done, weight, pairs, (uint32_t)n);
		for (; n - first > NTRU_SEGMENT_; first += NTRU_SEGMENT_) {
			ntru_ring_kernel(out + first, a, starts, pairs, NTRU_SEGMENT_);
			advance(starts, pairs, 2 * (uint32_t)n);
		}
		ntru_ring_kernel(out + first, a, starts, pairs, n - first);
	}
}

#ifdef KERNEL_SETS

static void set_product(ntru_half *out, const ntru_half *a, size_t n, const uint16_t *positions,
			size_t weight)
{
	uint16_t starts[2 * KERNEL_PAIRS] __attribute__((aligned(4)));

	find_starts(starts, positions, weight, weight, (uint32_t)n);
	ntru_ring_kernel_set(out, a, starts, weight, 16 * ring_blocks(n), KERNEL_BIAS,
			     RING_PAIR_MASK);
}

#endif

void ntru_ring_multiply(struct ntru_workspace *ws, const uint8_t *a, const struct ntru_sparse *b)
{
#ifdef KERNEL_SETS
	const uint16_t *second = b->positions + 2 * (size_t)b->weight[0];

	/* The first and third lists share one repeated operand, which a * b1 then replaces. */
	if (b->weight[1] > 0) {
		ntru_ring_repeat(ws->operand, b->n, 16 * ring_blocks(b->n));
		set_product(ws->product, ws->operand, b->n, second + 2 * (size_t)b->weight[1],
			    b->weight[2]);
		set_product(ws->operand, ws->operand, b->n, b->positions, b->weight[0]);
		ntru_ring_convolve(ws->product, ws->operand, b->n, second, b->weight[1]);
		return;
	}
#endif
	ring_multiply_by_lists(ws, a, b);
}

#endif
