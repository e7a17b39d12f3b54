/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The lift of quotient_lift.c in half the time, for the fast profile.
 *
 * h = 3g - 3F * h. So `product` starts as 3g, and for each bit b of h loses 3F * b, moved up to
 * that bit: what is below is then h, and the next bit is the error. b is 0 or 1 in each
 * coefficient, so the sum of its rotations by the positions of one sign fits a byte, and a word
 * holds four. Their even and odd bytes go to a word each, so `product` has every four coefficients
 * as 0, 2, 1, 3.
 */

#include "ring/binary.h"
#include "ring/quotient.h"

#ifdef RING_ROWS

#include "base/ct.h"
#include "base/wipe.h"
#include "ring/kernel.h"

#define BYTES UINT32_C(0x01010101)
#define EVEN  UINT32_C(0x00ff00ff)
#define PAIR  UINT32_C(0x00010001)

/* The words of a polynomial of bytes, and of the room that ntru_rows_add() needs for one. */
#define WORDS(n) (4 * ring_blocks(n))
#define ROOM     (4 * NTRU_BLOCKS_MAX_ + 8)

_Static_assert(4 * (NTRU_DEGREE_MAX_ + 2 * ROOM) <= sizeof(((struct ntru_workspace *)0)->operand),
	       "a polynomial of bytes five times over, and one more");

/* One bit of each coefficient of `product`. */
static NTRU_NOINLINE void to_bits(ntru_word *out, const ntru_word *pairs, size_t n,
				  unsigned int bit)
{
	const uint32_t lanes = ct_opaque(PAIR << bit);
	ntru_half *to = (ntru_half *)out;
	const ntru_half *end = to + ring_blocks(n);

	do {
		uint32_t bits = 0;

		NTRU_UNROLL
		for (size_t i = 8; i > 0; i--) {
			bits = ct_opaque(bits << (i % 2 == 0 ? 3 : 1) |
					 (pairs[i - 1] & lanes) >> bit);
		}
		*to = (uint16_t)(bits | bits >> 14);
		pairs += 8;
	} while (++to != end);
	out[n / 32] &= UINT32_MAX >> (32 - n % 32);
}

/*
 * Repeats n bytes. n is odd, so every rotation then starts on a word in one of the first four
 * copies. Five are read, and a sixth goes over `plus`.
 */
static NTRU_NOINLINE void repeat(ntru_word *bytes, size_t n)
{
	const unsigned int used = 8 * (n % 4);
	const ntru_word *from = bytes;
	ntru_word *to = bytes + n / 4;
	const ntru_word *end = to + WORDS(n);
	uint32_t carry = *to & ~(UINT32_MAX << used);

	do {
		NTRU_UNROLL
		for (size_t i = 0; i < 4; i++) {
			const uint32_t word = from[i];

			to[i] = carry | word << used;
			carry = word >> (32 - used);
		}
		from += 4;
		to += 4;
	} while (to != end);
	*to = carry;
	ntru_ring_repeat((ntru_half *)bytes, n, 16 * ring_blocks(n));
}

/* Where the rotation by a position starts in the repeated bytes, in words. */
NTRU_INLINE uint32_t start(uint32_t position, uint32_t n)
{
	return (((position * n - 1) & 3U) * n + n - position) / 4;
}

/* The sum of the rotations by `count` positions. Up to ROWS_ADDED may be summed in place. */
static NTRU_NOINLINE void rotations(ntru_word *out, const ntru_word *bytes, size_t n,
				    const uint16_t *positions, size_t count)
{
	const uint16_t *end = positions + count;
	const ntru_word *rows[ROWS_ADDED];
	size_t used = 0;

	do {
		rows[used++] = bytes + start(*positions++, (uint32_t)n);
		if (used == ROWS_ADDED || positions == end) {
			ntru_rows_add(out, rows, used, WORDS(n));
			rows[0] = out;
			used = 1;
		}
	} while (positions != end);
	ntru_wipe((void *)rows, sizeof(rows));
}

/* `weight` more than the product by one short list. */
static NTRU_NOINLINE void difference(ntru_word *out, const ntru_word *bytes, size_t n,
				     const uint16_t *positions, size_t weight)
{
	uint16_t starts[2 * KERNEL_PAIRS] __attribute__((aligned(4)));
	const uint16_t *plus = positions;
	uint16_t *to = starts;

	do {
		*to++ = (uint16_t)(2 * start(plus[0], (uint32_t)n));
		*to++ = (uint16_t)(2 * start(plus[weight], (uint32_t)n));
	} while (++plus != positions + weight);
	ntru_ring_kernel_set((ntru_half *)out, (const ntru_half *)bytes, starts, weight,
			     2 * WORDS(n), (uint32_t)weight * BYTES, UINT32_MAX);
}

struct sums {
	ntru_word *minus; /* over the repeated bytes */
	ntru_word *plus;
	ntru_word *third;
};

