/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Streamlined NTRU Prime (round 3) on the standard's own bytes. The standard is "NTRU Prime: round
 * 3" (2020-10-07), and comments name each step as its Sage and C reference code do, such as KeyGen
 * and Hide.
 *
 * `work` is NTRU_SNTRUP_WORK_SIZE_(p) bytes of RAM, aligned to 8. It is left holding secrets, for
 * the caller to wipe; the stack is not. Other buffers may have any alignment, have the sizes that
 * the set gives, and must not overlap. Each function returns 0 or a negative errno value: the
 * random source's, or -EIO from the hash. After an error its outputs are zero.
 */

#ifndef NTRU_SNTRUP_SNTRUP_H_
#define NTRU_SNTRUP_SNTRUP_H_

#include <stddef.h>
#include <stdint.h>

#include <ntru/ntru.h>
#include <ntru/sntrup_work.h>

#define SNTRUP_HASH_SIZE 32 /* also that of the shared secret */

/* The ring is Z[x] / (q, x^p - x - 1), and a short polynomial has w nonzero coefficients. */
struct ntru_sntrup_set {
	uint16_t p;
	uint16_t q;
	uint16_t w;
	uint16_t padded;     /* NTRU_SNTRUP_PADDED_(p), which would take a division */
	uint16_t small_size; /* of a polynomial with two bits a coefficient */
	uint16_t public_key_size;
	uint16_t ciphertext_size;
	uint16_t private_key_size;
	uint16_t reciprocal; /* 2^27 / q, rounded */
	uint32_t q_inverse;  /* modulo 2^32 */
};

#define SNTRUP_DECLARE(set) extern const struct ntru_sntrup_set ntru_parameters_##set;
NTRU_LINKED_SNTRUP_(SNTRUP_DECLARE)

/*
 * A private key comes in three parts, which the standard joins in this order:
 *   smalls      2 * small_size bytes: f, and 1/g modulo 3
 *   public_key  public_key_size bytes
 *   tail        small_size + SNTRUP_HASH_SIZE bytes: rho, and the hash of the public key
 */

/* Draws 4p bytes for each try at g, 4p for f, and small_size. Needs CONFIG_NTRU_KEYGEN. */
int ntru_sntrup_keygen(const struct ntru_sntrup_set *set, void *work, ntru_random_fn random,
		       void *user, uint8_t *public_key, uint8_t *smalls, uint8_t *tail);

/* Hash(4, public key), on the stack. Needs NTRU_SNTRUP_KEEPS_HASH_. */
int ntru_sntrup_key_hash(const struct ntru_sntrup_set *set, uint8_t *key_hash,
			 const uint8_t *public_key);

/*
 * Draws 4p bytes. Any bytes are a public key. `key_hash` is its hash, or NULL to have that worked
 * out. Needs CONFIG_NTRU_ENCRYPT.
 */
int ntru_sntrup_encapsulate(const struct ntru_sntrup_set *set, void *work, ntru_random_fn random,
			    void *user, const uint8_t *public_key, const uint8_t *key_hash,
			    uint8_t *ciphertext, uint8_t *secret);

/* A false ciphertext gives 0 too, and an unrelated secret. Needs CONFIG_NTRU_DECRYPT. */
int ntru_sntrup_decapsulate(const struct ntru_sntrup_set *set, void *work,
			    const uint8_t *public_key, const uint8_t *smalls, const uint8_t *tail,
			    const uint8_t *ciphertext, uint8_t *secret);

/*
 * Returns -EINVAL unless key generation could have written this key. Only that verdict shows in
 * its time. Nothing can vouch for rho, which is random.
 */
int ntru_sntrup_check_private(const struct ntru_sntrup_set *set, void *work,
			      const uint8_t *public_key, const uint8_t *smalls,
			      const uint8_t *tail);

#endif /* NTRU_SNTRUP_SNTRUP_H_ */
