/* SPDX-License-Identifier: Apache-2.0 */

/* The three operations of Streamlined NTRU Prime, through the context's engine and random source.
 */

#include "sntrup/keys.h"

#ifdef SCHEME_DISPATCH

#include <errno.h>

#include "scheme/keygen.h"

#ifdef CONFIG_NTRU_KEYGEN

static int generate(const struct ntru_ctx *ctx, const struct ntru_operation *operation)
{
	const struct ntru_set *set = operation->set;
	uint8_t *smalls = operation->out + set->info.public_key_size;
	int error = ntru_sntrup_keygen(sntrup_of(set), ctx->workspace, ctx->random,
				       ctx->random_user, operation->out + BLOB_HEADER_SIZE, smalls,
				       smalls + prime_smalls_size(set));

	ntru_blob_header_write(operation->out, BLOB_TAG_PRIVATE, set);
	return error != 0 ? error : set->info.private_key_size;
}

static uint8_t blob_form(const struct ntru_set *set)
{
	(void)set;
	return PRIME_FORM_BLOB;
}

int ntru_prime_keygen(const struct ntru_ctx *ctx, const struct ntru_set *set,
		      struct ntru_private_key *key, uint8_t *blob, size_t blob_size)
{
	int result = scheme_run_keygen(ctx, set, key, blob, blob_size, generate, blob_form);

	if (result >= 0 && key != NULL) {
		prime_keep_hash(key);
	}
	return result;
}

#endif

#ifdef CONFIG_NTRU_ENCRYPT

static int encapsulate(const struct ntru_ctx *ctx, const struct ntru_operation *operation)
{
	int error = ntru_sntrup_encapsulate(sntrup_of(operation->set), ctx->workspace, ctx->random,
					    ctx->random_user, operation->public_key->element,
					    prime_key_hash(operation->public_key), operation->out,
					    operation->secret);

	return error != 0 ? error : operation->set->info.ciphertext_size;
}

int ntru_prime_kem_encapsulate(const struct ntru_ctx *ctx, const struct ntru_public_key *key,
			       uint8_t *ciphertext, size_t ciphertext_size,
			       uint8_t secret[NTRU_SECRET_SIZE])
{
	int result;

	if (secret == NULL) {
		return -EINVAL;
	}
	ntru_wipe(secret, NTRU_SECRET_SIZE);
	if (ctx == NULL || ctx->workspace == NULL || ctx->random == NULL || key == NULL ||
	    key->set == NULL || ciphertext == NULL) {
		return -EINVAL;
	}
	if (ciphertext_size < key->set->info.ciphertext_size) {
		return -ENOBUFS;
	}
	result = ntru_scheme_run(ctx, &(const struct ntru_operation){
					      .op = NTRU_OP_ENCRYPT,
					      .set = key->set,
					      .public_key = key,
					      .out = ciphertext,
					      .out_size = ciphertext_size,
					      .secret = secret,
					      .software = encapsulate,
				      });
	if (result < 0) {
		ntru_wipe(secret, NTRU_SECRET_SIZE);
		ntru_wipe(ciphertext, key->set->info.ciphertext_size);
	}
	return result;
}

#endif

#ifdef CONFIG_NTRU_DECRYPT

static int decapsulate(const struct ntru_ctx *ctx, const struct ntru_operation *operation)
{
	const struct ntru_private_key *key = operation->private_key;
	int error = ntru_sntrup_decapsulate(sntrup_of(operation->set), ctx->workspace,
					    key->public_key.element, key->secret, prime_tail(key),
					    operation->in, operation->out);

	return error != 0 ? error : NTRU_SECRET_SIZE;
}

int ntru_prime_kem_decapsulate(const struct ntru_ctx *ctx, const struct ntru_private_key *key,
			       const uint8_t *ciphertext, size_t ciphertext_len,
			       uint8_t secret[NTRU_SECRET_SIZE])
{
	int result;

	if (secret == NULL) {
		return -EINVAL;
	}
	ntru_wipe(secret, NTRU_SECRET_SIZE);
	if (ctx == NULL || ctx->workspace == NULL || key == NULL || key->public_key.set == NULL ||
	    key->secret == NULL || ciphertext == NULL) {
		return -EINVAL;
	}
	if (ciphertext_len != key->public_key.set->info.ciphertext_size) {
		return -EBADMSG;
	}
	result = ntru_scheme_run(ctx, &(const struct ntru_operation){
					      .op = NTRU_OP_DECRYPT,
					      .set = key->public_key.set,
					      .public_key = &key->public_key,
					      .private_key = key,
					      .in = ciphertext,
					      .in_len = ciphertext_len,
					      .out = secret,
					      .out_size = NTRU_SECRET_SIZE,
					      .exact_len = NTRU_SECRET_SIZE,
					      .software = decapsulate,
				      });
	if (result < 0) {
		ntru_wipe(secret, NTRU_SECRET_SIZE);
		return result;
	}
	return 0;
}

#endif

#endif /* SCHEME_DISPATCH */
