/* SPDX-License-Identifier: Apache-2.0 */

/* Where an operation meets its context: the engine, the random source and the wiping. */

#ifndef NTRU_SCHEME_OPERATION_H_
#define NTRU_SCHEME_OPERATION_H_

#include "scheme/set.h"

/*
 * Runs an operation through the engine, if there is one, and wipes the workspace. The
 * stack is for `software` to wipe, since an engine may call it from any depth.
 */
int ntru_scheme_run(const struct ntru_ctx *ctx, const struct ntru_operation *operation);

/* Calls the random source. */
int ntru_scheme_random(const struct ntru_ctx *ctx, void *out, size_t len);

#endif /* NTRU_SCHEME_OPERATION_H_ */
