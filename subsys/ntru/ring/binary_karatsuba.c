/* SPDX-License-Identifier: Apache-2.0 */

/*
 * ntru_binary_product() with public addresses: Karatsuba's method down to single words, which are
 * multiplied as integers with holes between their bits to take the carries.
 */

#include "ring/binary.h"

#if defined(CONFIG_NTRU_KEYGEN) && defined(CONFIG_NTRU_VARIANT_CONSTANT_TIME) &&                   \
	defined(BINARY_KARATSUBA)

#include "base/ct.h"

#ifdef BINARY_LONG_MULTIPLY

/* With every fourth bit of each factor, a column sums to at most 8. */
static NTRU_NOINLINE uint64_t word_product(uint32_t a, uint32_t b)
{
	const uint32_t holes = UINT32_C(0x11111111);
	uint64_t product = 0;

	NTRU_UNROLL
	for (size_t k = 0; k < 4; k++) {
		uint64_t sum = 0;

		NTRU_UNROLL
		for (size_t i = 0; i < 4; i++) {
			sum ^= (uint64_t)(a & holes << i) * (b & holes << (k - i) % 4);
		}
		product |= sum & UINT64_C(0x1111111111111111) << k;
	}
	return product;
}

#else

/* With every third bit of 16, a column sums to at most 6. */
NTRU_INLINE uint32_t half_product(uint32_t a, uint32_t b)
{
	const uint32_t holes[3] = {0x49249249, 0x92492492, 0x24924924};
	const uint32_t x[3] = {a & holes[0], a & holes[1], a & holes[2]};
	const uint32_t y[3] = {b & holes[0], b & holes[1], b & holes[2]};

	return ((x[0] * y[0] ^ x[1] * y[2] ^ x[2] * y[1]) & holes[0]) |
	       ((x[0] * y[1] ^ x[1] * y[0] ^ x[2] * y[2]) & holes[1]) |
	       ((x[0] * y[2] ^ x[1] * y[1] ^ x[2] * y[0]) & holes[2]);
}

static NTRU_NOINLINE uint64_t word_product(uint32_t a, uint32_t b)
{
	const uint32_t low = half_product(a & 0xffffU, b & 0xffffU);
	const uint32_t high = half_product(a >> 16, b >> 16);
	const uint32_t middle =
		half_product((a ^ a >> 16) & 0xffffU, (b ^ b >> 16) & 0xffffU) ^ low ^ high;

	return (uint64_t)(high ^ middle >> 16) << 32 | (low ^ middle << 16);
}

#endif

/* Writes a[i] * b[i] and a[i] * b[j] + a[j] * b[i] for two or three words, from 3 or 6 products. */
static NTRU_NOINLINE void leaf(ntru_word *out, const ntru_word *a, const ntru_word *b, size_t len)
{
	const uint64_t first = word_product(a[0], b[0]);
	const uint64_t second = word_product(a[1], b[1]);
	uint64_t sum = word_product(a[0] ^ a[1], b[0] ^ b[1]) ^ first ^ second;

	out[0] = (uint32_t)first;
	out[1] = (uint32_t)(sum ^= first >> 32);
	sum = sum >> 32 ^ second;
	if (len == 3) {
		const uint64_t third = word_product(a[2], b[2]);

		sum ^= word_product(a[0] ^ a[2], b[0] ^ b[2]) ^ first ^ third;
		out[2] = (uint32_t)sum;
		sum = sum >> 32 ^ word_product(a[1] ^ a[2], b[1] ^ b[2]) ^ second ^ third;
		out[3] = (uint32_t)sum;
		sum = sum >> 32 ^ third;
		out += 2;
	}
	out[2] = (uint32_t)sum;
	out[3] = (uint32_t)(sum >> 32);
}

/* Writes 2 * len words, for a length of 2 or more. The sums of the halves wait in `out`. */
// NOLINTNEXTLINE(misc-no-recursion): it halves `len`
static void multiply(ntru_word *out, const ntru_word *a, const ntru_word *b, size_t len,
		     ntru_word *middle)
{
	const size_t half = (len + 1) / 2;
	const size_t rest = len - half;
	size_t i = 0;

	if (len <= 3) {
		leaf(out, a, b, len);
		return;
	}
	out[half - 1] = a[half - 1];
	out[2 * half - 1] = b[half - 1];
	do {
		out[i] = a[i] ^ a[half + i];
		out[half + i] = b[i] ^ b[half + i];
	} while (++i != rest);
	multiply(middle, out, out + half, half, middle + 2 * half);
	multiply(out, a, b, half, middle + 2 * half);
	multiply(out + 2 * half, a + half, b + half, rest, middle + 2 * half);

	/* Of the four quarters of `out`, the last is two words short if the length is odd. */
	for (const ntru_word *end = out + half, *short_from = out + 2 * rest - half; out != end;
	     out++, middle++) {
		const uint32_t inner = out[half] ^ out[2 * half];

		out[half] = inner ^ middle[0] ^ out[0];
		out[2 * half] = inner ^ middle[half] ^ (out < short_from ? out[3 * half] : 0);
	}
}

const ntru_word *ntru_binary_product(const ntru_word *a, const ntru_word *b, size_t n,
				     ntru_word *scratch)
{
	multiply(scratch, a, b, BINARY_WORDS(n), scratch + 2 * BINARY_WORDS(n));
	return scratch;
}

#endif
