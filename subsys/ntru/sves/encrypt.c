/* SPDX-License-Identifier: Apache-2.0 */

/*
 * SVES-3 encryption (IEEE 1363.1, 9.2.2): e = r * h + m', where m' is the formatted message under
 * the mask of r * h.
 */

#include "sves/sves.h"

#ifdef CONFIG_NTRU_ENCRYPT

#include <errno.h>
#include <string.h>

#include "base/ct.h"
#include "base/wipe.h"
#include "ring/trits.h"

/* Tries one salt. Leaves r * h in `product` and m' in `trits`, or returns 1 if it will not do. */
NTRU_INLINE int attempt(const struct ntru_ctx *ctx, const struct ntru_operation *operation)
{
	struct ntru_workspace *ws = ctx->workspace;
	const struct ntru_set *set = operation->set;
	const size_t len = operation->in_len;
	uint32_t bad = 0;
	/* r, from sData by IGF-2 (8.4.2.1). */
	int error = ntru_sves_blind(ws, operation->public_key, len, len, len, &bad);

	/* R = r * h (9.2.2). */
	if (error == 0) {
		error = sves_product(ctx, set, operation->public_key->element);
	}
	/* The mask, from R mod 4 by MGF-TP-1 (8.4.1.1). */
	if (error == 0) {
		error = ntru_sves_mask(ws, set, ws->trits, ws->product, NULL, &bad);
	}
	if (error != 0) {
		return error;
	}
	/* m' = Mtrin + mask mod 3, which must have dm0 of each trit (9.2.2). */
	ntru_sves_encode(ws, set);
	return ct_reveal(ct_nonzero(bad | ntru_sves_too_light(ws, set))) ? 1 : 0;
}

static NTRU_NOINLINE int encrypt(const struct ntru_ctx *ctx, const struct ntru_operation *operation)
{
	struct ntru_workspace *ws = ctx->workspace;
	const struct ntru_set *set = operation->set;
	uint8_t *formatted = (uint8_t *)ws->carried;

	/* M = b || octL || m || p0 (9.2.2), with a new b for each attempt. */
	ntru_wipe(ws->carried, sizeof(ws->carried));
	formatted[set->salt_size] = (uint8_t)operation->in_len;
	if (operation->in_len > 0) {
		memcpy(formatted + set->salt_size + 1, operation->in, operation->in_len);
	}
	for (size_t left = SVES_ATTEMPTS; left > 0; left--) {
		int result = ntru_scheme_random(ctx, formatted, set->salt_size);

		if (result == 0) {
			result = attempt(ctx, operation);
		}
		if (result < 0) {
			return result;
		}
		if (result == 0) {
			/* e = R + m' (9.2.2). */
			ntru_trits_add_to(ws->product, ws->trits, set->n);
			ntru_ring_pack(operation->out, ws->product, set->n);
			ct_declassify(operation->out, set->info.ciphertext_size);
			return set->info.ciphertext_size;
		}
	}
	return -EIO;
}

static int software(const struct ntru_ctx *ctx, const struct ntru_operation *operation)
{
	int result = encrypt(ctx, operation);

	ntru_wipe_stack();
	return result;
}

int SVES_ENTRY(encrypt)(const struct ntru_ctx *ctx, const struct ntru_public_key *key,
			const uint8_t *message, size_t message_len, uint8_t *ciphertext,
			size_t ciphertext_size)
{
	struct ntru_operation operation;
	int result;

	if (ctx == NULL || ctx->workspace == NULL || ctx->random == NULL || key == NULL ||
	    key->set == NULL || (message == NULL && message_len > 0) || ciphertext == NULL) {
		return -EINVAL;
	}
	if (message_len > key->set->info.message_size) {
		return -EMSGSIZE;
	}
	if (ciphertext_size < key->set->info.ciphertext_size) {
		return -ENOBUFS;
	}
	operation = (struct ntru_operation){
		.op = NTRU_OP_ENCRYPT,
		.set = key->set,
		.public_key = key,
		.in = message,
		.in_len = message_len,
		.out = ciphertext,
		.out_size = ciphertext_size,
		.software = software,
	};
	result = ntru_scheme_run(ctx, &operation);
	if (result < 0) {
		ntru_wipe(ciphertext, key->set->info.ciphertext_size);
	}
	return result;
}

#endif
