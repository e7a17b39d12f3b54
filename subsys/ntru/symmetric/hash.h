/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The hash interface. hash_blocks.c implements it over a compression function (built-in or
 * TinyCrypt), and hash_psa.c over PSA. Functions return 0, or -EIO if the back end fails.
 */

#ifndef NTRU_SYMMETRIC_HASH_H_
#define NTRU_SYMMETRIC_HASH_H_

#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"
#include "symmetric/sha512.h"

#ifdef CONFIG_NTRU_HASH_PSA
#include <psa/crypto.h>
#endif

#define NTRU_SHA1_SIZE   20
#define NTRU_SHA256_SIZE 32
#define NTRU_HASH_BLOCK  64

/* The words of a block with its message schedule: 80 for SHA-1, and 2 that its assembly overruns.
 */
#define NTRU_HASH_SCHEDULE 82

struct ntru_hash_algorithm {
	uint8_t size; /* of a digest, in bytes */
#ifdef CONFIG_NTRU_HASH_PSA
	psa_algorithm_t psa;
#else
	uint32_t initial[8];
	/*
	 * Absorbs one block, given as the 16 big-endian words that it spells. They are left as they
	 * are; the rest of the NTRU_HASH_SCHEDULE words is working memory, which spares the stack.
	 */
	void (*compress)(ntru_word *state, ntru_word *block);
#endif
};

extern const struct ntru_hash_algorithm ntru_sha1;
extern const struct ntru_hash_algorithm ntru_sha256;

struct ntru_hash {
	const struct ntru_hash_algorithm *algorithm;
#ifdef CONFIG_NTRU_HASH_PSA
	psa_hash_operation_t operation;
	psa_status_t status;
#else
	uint32_t length;
	uint32_t state[8];
	uint32_t block[NTRU_HASH_SCHEDULE];
#endif
};

/* Every init needs a final, which reports any failure on the way and wipes the state. */
void ntru_hash_init(struct ntru_hash *hash, const struct ntru_hash_algorithm *algorithm);
void ntru_hash_update(struct ntru_hash *hash, const void *data, size_t len);
int ntru_hash_final(struct ntru_hash *hash, uint8_t *digest);

/*
 * SHA-512, if WITH_SHA512 is defined. Its state has a type of its own, so that the other hashes
 * need no more stack for it. TinyCrypt has none, so that back end takes the built-in one.
 */
#define NTRU_SHA512_SIZE  64
#define NTRU_SHA512_BLOCK 128
#define NTRU_SHA512_WORK  88 /* eight variables, and the message schedule */

typedef uint64_t ntru_double __attribute__((may_alias));

struct __attribute__((may_alias)) ntru_sha512 {
#ifdef CONFIG_NTRU_HASH_PSA
	struct ntru_hash hash;
	uint8_t digest[NTRU_SHA512_SIZE];
#else
	uint64_t state[8];
	uint64_t work[NTRU_SHA512_WORK];
	uint32_t length;
#endif
};

/* As above, but only the first `size` bytes of the digest are written. */
void ntru_sha512_init(struct ntru_sha512 *hash);
void ntru_sha512_update(struct ntru_sha512 *hash, const void *data, size_t len);
int ntru_sha512_final(struct ntru_sha512 *hash, uint8_t *digest, size_t size);

#endif /* NTRU_SYMMETRIC_HASH_H_ */
