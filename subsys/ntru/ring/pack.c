/* SPDX-License-Identifier: Apache-2.0 */

/* Eight coefficients of 11 bits are 11 bytes, most significant bit first. */

#include "ring/ring.h"

#include <string.h>

#include "base/words.h"
#include "ring/pack_words.h"

#define GROUP_BYTES 11

#ifdef CONFIG_NTRU_ASM_AVR

void ntru_ring_pack_groups(uint8_t *out, const ntru_half *in, size_t groups);
void ntru_ring_unpack_groups(ntru_half *out, const uint8_t *in, size_t groups);

#define pack_groups   ntru_ring_pack_groups
#define unpack_groups ntru_ring_unpack_groups

#else

static void pack_groups(uint8_t *out, const ntru_half *in, size_t groups)
{
	const ntru_half *end = in + 8 * groups;

	do {
		uint32_t bits = (uint32_t)in[0] << 11 | in[1];

		out[0] = (uint8_t)(bits >> 14);
		out[1] = (uint8_t)(bits >> 6);
		bits = bits << 11 | in[2];
		out[2] = (uint8_t)(bits >> 9);
		out[3] = (uint8_t)(bits >> 1);
		bits = bits << 11 | in[3];
		out[4] = (uint8_t)(bits >> 4);
		bits = bits << 11 | in[4];
		out[5] = (uint8_t)(bits >> 7);
		bits = bits << 11 | in[5];
		out[6] = (uint8_t)(bits >> 10);
		out[7] = (uint8_t)(bits >> 2);
		bits = bits << 11 | in[6];
		out[8] = (uint8_t)(bits >> 5);
		bits = bits << 11 | in[7];
		out[9] = (uint8_t)(bits >> 8);
		out[10] = (uint8_t)bits;
		in += 8;
		out += GROUP_BYTES;
	} while (in != end);
}

#ifdef __x86_64__

/* Spreads the four coefficients in the low 44 bits over four halfwords, the top one first. */
NTRU_INLINE void unpack_four(ntru_half *out, uint64_t bits)
{
	const uint64_t pairs = (bits >> 22 & 0x3fffff) | bits << 32;
	const uint64_t lanes = (pairs >> 11 & 0x7ff000007ff) | (pairs << 16 & 0x07ff000007ff0000);

	memcpy(out, &lanes, sizeof(lanes));
}

NTRU_INLINE void unpack_group(ntru_half *out, const uint8_t *in)
{
	uint64_t first;
	uint64_t last;

	memcpy(&first, in, sizeof(first));
	memcpy(&last, in + GROUP_BYTES - sizeof(last), sizeof(last));
	unpack_four(out, __builtin_bswap64(first) >> 20);
	unpack_four(out + 4, __builtin_bswap64(last));
}

#elif defined(__ARM_FEATURE_UNALIGNED)

/* Where a word can be loaded from any address, three of them cover a group. */
NTRU_INLINE void unpack_group(ntru_half *out, const uint8_t *in)
{
	uint32_t first = word_load_big(in);
	uint32_t middle = word_load_big(in + 4);
	uint32_t last = word_load_big(in + 7);

	NTRU_KEEP(middle);
	out[0] = (uint16_t)(first >> 21);
	out[1] = first >> 10 & RING_MASK;
	out[2] = (first << 1 | middle >> 31) & RING_MASK;
	out[3] = middle >> 20 & RING_MASK;
	out[4] = middle >> 9 & RING_MASK;
	out[5] = (middle << 2 | last >> 22) & RING_MASK;
	out[6] = last >> 11 & RING_MASK;
	out[7] = last & RING_MASK;
}

#else

/* The 11 bits of `bits` that start `skip` bits above its lowest. */
NTRU_INLINE uint16_t field(uint32_t bits, unsigned int skip)
{
	return (uint16_t)(bits << (32 - RING_BITS - skip) >> (32 - RING_BITS));
}

