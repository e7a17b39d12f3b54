/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Runs every operation under Valgrind, for each set named on the command line. Memcheck takes every
 * secret for uninitialised, so it reports each branch and address that depends on one.
 */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <valgrind/memcheck.h>

#include <ntru/seal.h>

#include "base/ct.h"
#include "ends.h"

#define ROOM             4096
#define CHECK(condition) check(condition, #condition, __LINE__)

static struct ntru_workspace workspace;
static struct ntru_private_key key;
static uint8_t blob[ROOM];
static uint8_t in[ROOM];
static uint8_t wire[ROOM];
static uint8_t out[ROOM];

static void check(int holds, const char *text, int line)
{
	if (!holds) {
		printf("line %d: %s\n", line, text);
		exit(2);
	}
}

static int secret_bytes(void *user, uint8_t *bytes, size_t len)
{
	static uint32_t state = 1;

	(void)user;
	for (size_t i = 0; i < len; i++) {
		state = state * 1664525U + 1013904223U;
		bytes[i] = (uint8_t)(state >> 24);
	}
	(void)VALGRIND_MAKE_MEM_UNDEFINED(bytes, len);
	return 0;
}

static const struct ntru_ctx ctx = {.workspace = &workspace, .random = secret_bytes};

/* Whether Memcheck followed the secrets as far as these bytes. If not, its silence means nothing.
 */
static int is_secret(const uint8_t *bytes, size_t len)
{
	uint8_t undefined[ROOM] = {0};

	/* It loses track of a secret at a leak, which it has then reported. */
	if (VALGRIND_COUNT_ERRORS > 0) {
		return 1;
	}
	return VALGRIND_GET_VBITS(bytes, undefined, len) == 1 && undefined[0] != 0 &&
	       undefined[len / 2] != 0;
}

static int is_same_secret(uint8_t *result, uint8_t *expected, size_t len)
{
	int followed = is_secret(result, len);

	(void)VALGRIND_MAKE_MEM_DEFINED(result, len);
	(void)VALGRIND_MAKE_MEM_DEFINED(expected, len);
	return followed && memcmp(result, expected, len) == 0;
}

static void keys(const struct ntru_set *set)
{
	const struct ntru_set_info *info = ntru_set_info(set);
	const size_t secret_len = (size_t)info->private_key_size - info->public_key_size;

	secret_bytes(NULL, in, NTRU_SEED_SIZE);
	CHECK(ntru_keygen_from_seed(&ctx, set, in, &key, blob, ROOM) == info->private_key_size);
	CHECK(ntru_keygen(&ctx, set, &key, blob, ROOM) == info->private_key_size);
	CHECK(is_secret(blob + info->public_key_size, secret_len));
	(void)VALGRIND_MAKE_MEM_UNDEFINED(blob + info->public_key_size, secret_len);
	CHECK(ntru_private_key_import(&ctx, &key, blob, info->private_key_size) == 0);
}

/* Memcheck sees every cause of failure in any one decryption, since it follows them all. */
static void encryption(const struct ntru_set_info *info)
{
	const size_t len = info->message_size - 1U;

	secret_bytes(NULL, in, len);
	CHECK(ntru_encrypt(&ctx, &key.public_key, in, len, wire, ROOM) == info->ciphertext_size);
	CHECK(ntru_decrypt(&ctx, &key, wire, info->ciphertext_size, out, ROOM) == (int)len);
	CHECK(is_same_secret(out, in, len));
	wire[0] ^= 0x80;
	CHECK(ntru_decrypt(&ctx, &key, wire, info->ciphertext_size, out, ROOM) == -EBADMSG);
}

static void kem(const struct ntru_set_info *info)
{
	CHECK(ntru_kem_encapsulate(&ctx, &key.public_key, wire, ROOM, in) == info->ciphertext_size);
	CHECK(ntru_kem_decapsulate(&ctx, &key, wire, info->ciphertext_size, out) == 0);
	CHECK(is_same_secret(out, in, NTRU_SECRET_SIZE));
	wire[0] ^= 0x80;
	/* A set that is a KEM alone rejects implicitly. */
	CHECK(ntru_kem_decapsulate(&ctx, &key, wire, info->ciphertext_size, out) ==
	      (info->message_size > 0 ? -EBADMSG : 0));
}

static void hmac(void)
{
	secret_bytes(NULL, in, 200);
	CHECK(ends_hmac(in, in + 32, 168, out) == 0 && is_secret(out, 32));
	CHECK(ends_hkdf(in, in + 32, 168, out) == 0 && is_secret(out, 64));
}

/* What was written to `wire` is on the line, for all to see. */
static size_t sent(int len)
{
	CHECK(len > 0);
	(void)VALGRIND_MAKE_MEM_DEFINED(wire, len);
	return (size_t)len;
}

static void seal(void)
{
	const size_t len = NTRU_SEAL_CHUNK_SIZE + 21;

	secret_bytes(NULL, in, len);

	size_t sealed = sent(ntru_seal(&ctx, &key.public_key, in, len, wire, ROOM));

	CHECK(ntru_open(&ctx, &key, wire, sealed, out, ROOM) == (int)len);
	CHECK(is_same_secret(out, in, len));
	wire[sealed - 1] ^= 1;
	CHECK(ntru_open(&ctx, &key, wire, sealed, out, ROOM) == -EBADMSG);
}

static void sealed_mode(void)
{
	uint8_t secret[NTRU_LINK_SECRET_SIZE];

	secret_bytes(NULL, secret, sizeof(secret));
	secret_bytes(NULL, in, 100);

	size_t len = sent(ends_send(&ctx, &key.public_key, secret, in, 100, wire, ROOM));

	CHECK(ends_receive(&ctx, &key, secret, wire, len, out, ROOM) == 100);
	CHECK(is_same_secret(out, in, 100));
	wire[len - 1] ^= 1;
	CHECK(ends_receive(&ctx, &key, secret, wire, len, out, ROOM) == -EBADMSG);
}

int main(int argc, char **argv)
{
	CHECK(RUNNING_ON_VALGRIND && argc > 1);
	for (int i = 1; i < argc; i++) {
		const struct ntru_set *set = ntru_set_by_name(argv[i]);

		CHECK(set != NULL);
		keys(set);
		if (ntru_set_info(set)->message_size > 0) {
			encryption(ntru_set_info(set));
		}
		kem(ntru_set_info(set));
		if (i == 1) {
			hmac();
			seal();
			sealed_mode();
		}
	}
	puts("done");
	return 0;
}
