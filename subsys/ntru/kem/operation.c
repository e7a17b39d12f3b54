/* SPDX-License-Identifier: Apache-2.0 */

#include "scheme/operation.h"

#include <errno.h>

#include "base/uncached.h"
#include "base/wipe.h"

int ntru_scheme_run(const struct ntru_ctx *ctx, const struct ntru_operation *operation)
{
	const struct ntru_engine *engine = ctx->engine;
	int result = uncached_check(ctx->workspace);

	if (result != 0) {
		return result;
	}
	if (engine != NULL && engine->operation != NULL) {
		result = engine->operation(engine->user, ctx, operation);
	} else {
		result = operation->software(ctx, operation);
	}
	ntru_wipe(ctx->workspace, sizeof(*ctx->workspace));
	return result;
}

int ntru_scheme_random(const struct ntru_ctx *ctx, void *out, size_t len)
{
	int error = ctx->random(ctx->random_user, out, len);

	/* A positive value would pass for a length further up. */
	return error > 0 ? -EIO : error;
}
