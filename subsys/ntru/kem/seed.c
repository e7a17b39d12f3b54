/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A key pair from a seed. Key generation's request number i, counted from 0, is answered with
 * HKDF-SHA-256(no salt, seed, "zephyr-ntru keygen v1" || set id || i), i being one byte.
 *
 * That is for NTRUEncrypt. Another scheme may draw kilobytes, in requests whose sizes are no part
 * of its standard. They come from one stream, whose block j is SHA-256(k || j): k is 32 bytes for i
 * = 0, and j is 4 bytes, big-endian.
 */

#include <ntru/ntru.h>

#ifdef CONFIG_NTRU_KEYGEN

#include "base/wipe.h"
#include "base/words.h"
#include "scheme/set.h"
#include "symmetric/hmac.h"

#define LABEL      "zephyr-ntru keygen v1"
#define LABEL_SIZE (sizeof(LABEL) - 1)

struct source {
	const uint8_t *seed;
	uint8_t info[LABEL_SIZE + 2];
#ifdef SCHEME_DISPATCH
	uint32_t drawn;
#endif
};

static int expand(void *user, uint8_t *out, size_t len)
{
	struct source *source = user;
	int error = ntru_hkdf(NULL, source->seed, NTRU_SEED_SIZE, source->info,
			      sizeof(source->info), out, len);

	source->info[LABEL_SIZE + 1]++;
	ntru_wipe_hkdf_stack();
	return error;
}

#ifdef SCHEME_DISPATCH
#define INPUT_SIZE (NTRU_SHA256_SIZE + 4)

/* Not inlined, so that its state is not on the stack above the key derivation's. */
static NTRU_NOINLINE int hash_block(uint8_t *block, uint8_t *input, uint32_t number)
{
	struct ntru_hash hash;

	word_store_big(input + NTRU_SHA256_SIZE, number);
	ntru_hash_init(&hash, &ntru_sha256);
	ntru_hash_update(&hash, input, INPUT_SIZE);
	return ntru_hash_final(&hash, block);
}

static NTRU_NOINLINE int read_stream(struct source *source, uint8_t *out, size_t len)
{
	uint8_t input[INPUT_SIZE];
	uint8_t block[NTRU_SHA256_SIZE];
	int error = ntru_hkdf(NULL, source->seed, NTRU_SEED_SIZE, source->info,
			      sizeof(source->info), input, NTRU_SHA256_SIZE);

	for (size_t i = 0; error == 0 && i < len; i++, source->drawn++) {
		if (i == 0 || source->drawn % sizeof(block) == 0) {
			error = hash_block(block, input, source->drawn / sizeof(block));
		}
		out[i] = block[source->drawn % sizeof(block)];
	}
	ntru_wipe(input, sizeof(input));
	ntru_wipe(block, sizeof(block));
	return error;
}

static int stream(void *user, uint8_t *out, size_t len)
{
	int error = read_stream(user, out, len);

	ntru_wipe_hkdf_stack();
	return error;
}
#endif

int ntru_keygen_from_seed(const struct ntru_ctx *ctx, const struct ntru_set *set,
			  const uint8_t seed[NTRU_SEED_SIZE], struct ntru_private_key *key,
			  uint8_t *blob, size_t blob_size)
{
	struct source source = {.seed = seed, .info = LABEL};
	struct ntru_ctx seeded = {0};

	/* With anything missing, ntru_keygen() refuses a context that has no random source. */
	if (ctx != NULL && set != NULL && seed != NULL) {
		source.info[LABEL_SIZE] = ntru_set_info(set)->id;
		seeded = *ctx;
		seeded.random = expand;
#ifdef SCHEME_DISPATCH
		seeded.random = SET_IS(set, SVES) ? expand : stream;
#endif
		seeded.random_user = &source;
	}
	return ntru_keygen(&seeded, set, key, blob, blob_size);
}

#endif
