/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The blinding polynomial r (the BPGM step of IEEE 1363.1, 9.2.2), from the seed sData, which is
 * OID || message || salt || the first bytes of h.
 */

#include "base/ct.h"
#include "base/words.h"
#include "sves/sves.h"

/* Copies pairs of bytes. Not memcpy, which may look at how a secret address is aligned. */
static NTRU_NOINLINE void copy(volatile uint8_t *out, const uint8_t *in, size_t len)
{
	const uint8_t *end = in + len;

	do {
		uint8_t first = in[0];
		uint8_t second = in[1];

		out[0] = first;
		out[1] = second;
		out += 2;
		in += 2;
	} while (in < end);
}

/* Writes the salt and the start of the key. */
NTRU_INLINE void copy_tail(uint8_t *out, const uint8_t *salt, const struct ntru_public_key *key)
{
	copy(out, salt, key->set->salt_size);
	copy(out + key->set->salt_size, key->element, key->set->key_prefix);
}

#ifndef CONFIG_NTRU_SECRET_ADDRESSES

/* Moves the first `words` words of the seed up by a secret `distance` of at most `range` bytes. */
static void slide(ntru_word *seed, size_t words, uint32_t distance, size_t range)
{
	const size_t most = words + (range + 3) / 4;
	const uint32_t by_one = ct_negative(distance << 31);
	const uint32_t by_two = ct_negative(distance << 30);
	uint32_t before[2] = {0, 0};

	words++;
	for (size_t i = 0; i < words; i++) {
		const uint32_t word = seed[i];
		const uint32_t moved = ct_select(by_one, word << 8 | before[0] >> 24, word);

		seed[i] = ct_select(by_two, moved << 16 | before[1] >> 16, moved);
		before[0] = word;
		before[1] = moved;
	}
	for (size_t step = 1; 4 * step <= range; step *= 2) {
		const uint32_t move = ct_nonzero(distance & (uint32_t)(4 * step));

		words = words + step < most ? words + step : most;
		for (size_t i = words; i-- > 0;) {
			seed[i] = ct_select(move, i >= step ? seed[i - step] : 0, seed[i]);
		}
	}
}

#endif

int ntru_sves_blind(struct ntru_workspace *ws, const struct ntru_public_key *key, size_t len,
		    size_t min_len, size_t max_len, uint32_t *bad)
{
	const struct ntru_set *set = key->set;
	const uint8_t *salt = (const uint8_t *)ws->carried;
	const size_t around = BLOB_OID_SIZE + (size_t)set->salt_size + set->key_prefix;
	const uint8_t *message = salt + set->salt_size + 1;
	uint8_t *seed = sves_scratch(ws);

	ntru_blocks_zero(seed, NTRU_STREAM_PADDED(around + max_len) / 32);

	/* The message is zero past `len`, or else the decryption has failed already. */
#ifdef CONFIG_NTRU_SECRET_ADDRESSES
	copy(seed + BLOB_OID_SIZE, message, max_len);
	copy_tail(seed + BLOB_OID_SIZE + len, salt, key);
#else
	if (min_len == max_len) {
		copy(seed + BLOB_OID_SIZE, message, max_len);
	}
	copy_tail(seed + BLOB_OID_SIZE + min_len, salt, key);
	if (min_len < max_len) {
		slide(sves_scratch(ws), (around + min_len + 3) / 4, (uint32_t)(len - min_len),
		      max_len - min_len);
		for (size_t i = 0; i < max_len; i++) {
			seed[BLOB_OID_SIZE + i] |= message[i];
		}
	}
#endif
	for (size_t i = 0; i < BLOB_OID_SIZE; i++) {
		seed[i] = set->oid[i];
	}

	ntru_stream_init(sves_stream(ws), set->hash, sves_scratch(ws), around + len,
			 around + min_len, around + max_len);
	return ntru_sves_draw_sparse(ws, set, bad);
}