/*
 * Takes 3 * (plus + third - minus - bias), moved up to `bit`, from `pairs`. Each step adds less
 * than 3 * 2048 to a lane, so ten of them need no reduction.
 */
static NTRU_NOINLINE void subtract(ntru_word *pairs, const struct sums *sums, size_t n,
				   uint32_t bias, unsigned int bit)
{
	const ntru_word *minus = sums->minus;
	const ntru_word *plus = sums->plus;
	const ntru_word *third = sums->third;
	const ntru_word *end = pairs + 2 * WORDS(n);
	const uint32_t raise = (2048 + bias) * PAIR;
	const uint32_t mask = (RING_MASK >> bit) * PAIR;
	const uint32_t factor = ct_opaque(UINT32_C(3) << bit);
	const uint32_t even = ct_opaque(EVEN);

	do {
		NTRU_UNROLL
		for (size_t i = 0; i < 4; i++) {
			uint32_t all = minus[i];
			uint32_t word = plus[i];
			uint32_t odd = (all >> 8 & even) - (word >> 8 & even);

			all -= word;
			NTRU_KEEP(all);
			word = third[i];
			odd -= word >> 8 & even;
			all -= word;
			all -= odd << 8;
			pairs[2 * i] += ((all + raise) & mask) * factor;
			pairs[2 * i + 1] += ((odd + raise) & mask) * factor;
		}
		minus += 4;
		plus += 4;
		third += 4;
		pairs += 8;
	} while (pairs != end);
}

static void step(ntru_word *pairs, struct sums *sums, const struct ntru_sparse *F, unsigned int bit)
{
	ntru_word *bytes = sums->minus;
	const size_t n = F->n;
	const size_t first = F->weight[0];
	const size_t second = F->weight[1];
	const size_t third = F->weight[2];
	const uint16_t *positions = F->positions;

	repeat(bytes, n);
	if (second == 0) {
		const struct sums two = {sums->third, sums->plus, bytes};

		rotations(two.plus, bytes, n, positions, first);
		rotations(two.minus, bytes, n, positions + first, first);
		ntru_blocks_zero(two.third, (WORDS(n) + 7) / 8);
		subtract(pairs, &two, n, 0, bit);
		return;
	}
	difference(sums->third, bytes, n, positions + 2 * (first + second), third);
	difference(bytes, bytes, n, positions, first);

	/* The excess of F1 * b is in both of these sums, and cancels. */
	repeat(bytes, n);
	rotations(sums->plus, bytes, n, positions + 2 * first, second);
	rotations(bytes, bytes, n, positions + 2 * first + second, second);
	subtract(pairs, sums, n, (uint32_t)third, bit);
}

/* Adds `factor` for each set bit. */
static NTRU_NOINLINE void add_bits(ntru_word *pairs, ntru_word *bytes, const ntru_word *bits,
				   size_t n, uint32_t factor)
{
	ntru_binary_to_bytes(bytes, bits, n);
	for (const ntru_word *end = bytes + WORDS(n); bytes != end; bytes++, pairs += 2) {
		pairs[0] += (*bytes & PAIR) * factor;
		pairs[1] += (*bytes >> 8 & PAIR) * factor;
	}
}

void ntru_ring_divide_bytes(struct ntru_workspace *ws, uint8_t *h, const struct ntru_sparse *F)
{
	const size_t n = F->n;
	ntru_word *pairs = (ntru_word *)ws->product;
	ntru_word *bits = ws->trits;
	ntru_word *bytes = (ntru_word *)ws->operand;
	struct sums sums = {bytes, bytes + NTRU_DEGREE_MAX_ + ROOM,
			    (ntru_word *)(h + (0 - (uintptr_t)h) % 4)};

	ntru_blocks_zero(pairs, ring_blocks(n));
	add_bits(pairs, bytes, bits, n, 3);
	add_bits(pairs, bytes, bits + BINARY_WORDS(n), n, 2048 - 3);
	for (unsigned int bit = 0;; bit++) {
		to_bits(bits, pairs, n, bit);
		ntru_binary_multiply(bits, ws->carried, bits, n, bytes);
		ntru_binary_to_bytes(bytes, bits, n);
		if (bit == RING_BITS - 1) {
			break;
		}
		step(pairs, &sums, F, bit);
	}

	/* The last b is the top bit itself. */
	for (const ntru_word *end = bytes + WORDS(n); bytes != end; bytes++, pairs += 2) {
		const uint32_t even = (pairs[0] & 1023 * PAIR) | (*bytes & PAIR) << 10;
		const uint32_t odd = (pairs[1] & 1023 * PAIR) | (*bytes >> 8 & PAIR) << 10;

		pairs[0] = (even & 0xffffU) | odd << 16;
		pairs[1] = even >> 16 | odd >> 16 << 16;
	}
	ntru_ring_pack(h, ws->product, n);
}

#endif
