/* SPDX-License-Identifier: Apache-2.0 */

/* Nothing here is secret, so it needs no generator, and nothing is wiped. */

#include <errno.h>
#include <string.h>

#include <zephyr/sys/byteorder.h>

#include <ntru/zephyr.h>

#include "os/selftest/selftest.h"
#include "os/selftest/answers.h"
#include "symmetric/hash.h"

#define ANSWER(name) {NTRU_SET(name), ANSWERS_##name},

static const struct answer {
	const struct ntru_set *set;
	uint32_t key;
	uint32_t ciphertext;
} answers[] = {NTRU_LINKED_SETS_(ANSWER)};

static K_MUTEX_DEFINE(lock);
static struct ntru_workspace workspace;
static uint8_t blob[NTRU_PRIVATE_KEY_SIZE_MAX];
static uint8_t ciphertext[NTRU_CIPHERTEXT_SIZE_MAX];
static uint8_t plaintext[NTRU_MESSAGE_SIZE_MAX];

/* Gives the bytes 0, 1, 2 and so on, from where the last call ended. */
static int count_up(void *user, uint8_t *out, size_t len)
{
	uint8_t *next = user;

	for (size_t i = 0; i < len; i++) {
		out[i] = (*next)++;
	}
	return 0;
}

static bool hashes_to(const uint8_t *data, int len, uint32_t expected)
{
	uint8_t digest[NTRU_SHA256_SIZE];
	struct ntru_hash hash;

	if (len < 0) {
		return false;
	}
	ntru_hash_init(&hash, &ntru_sha256);
	ntru_hash_update(&hash, data, len);
	return ntru_hash_final(&hash, digest) == 0 && sys_get_be32(digest) == expected;
}

#ifdef NTRU_LINKS_A_KEM_
/* For a set that is a KEM alone. It rejects implicitly, with another secret. */
static const char *run_kem(const struct ntru_ctx *ctx, const struct ntru_private_key *key,
			   uint32_t expected, uint64_t cycles[NTRU_OPS])
{
	uint8_t sent[NTRU_SECRET_SIZE];
	uint64_t start = ntru_thread_cycles();
	const int len =
		ntru_kem_encapsulate(ctx, &key->public_key, ciphertext, sizeof(ciphertext), sent);

	cycles[NTRU_OP_ENCRYPT] = ntru_thread_cycles() - start;
	if (!hashes_to(ciphertext, len, expected)) {
		return "encryption";
	}

	start = ntru_thread_cycles();

	int err = ntru_kem_decapsulate(ctx, key, ciphertext, len, plaintext);

	cycles[NTRU_OP_DECRYPT] = ntru_thread_cycles() - start;
	if (err != 0 || memcmp(plaintext, sent, sizeof(sent)) != 0) {
		return "decryption";
	}

	ciphertext[len - 1] ^= 1;
	err = ntru_kem_decapsulate(ctx, key, ciphertext, len, plaintext);
	return err != 0 || memcmp(plaintext, sent, sizeof(sent)) == 0
		       ? "refusing an altered ciphertext"
		       : NULL;
}
#endif

static const char *run(const struct answer *answer, uint64_t cycles[NTRU_OPS])
{
	uint8_t next = 0;
	const struct ntru_ctx ctx = {
		.workspace = &workspace,
		.random = count_up,
		.random_user = &next,
		.engine = &ntru_energy_engine,
	};
	struct ntru_private_key key;
	uint8_t input[NTRU_SEED_SIZE]; /* the seed, and also the message */

	count_up(&next, input, sizeof(input));

	uint64_t start = ntru_thread_cycles();
	int len = ntru_keygen_from_seed(&ctx, answer->set, input, &key, blob, sizeof(blob));

	cycles[NTRU_OP_KEYGEN] = ntru_thread_cycles() - start;
	if (!hashes_to(blob, len, answer->key)) {
		return "key generation";
	}
#ifdef NTRU_LINKS_A_KEM_
	if (ntru_set_info(answer->set)->message_size == 0) {
		return run_kem(&ctx, &key, answer->ciphertext, cycles);
	}
#endif

	start = ntru_thread_cycles();
	len = ntru_encrypt(&ctx, &key.public_key, input, sizeof(input), ciphertext,
			   sizeof(ciphertext));
	cycles[NTRU_OP_ENCRYPT] = ntru_thread_cycles() - start;
	if (!hashes_to(ciphertext, len, answer->ciphertext)) {
		return "encryption";
	}

	memset(plaintext, 0, sizeof(plaintext));
	start = ntru_thread_cycles();

	const int opened = ntru_decrypt(&ctx, &key, ciphertext, len, plaintext, sizeof(plaintext));

	cycles[NTRU_OP_DECRYPT] = ntru_thread_cycles() - start;
	if (opened != sizeof(input) || memcmp(plaintext, input, sizeof(input)) != 0) {
		return "decryption";
	}

	ciphertext[0] ^= 1;
	if (ntru_decrypt(&ctx, &key, ciphertext, len, plaintext, sizeof(plaintext)) != -EBADMSG) {
		return "refusing an altered ciphertext";
	}
	return NULL;
}

const char *ntru_selftest(const struct ntru_set *set, uint64_t cycles[NTRU_OPS])
{
	const char *failed = "finding a known answer";

	k_mutex_lock(&lock, K_FOREVER);
	ARRAY_FOR_EACH_PTR(answers, answer)
	{
		if (answer->set == set) {
			failed = run(answer, cycles);
		}
	}
	k_mutex_unlock(&lock);
	return failed;
}
