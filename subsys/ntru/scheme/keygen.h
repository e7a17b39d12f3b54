/* SPDX-License-Identifier: Apache-2.0 */

/* What ntru_keygen() does around any scheme's key generation. */

#ifndef NTRU_SCHEME_KEYGEN_H_
#define NTRU_SCHEME_KEYGEN_H_

#include <errno.h>
#include <string.h>

#include "base/wipe.h"
#include "scheme/blob.h"
#include "scheme/operation.h"

/* `form` gives the form of the secret that `software` writes. Inline, to spare a stack frame. */
NTRU_INLINE int scheme_run_keygen(const struct ntru_ctx *ctx, const struct ntru_set *set,
				  struct ntru_private_key *key, uint8_t *blob, size_t blob_size,
				  int (*software)(const struct ntru_ctx *ctx,
						  const struct ntru_operation *operation),
				  uint8_t (*form)(const struct ntru_set *set))
{
	const struct ntru_operation operation = {
		.op = NTRU_OP_KEYGEN,
		.set = set,
		.out = blob,
		.out_size = blob_size,
		.software = software,
	};
	int result;

	if (key != NULL) {
		memset(key, 0, sizeof(*key));
	}
	if (ctx == NULL || ctx->workspace == NULL || ctx->random == NULL || set == NULL ||
	    blob == NULL) {
		return -EINVAL;
	}
	if (blob_size < set->info.private_key_size) {
		return -ENOBUFS;
	}
	result = ntru_scheme_run(ctx, &operation);
	if (result >= 0 && key != NULL) {
		int error =
			ntru_scheme_public_key_set(&key->public_key, set, blob + BLOB_HEADER_SIZE);

		if (error == 0) {
			key->secret = blob + set->info.public_key_size;
			key->form = form(set);
		} else {
			result = error;
		}
	}
	if (result < 0) {
		ntru_wipe(blob, set->info.private_key_size);
	}
	return result;
}

#endif /* NTRU_SCHEME_KEYGEN_H_ */
