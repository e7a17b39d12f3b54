/* SPDX-License-Identifier: Apache-2.0 */

/* Importing a private key. Only the verdict depends on F. */

#include "sves/secret.h"

#ifdef CONFIG_NTRU_DECRYPT

#include <errno.h>
#include <string.h>

#include "base/ct.h"
#include "base/uncached.h"
#include "base/wipe.h"
#include "sves/public_key.h"

/* The two halves belong together if (1 + 3F) * h is 3g, for a g of the set's weight. */
static NTRU_NOINLINE int check_pair(const struct ntru_ctx *ctx, const struct ntru_private_key *key)
{
	struct ntru_workspace *ws = ctx->workspace;
	const struct ntru_set *set = key->public_key.set;
	uint32_t plus = 0;
	uint32_t minus = 0;
	uint32_t zero = 0;
	int error;

	if (ct_reveal(ct_nonzero(ntru_sves_secret_check(ws, key)))) {
		return -EBADMSG;
	}
	ntru_sves_secret_read(ws, key);
	error = sves_product(ctx, set, key->public_key.element);
	if (error != 0) {
		return error;
	}
	ring_restore(ws, key->public_key.element, set->n, set->weight[1] > 0);
	for (size_t i = 0; i < set->n; i++) {
		uint32_t coefficient = (ws->operand[i] + 3U * ws->product[i]) & RING_MASK;

		plus -= ct_equal(coefficient, 3);
		minus -= ct_equal(coefficient, RING_MASK - 2);
		zero -= ct_equal(coefficient, 0);
	}
	return ct_reveal(ct_equal(plus, set->g_weight + 1U) & ct_equal(minus, set->g_weight) &
			 ct_equal(plus + minus + zero, set->n))
		       ? 0
		       : -EBADMSG;
}

static int parse(struct ntru_private_key *key, const uint8_t *data, size_t len)
{
	const struct ntru_set *set;
	int error;

	if (!sves_is_private_tag(data, len)) {
		return -EBADMSG;
	}
	error = ntru_sves_header_read(&set, data, len);
	if (error != 0) {
		return error;
	}
	key->form = data[0] == BLOB_TAG_PRIVATE ? ntru_sves_default_form(set) : data[0];
	if (len < set->info.public_key_size ||
	    !ntru_sves_secret_fits(set, key->form, len - set->info.public_key_size)) {
		return -EBADMSG;
	}
	key->secret = data + set->info.public_key_size;
	error = ntru_sves_element_check(set, data + BLOB_HEADER_SIZE);
	return error != 0
		       ? error
		       : ntru_scheme_public_key_set(&key->public_key, set, data + BLOB_HEADER_SIZE);
}

int SVES_ENTRY(private_key_import)(const struct ntru_ctx *ctx, struct ntru_private_key *key,
				   const uint8_t *data, size_t len)
{
	int error = -EINVAL;

	if (key == NULL) {
		return -EINVAL;
	}
#ifdef CONFIG_NTRU_VARIANT_PATTERN
	key->patterns = NULL;
#endif
	if (ctx != NULL && ctx->workspace != NULL && data != NULL) {
		error = parse(key, data, len);
	}
	if (error == 0) {
		error = uncached_check(ctx->workspace);
	}
	if (error == 0) {
		error = check_pair(ctx, key);
		ntru_wipe(ctx->workspace, sizeof(*ctx->workspace));
		ntru_wipe_stack();
	}
	if (error != 0) {
		memset(key, 0, sizeof(*key));
	}
	return error;
}

#endif
