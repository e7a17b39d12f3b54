/* SPDX-License-Identifier: Apache-2.0 */

/* Encap and Decap. */

#if defined(CONFIG_NTRU_ENCRYPT) || defined(CONFIG_NTRU_DECRYPT)

#include "sntrup/layout.h"
#include "sntrup/operation.h"

/* Hide(r), with r in work->small. Its hash is left in work->digests[0]. */
static int hide(const struct ntru_sntrup_set *set, struct sntrup_work *work,
		const uint8_t *public_key, const uint8_t *key_hash, uint8_t *ciphertext)
{
	int error;

	/* ZEncrypt: c = Rounded_encode(Round(h * r)). */
	ntru_sntrup_decode_public(set, work->area, public_key);
	ntru_sntrup_multiply(set, work->area, work->small);
	ntru_sntrup_encode_rounded(set, ciphertext, work->area);
	/* HashConfirm, of r and the public key, follows c. */
	error = ntru_sntrup_hash(work, work->digests[0], SNTRUP_INPUT, NULL, work->small,
				 set->small_size);
	if (error != 0) {
		return error;
	}
	return ntru_sntrup_hash(work, ciphertext + set->ciphertext_size - SNTRUP_HASH_SIZE,
				SNTRUP_CONFIRMATION, work->digests[0], key_hash, SNTRUP_HASH_SIZE);
}

#ifdef CONFIG_NTRU_ENCRYPT

/* Not inlined: the frame of the function that wipes the stack is not itself wiped. */
static NTRU_NOINLINE int draw_r(const struct ntru_sntrup_set *set, struct sntrup_work *work,
				ntru_random_fn random, void *user)
{
	/* Encap: r = Inputs_random, which is Short_random. */
	return ntru_sntrup_draw_short(set, work, random, user, work->small);
}

static NTRU_NOINLINE int encapsulate(const struct ntru_sntrup_set *set, struct sntrup_work *work,
				     const uint8_t *public_key, const uint8_t *key_hash,
				     uint8_t *ciphertext, uint8_t *secret)
{
	int error = 0;

	if (key_hash == NULL) {
		key_hash = work->digests[1];
		error = ntru_sntrup_hash(work, work->digests[1], SNTRUP_PUBLIC_KEY, NULL,
					 public_key, set->public_key_size);
	}
	if (error == 0) {
		error = hide(set, work, public_key, key_hash, ciphertext);
	}
	if (error != 0) {
		return error;
	}
	ct_declassify(ciphertext, set->ciphertext_size);
	/* Encap: the secret is HashSession(1, r, C). */
	return ntru_sntrup_hash(work, secret, SNTRUP_ACCEPTED, work->digests[0], ciphertext,
				set->ciphertext_size);
}

int ntru_sntrup_encapsulate(const struct ntru_sntrup_set *set, void *work, ntru_random_fn random,
			    void *user, const uint8_t *public_key, const uint8_t *key_hash,
			    uint8_t *ciphertext, uint8_t *secret)
{
	struct sntrup_work *parts = work;
	int error = draw_r(set, parts, random, user);

	if (error == 0) {
		error = encapsulate(set, parts, public_key, key_hash, ciphertext, secret);
	}
	if (error != 0) {
		ntru_wipe(ciphertext, set->ciphertext_size);
		ntru_wipe(secret, SNTRUP_HASH_SIZE);
	}
	ntru_sntrup_wipe_stack();
	return error;
}

#endif

#ifdef CONFIG_NTRU_DECRYPT

/*
 * ZDecrypt. Leaves r in work->small: what the ciphertext hides if that is short, else w ones and
 * then zeros.
 */