NTRU_INLINE void unpack_group(ntru_half *out, const uint8_t *in)
{
	uint32_t bits = in[0];

	NTRU_KEEP(bits);
	bits = bits << 8 | in[1];
	out[0] = (uint16_t)(bits >> 5);
	bits = bits << 8 | in[2];
	out[1] = field(bits, 2);
	bits = (bits << 8 | in[3]) << 8 | in[4];
	out[2] = field(bits, 7);
	bits = bits << 8 | in[5];
	out[3] = field(bits, 4);
	bits = bits << 8 | in[6];
	out[4] = field(bits, 1);
	bits = (bits << 8 | in[7]) << 8 | in[8];
	out[5] = field(bits, 6);
	bits = bits << 8 | in[9];
	out[6] = field(bits, 3);
	bits = bits << 8 | in[10];
	out[7] = field(bits, 0);
}

#endif

static NTRU_NOINLINE void unpack_groups(ntru_half *out, const uint8_t *in, size_t groups)
{
#if defined(__ARM_FEATURE_UNALIGNED) && !defined(CONFIG_NTRU_PROFILE_SMALL)
	/* Here a group is so quick that the loop around it counts. */
	for (; groups > 4; groups -= 4, in += 4 * GROUP_BYTES, out += 4 * 8) {
		NTRU_UNROLL
		for (size_t i = 0; i < 4; i++) {
			unpack_group(out + 8 * i, in + GROUP_BYTES * i);
		}
	}
#endif
	do {
		unpack_group(out, in);
		in += GROUP_BYTES;
		out += 8;
	} while (--groups != 0);
}

#endif /* !CONFIG_NTRU_ASM_AVR */

#ifdef PACK_WORDS

/* A group is 11 bytes, so after one to four of them an element goes on at a whole word. */
NTRU_INLINE size_t groups_to_word(const uint8_t *packed)
{
	return ((uintptr_t)packed + 3) % 4 + 1;
}

/* The groups up to a word, then whole words, then at least one group. */
static void pack_whole(uint8_t *out, const ntru_half *in, size_t groups)
{
	const size_t first = groups_to_word(out);
	const size_t runs = (groups - first - 1) / 4;
	const size_t last = first + 4 * runs;

	pack_groups(out, in, first);
	ntru_ring_pack_words((ntru_word *)(out + GROUP_BYTES * first), in + 8 * first, runs);
	pack_groups(out + GROUP_BYTES * last, in + 8 * last, groups - last);
}

static void unpack_whole(ntru_half *out, const uint8_t *in, size_t groups)
{
	const size_t first = groups_to_word(in);
	const size_t runs = (groups - first - 1) / 4;
	const size_t last = first + 4 * runs;

	unpack_groups(out, in, first);
	ntru_ring_unpack_words(out + 8 * first, (const ntru_word *)(in + GROUP_BYTES * first),
			       runs);
	unpack_groups(out + 8 * last, in + GROUP_BYTES * last, groups - last);
}

#else
#define pack_whole   pack_groups
#define unpack_whole unpack_groups
#endif

void ntru_ring_pack(uint8_t *out, const ntru_half *in, size_t n)
{
	size_t whole = GROUP_BYTES * (n / 8);
	size_t size = ring_packed_size(n);
	uint8_t last[GROUP_BYTES];

	pack_whole(out, in, n / 8);
	pack_groups(last, in + n / 8 * 8, 1);
	memcpy(out + whole, last, size - whole);
	out[size - 1] ^= (uint8_t)ring_fill_bits(out, n);
}

void ntru_ring_unpack(ntru_half *out, const uint8_t *in, size_t n)
{
	size_t whole = GROUP_BYTES * (n / 8);
	uint8_t last[GROUP_BYTES] = {0};

	unpack_whole(out, in, n / 8);
	memcpy(last, in + whole, ring_packed_size(n) - whole);
	unpack_groups(out + n / 8 * 8, last, 1);
}
