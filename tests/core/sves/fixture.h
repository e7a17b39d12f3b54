/* SPDX-License-Identifier: Apache-2.0 */

/* A key pair and a context, with every buffer on the heap at its exact size, so that ASan guards
 * it. */

#ifndef TESTS_SVES_FIXTURE_H_
#define TESTS_SVES_FIXTURE_H_

#include <ntru/ntru.h>

#include "unit.h"

#define FOR_EACH_SET(set)                                                                          \
	for (size_t set##_at = 0; ((set) = ntru_set_at(set##_at)) != NULL; set##_at++)

struct fixture {
	struct prng prng;
	struct ntru_ctx ctx;
	struct ntru_private_key key;
	const struct ntru_set_info *info;
	uint8_t *blob;
	uint8_t *ciphertext;
};

/* `len` bytes at an odd address, with nothing behind them. */
static inline uint8_t *odd_alloc(size_t len)
{
	uint8_t *block = malloc(len + 1);

	memset(block, 0xa5, len + 1);
	return block + 1;
}

static inline void odd_free(uint8_t *bytes)
{
	free(bytes - 1);
}

static inline void fixture_open(struct fixture *f, const struct ntru_set *set, uint64_t seed)
{
	f->prng.state = seed;
	f->ctx = (struct ntru_ctx){.workspace = malloc(sizeof(struct ntru_workspace)),
				   .random = prng_fill,
				   .random_user = &f->prng};
	/* A workspace needs no initialisation. */
	memset(f->ctx.workspace, 0xff, sizeof(struct ntru_workspace));
	f->info = ntru_set_info(set);
	f->blob = odd_alloc(f->info->private_key_size);
	f->ciphertext = odd_alloc(f->info->ciphertext_size);
	assert_int_equal(ntru_keygen(&f->ctx, set, &f->key, f->blob, f->info->private_key_size),
			 f->info->private_key_size);
}

static inline void fixture_close(struct fixture *f)
{
	assert_all_bytes(f->ctx.workspace, 0, sizeof(struct ntru_workspace));
	free(f->ctx.workspace);
	odd_free(f->blob);
	odd_free(f->ciphertext);
}

static inline int fixture_encrypt(struct fixture *f, const uint8_t *message, size_t len)
{
	return ntru_encrypt(&f->ctx, &f->key.public_key, message, len, f->ciphertext,
			    f->info->ciphertext_size);
}

static inline int fixture_decrypt(struct fixture *f, uint8_t *message, size_t size)
{
	return ntru_decrypt(&f->ctx, &f->key, f->ciphertext, f->info->ciphertext_size, message,
			    size);
}

#endif /* TESTS_SVES_FIXTURE_H_ */