static NTRU_NOINLINE void recover(const struct ntru_sntrup_set *set, struct sntrup_work *work,
				  const uint8_t *smalls, const uint8_t *ciphertext)
{
	int32_t sixth = (int32_t)sntrup_third(set->q / 2U);
	size_t size = set->small_size;
	size_t ones = set->w / 4U; /* whole bytes of them */
	uint8_t *small = work->small;
	uint32_t is_short;

	/* Decrypt: e = 3 f c in R/q, taken into R/3. */
	ntru_sntrup_decode_rounded(set, work->area, ciphertext);
	ntru_sntrup_multiply(set, work->area, smalls);
	/* Centring 3x takes off q, which is 1 modulo 3, or adds it, or leaves a multiple of 3. */
	for (sntrup_coefficient *at = work->area, *end = at + set->p; at < end; at += 4) {
		NTRU_UNROLL
		for (size_t i = 0; i < 4; i++) {
			at[i] = (int16_t)(ct_negative((uint32_t)(sixth - at[i])) -
					  ct_negative((uint32_t)(sixth + at[i])));
		}
	}
	/* Decrypt: r = e v, if that has weight w. */
	ntru_sntrup_multiply_mod3(set, work->area, smalls + size);
	is_short = ct_equal(ntru_sntrup_small_pack(set, small, work->area), set->w);
	for (size_t i = 0; i < ones; i++) {
		small[i] = (uint8_t)ct_select(is_short, small[i], 0xaa);
	}
	small[ones] =
		(uint8_t)ct_select(is_short, small[ones], 0x55U + (0x55U >> (8 - set->w % 4 * 2)));
	for (size_t i = ones + 1; i < size - 1; i++) {
		small[i] = (uint8_t)ct_select(is_short, small[i], 0x55);
	}
	small[size - 1] = (uint8_t)ct_select(is_short, small[size - 1], 1);
}

/* ct_differ(), with less of the time spent on its loop. */
NTRU_INLINE uint32_t ciphertexts_differ(const uint8_t *a, const uint8_t *b, size_t len)
{
#ifdef CONFIG_NTRU_PROFILE_SMALL
	return ct_differ(a, b, len);
#else
	const uint8_t *end = a + len / 4 * 4;
	uint32_t difference = ct_differ(end, b + len / 4 * 4, len % 4);

	do {
		difference = ct_opaque(difference | (uint32_t)((a[0] ^ b[0]) | (a[1] ^ b[1]) |
							       (a[2] ^ b[2]) | (a[3] ^ b[3])));
		a += 4;
		b += 4;
	} while (a != end);
	return difference;
#endif
}

static NTRU_NOINLINE int derive(const struct ntru_sntrup_set *set, struct sntrup_work *work,
				const uint8_t *public_key, const uint8_t *tail,
				const uint8_t *ciphertext, uint8_t *secret)
{
	uint8_t *again = (uint8_t *)work->area + SNTRUP_COMPARED_AT(set->p);
	int error = hide(set, work, public_key, tail + set->small_size, again);
	uint32_t rejected;

	if (error == 0) {
		error = ntru_sntrup_hash(work, work->digests[1], SNTRUP_INPUT, NULL, tail,
					 set->small_size);
	}
	if (error != 0) {
		return error;
	}
	/* Decap: HashSession(1, r, C) if Hide(r) is C, and otherwise HashSession(0, rho, C). */
	rejected = ct_nonzero(ciphertexts_differ(again, ciphertext, set->ciphertext_size));
	for (size_t i = 0; i < SNTRUP_HASH_SIZE; i++) {
		work->digests[0][i] =
			(uint8_t)ct_select(rejected, work->digests[1][i], work->digests[0][i]);
	}
	return ntru_sntrup_hash(work, secret,
				(uint8_t)ct_select(rejected, SNTRUP_REJECTED, SNTRUP_ACCEPTED),
				work->digests[0], ciphertext, set->ciphertext_size);
}

int ntru_sntrup_decapsulate(const struct ntru_sntrup_set *set, void *work,
			    const uint8_t *public_key, const uint8_t *smalls, const uint8_t *tail,
			    const uint8_t *ciphertext, uint8_t *secret)
{
	int error;

	recover(set, work, smalls, ciphertext);
	error = derive(set, work, public_key, tail, ciphertext, secret);
	if (error != 0) {
		ntru_wipe(secret, SNTRUP_HASH_SIZE);
	}
	ntru_sntrup_wipe_stack();
	return error;
}

#endif
#endif
