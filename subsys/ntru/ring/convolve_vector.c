/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The constant-time multiplier for an x86-64 host. Its addresses are public.
 *
 * With the operand written out twice as H, and the sparse factor made dense and reversed as v, the
 * product is out[k] = sum of H[j + k] * v[j]: a Hankel matrix times a vector. Halving both takes
 * three products in place of four, and three or four levels of that lead to a plain vector loop.
 * All of it is modulo 2^16.
 */

#include "ring/ring.h"

#ifdef NTRU_CONVOLVE_VECTOR_

#include <string.h>

#include "base/vector.h"

/* The length is rounded up to this, and halved while that leaves at least LEAF. */
#define GRAIN (8 * LANES)
#define LEAF  (3 * LANES)

/* Otherwise the compiler loads it again for each use, across a cache line half the time. */
#define LOAD_ONCE(pointer) (*(const volatile lanes *)(pointer))

/* Each vector of h that is loaded serves as many sums as it can. */
NTRU_INLINE void tile(ntru_half *out, const ntru_half *h, const ntru_half *v, size_t len,
		      size_t vectors)
{
	lanes sums[3] = {0};

	for (size_t j = 0; j < LANES; j++) {
		lanes window[3];

		VECTOR_UNROLL
		for (size_t i = 1; i < vectors; i++) {
			window[i] = LOAD_ONCE(h + j + LANES * (i - 1));
		}
		_Pragma("GCC unroll 3") for (size_t at = j; at < j + len; at += LANES)
		{
			VECTOR_UNROLL
			for (size_t i = 0; i < vectors; i++) {
				window[i] = i + 1 < vectors ? window[i + 1]
							    : LOAD_ONCE(h + at + LANES * i);
				sums[i] += window[i] * v[at];
			}
		}
	}
	VECTOR_UNROLL
	for (size_t i = 0; i < vectors; i++) {
		AT(out + LANES * i) = sums[i];
	}
}

static VECTORISED void schoolbook(ntru_half *out, const ntru_half *h, const ntru_half *v,
				  size_t len)
{
	size_t k = 0;

	if (len == LEAF) {
		tile(out, h, v, LEAF, 3);
		return;
	}
	for (; k + LEAF <= len; k += LEAF) {
		tile(out + k, h + k, v, len, 3);
	}
	for (; k < len; k += LANES) {
		tile(out + k, h + k, v, len, 1);
	}
}

/* Reads 2 * len of h, and uses 3 * len of scratch. */
// NOLINTNEXTLINE(misc-no-recursion): it halves `len`
static VECTORISED void hankel(ntru_half *out, const ntru_half *h, const ntru_half *v, size_t len,
			      ntru_half *scratch)
{
	const size_t half = len / 2;
	ntru_half *shared = scratch;
	ntru_half *input = shared + half;
	ntru_half *deeper = input + len;
	const int last = half % (2 * LANES) != 0 || half < 2 * LEAF;

	for (size_t part = 0; part < 3; part++) {
		const size_t at = part == 2 ? half : 0;
		ntru_half *to = part == 0 ? shared : out + at;

		for (size_t k = 0; part == 0 && k < half; k += LANES) {
			AT(input + k) = AT(v + k) + AT(v + half + k);
		}
		for (size_t k = 0; part > 0 && k < len; k += LANES) {
			AT(input + k) = AT(h + 2 * at + k) - AT(h + half + k);
		}
		if (last) {
			schoolbook(to, part == 0 ? h + half : input, part == 0 ? input : v + at,
				   half);
		} else {
			hankel(to, part == 0 ? h + half : input, part == 0 ? input : v + at, half,
			       deeper);
		}
	}
	for (size_t k = 0; k < half; k += LANES) {
		AT(out + k) += AT(shared + k);
		AT(out + half + k) += AT(shared + k);
	}
}

/* Sets bit b of lane l if place 256 * group + 16b + l is n less one of the positions. */
NTRU_INLINE void mark(lanes *bits, size_t group, size_t n, uint32_t position)
{
	const uint32_t place = (uint32_t)(n - 256 * group) - position;

	*bits |= (lanes)(LANE_NUMBERS == (uint16_t)(place & ~0xf0U)) &
		 (uint16_t)(1U << (place >> 4 & 15));
}

/* v[n - p] is the coefficient at position p. */
static VECTORISED void spread(ntru_half *v, size_t len, size_t n, const uint16_t *positions,
			      size_t weight)
{
	for (size_t at = 0; at < len;) {
		lanes plus = {0};
		lanes minus = {0};

		for (size_t term = 0; term < weight; term++) {
			mark(&plus, at / 256, n, positions[term]);
			mark(&minus, at / 256, n, positions[weight + term]);
		}
		do {
			AT(v + at) = (plus & 1) - (minus & 1);
			plus >>= 1;
			minus >>= 1;
			at += LANES;
		} while (at < len && at % 256 != 0);
	}
}

static VECTORISED void accumulate(ntru_half *out, const ntru_half *product, size_t len)
{
	for (size_t k = 0; k < len; k += LANES) {
		AT(out + k) = (AT(out + k) + AT(product + k)) & RING_MASK;
	}
}

void ntru_ring_convolve(ntru_half *out, ntru_half *a, size_t n, const uint16_t *positions,
			size_t weight)
{
	const size_t len = (n / GRAIN + 1) * GRAIN;
	ntru_half *v = a + 2 * len + (0 - (uintptr_t)a) % sizeof(lanes) / sizeof(*a);
	ntru_half *product = v + len;

	memcpy(a + n, a, sizeof(*a) * n);
	memcpy(a + 2 * n, a, sizeof(*a) * 2 * (len - n));
	spread(v, len, n, positions, weight);
	hankel(product, a, v, len, product + len);
	accumulate(out, product, 16 * ring_blocks(n));
}

void ntru_ring_multiply(struct ntru_workspace *ws, const uint8_t *a, const struct ntru_sparse *b)
{
	ring_multiply_by_lists(ws, a, b);
}

#endif
