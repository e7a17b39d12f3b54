/* SPDX-License-Identifier: Apache-2.0 */

/*
 * SVES-3 decryption (IEEE 1363.1, 9.2.3). Everything after unpacking is secret, above all for an
 * invalid ciphertext: so every step runs whatever the earlier ones found, and there is one verdict,
 * at the end.
 */

#include "sves/sves.h"

#ifdef CONFIG_NTRU_DECRYPT

#include <errno.h>
#include <string.h>

#include "base/ct.h"
#include "base/wipe.h"
#include "ring/trits.h"
#include "sves/baselines/patterns.h"
#include "sves/secret.h"

/*
 * The length of the message in `carried`, forced into min_len..max_len. Every bit after the message
 * must be zero, which covers the last trit too.
 */
static NTRU_NOINLINE size_t read_length(const struct ntru_workspace *ws, const struct ntru_set *set,
					size_t min_len, size_t max_len, uint32_t *bad)
{
	const uint8_t *message = (const uint8_t *)ws->carried + set->salt_size + 1;
	size_t i = 3 * ring_blocks(set->n) - set->salt_size - 1;
	uint32_t len = message[-1];
	uint32_t wrong = ct_less(len, (uint32_t)min_len) | ct_less((uint32_t)max_len, len);

	len = ct_select(wrong, (uint32_t)max_len, len);
	do {
		i--;
		wrong |= message[i] & ~ct_less((uint32_t)i, len);
	} while (i != 0);
	*bad |= wrong;
	return len;
}

static NTRU_NOINLINE int decrypt(const struct ntru_ctx *ctx, const struct ntru_operation *operation)
{
	struct ntru_workspace *ws = ctx->workspace;
	const struct ntru_set *set = operation->set;
	const size_t max_len = operation->exact_len ? operation->exact_len : set->info.message_size;
	uint32_t bad = ring_fill_bits(operation->in, set->n);
	size_t len;
	int error;

	/* m' = (1 + 3F) * e mod 3, which must have dm0 of each trit (9.2.3). */
#ifdef CONFIG_NTRU_VARIANT_PATTERN
	error = ntru_sves_patterns_product(ctx, operation->private_key, operation->in);
#else
	ntru_sves_secret_read(ws, operation->private_key);
	error = sves_product(ctx, set, operation->in);
#endif
	if (error != 0) {
		return error;
	}
	ring_restore(ws, operation->in, set->n, set->weight[1] > 0);
	ntru_trits_reduce(ws->trits, ws->operand, ws->product, set->n);
	bad |= ntru_sves_too_light(ws, set);

	/* M = b || octL || m || p0 is m' less the mask (MGF-TP-1, 8.4.1.1) of R = e - m'. */
	error = ntru_sves_mask(ws, set, (ntru_word *)ws->product, ws->operand, ws->trits, &bad);
	bad |= ntru_sves_decode(ws, set, (ntru_word *)ws->product);
	len = read_length(ws, set, operation->exact_len, max_len, &bad);

	/* With r from sData again (IGF-2, 8.4.2.1), r * h must be R (9.2.3). */
	if (error == 0) {
		error = ntru_sves_blind(ws, operation->public_key, len, operation->exact_len,
					max_len, &bad);
	}
	if (error == 0) {
		error = sves_product(ctx, set, operation->public_key->element);
	}
	if (error != 0) {
		return error;
	}
	ntru_ring_unpack(ws->operand, operation->in, set->n);
	bad |= ntru_trits_differ(ws->operand, ws->product, ws->trits, set->n);

	if (ct_reveal(ct_nonzero(bad))) {
		return -EBADMSG;
	}
	len = ct_reveal((uint32_t)len);
	if (len > operation->out_size) {
		return -ENOBUFS;
	}
	if (len > 0) {
		memcpy(operation->out, (const uint8_t *)ws->carried + set->salt_size + 1, len);
	}
	return (int)len;
}

static int software(const struct ntru_ctx *ctx, const struct ntru_operation *operation)
{
	int result = decrypt(ctx, operation);

	ntru_wipe_stack();
	return result;
}

NTRU_INLINE int run(const struct ntru_ctx *ctx, const struct ntru_private_key *key,
		    const uint8_t *ciphertext, size_t ciphertext_len, uint8_t *message,
		    size_t message_size, size_t exact_len)
{
	struct ntru_operation operation;

	if (ctx == NULL || ctx->workspace == NULL || key == NULL || key->public_key.set == NULL ||
	    key->secret == NULL || ciphertext == NULL || (message == NULL && message_size > 0)) {
		return -EINVAL;
	}
	if (ciphertext_len != key->public_key.set->info.ciphertext_size) {
		return -EBADMSG;
	}
	operation = (struct ntru_operation){
		.op = NTRU_OP_DECRYPT,
		.set = key->public_key.set,
		.public_key = &key->public_key,
		.private_key = key,
		.in = ciphertext,
		.in_len = ciphertext_len,
		.out = message,
		.out_size = message_size,
		.exact_len = exact_len,
		.software = software,
	};
	return ntru_scheme_run(ctx, &operation);
}

int SVES_ENTRY(decrypt)(const struct ntru_ctx *ctx, const struct ntru_private_key *key,
			const uint8_t *ciphertext, size_t ciphertext_len, uint8_t *message,
			size_t message_size)
{
	return run(ctx, key, ciphertext, ciphertext_len, message, message_size, 0);
}

int ntru_sves_decrypt_exact(const struct ntru_ctx *ctx, const struct ntru_private_key *key,
			    const uint8_t *ciphertext, size_t ciphertext_len, uint8_t *message,
			    size_t len)
{
	return run(ctx, key, ciphertext, ciphertext_len, message, len, len);
}

#endif
