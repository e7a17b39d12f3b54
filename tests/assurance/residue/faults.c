/* SPDX-License-Identifier: Apache-2.0 */

#include "faults.h"

#include <errno.h>

#include <psa/crypto.h>

#include <ntru/engine.h>

#include "symmetric/hash.h"

static unsigned int calls;
static unsigned int fail_at;
static ntru_random_fn source;

void faults_arm(unsigned int at)
{
	calls = 0;
	fail_at = at;
}

unsigned int faults_calls(void)
{
	return calls;
}

static int spoil(int result, int error)
{
	return ++calls == fail_at ? error : result;
}

static int fill(void *user, uint8_t *out, size_t len)
{
	return spoil(source(user, out, len), -EIO);
}

/* A decryption that fails must not write, so that one fails before it starts. */
static int operate(void *user, const struct ntru_ctx *ctx, const struct ntru_operation *operation)
{
	(void)user;
	if (operation->op == NTRU_OP_DECRYPT && operation->exact_len == 0) {
		return spoil(0, -EIO) != 0 ? -EIO : operation->software(ctx, operation);
	}
	return spoil(operation->software(ctx, operation), -EIO);
}

void faults_attach(struct ntru_ctx *ctx)
{
	static const struct ntru_engine engine = {.operation = operate};

	source = ctx->random;
	ctx->random = fill;
	ctx->engine = &engine;
}

/* The linker sends the core's calls here; see builds.py. */
#define WRAP(name, error, parameters, ...)                                                         \
	__typeof__(name) __real_##name, __wrap_##name;                                             \
	int __wrap_##name parameters                                                               \
	{                                                                                          \
		return spoil(__real_##name(__VA_ARGS__), error);                                   \
	}

#ifdef CONFIG_NTRU_HASH_PSA

#define PSA_AEAD(name)                                                                             \
	WRAP(name, PSA_ERROR_HARDWARE_FAILURE,                                                     \
	     (mbedtls_svc_key_id_t key, psa_algorithm_t algorithm, const uint8_t *nonce,           \
	      size_t nonce_len, const uint8_t *extra, size_t extra_len, const uint8_t *in,         \
	      size_t len, uint8_t *out, size_t size, size_t *written),                             \
	     key, algorithm, nonce, nonce_len, extra, extra_len, in, len, out, size, written)

PSA_AEAD(psa_aead_encrypt)
PSA_AEAD(psa_aead_decrypt)
WRAP(psa_hash_finish, PSA_ERROR_HARDWARE_FAILURE,
     (psa_hash_operation_t * hash, uint8_t *digest, size_t size, size_t *written), hash, digest,
     size, written)

#else

WRAP(ntru_hash_final, -EIO, (struct ntru_hash * hash, uint8_t *digest), hash, digest)

#endif
