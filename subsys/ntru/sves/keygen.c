/* SPDX-License-Identifier: Apache-2.0 */

/*
 * SVES-3 key generation (IEEE 1363.1's key generation primitive): h = 3g / (1 + 3F), with F and g
 * each drawn from a seed of its own.
 */

#include "sves/secret.h"

#ifdef CONFIG_NTRU_KEYGEN

#include <errno.h>
#include <string.h>

#include "base/ct.h"
#include "base/wipe.h"
#include "ring/quotient.h"
#include "scheme/keygen.h"

/* Starts the stream from a fresh seed. */
static int reseed(const struct ntru_ctx *ctx, const struct ntru_set *set)
{
	void *seed = sves_scratch(ctx->workspace);
	size_t len = 2 * (size_t)set->key_prefix;
	int error;

	ntru_wipe(seed, NTRU_STREAM_PADDED(len));
	error = ntru_scheme_random(ctx, seed, len);
	ntru_stream_init(sves_stream(ctx->workspace), set->hash, seed, len, len, len);
	return error;
}

/* Returns 1 if these seeds will not do, which happens about once in 2^127. */
static int attempt(const struct ntru_ctx *ctx, const struct ntru_set *set, uint8_t *h)
{
	struct ntru_workspace *ws = ctx->workspace;
	const struct ntru_sparse F = sves_sparse(ws, set);
	uint32_t bad = 0;
	int result = reseed(ctx, set);

	/* F by IGF-2 (8.4.2.1). f = 1 + 3F must have an inverse. */
	if (result == 0) {
		result = ntru_sves_draw_sparse(ws, set, &bad);
	}
	if (result == 0) {
		result = ntru_ring_invert(ctx, h, &F);
	}
	if (result == 0) {
		result = reseed(ctx, set);
	}
	/* g by IGF-2 too, with dg + 1 coefficients of +1 and dg of -1. */
	if (result == 0) {
		result = ntru_sves_draw_g(ws, set, &bad);
	}
	if (result != 0) {
		return result;
	}
	return ct_reveal(ct_nonzero(bad)) ? 1 : ntru_ring_divide(ctx, h, &F, set->g_weight);
}

static NTRU_NOINLINE int generate(const struct ntru_ctx *ctx,
				  const struct ntru_operation *operation)
{
	const struct ntru_set *set = operation->set;
	uint8_t *blob = operation->out;
	int result = 1;

	for (size_t left = SVES_ATTEMPTS; left > 0 && result > 0; left--) {
		result = attempt(ctx, set, blob + BLOB_HEADER_SIZE);
	}
	if (result != 0) {
		return result < 0 ? result : -EIO;
	}
	ntru_blob_header_write(blob, BLOB_TAG_PRIVATE, set);
	ct_declassify(blob, set->info.public_key_size);
	ntru_sves_secret_write(ctx->workspace, set, blob + set->info.public_key_size);
	return set->info.private_key_size;
}

static int software(const struct ntru_ctx *ctx, const struct ntru_operation *operation)
{
	int result = generate(ctx, operation);

	ntru_wipe_keygen_stack();
	return result;
}

int SVES_ENTRY(keygen)(const struct ntru_ctx *ctx, const struct ntru_set *set,
		       struct ntru_private_key *key, uint8_t *blob, size_t blob_size)
{
	return scheme_run_keygen(ctx, set, key, blob, blob_size, software, ntru_sves_default_form);
}

#endif
