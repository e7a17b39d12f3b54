/* SPDX-License-Identifier: Apache-2.0 */

/* Binds the accelerator to the core's hooks, and leaves to software what it cannot do. */

#include <errno.h>
#include <string.h>

#include "accel.h"
#include "base/wipe.h"
#include "os/supervisor.h"
#include "sves/sves.h"

BUILD_ASSERT(DT_HAS_CHOSEN(ntru_accel) || DT_NUM_INST_STATUS_OKAY(ntru_accel) == 1,
	     "there are several accelerators: name one as the chosen node ntru,accel");

static atomic_t fallbacks;

static bool falls_back(int err)
{
	if (err == 0 || !IS_ENABLED(CONFIG_NTRU_ACCEL_FALLBACK)) {
		return false;
	}
	atomic_inc(&fallbacks);
	return true;
}

/* The core's arrays start on a word, and have a spare coefficient. */
int ntru_accel_engine_product(void *usage, uint16_t *out, const uint16_t *a,
			      const struct ntru_sparse *b)
{
	if (k_is_user_context()) {
		return -ENOSYS;
	}

	const int err = ntru_accel_product(NTRU_ACCEL_DEVICE, out, a, b, usage);

	return falls_back(err) ? -ENOSYS : err;
}

#ifdef CONFIG_NTRU_ACCEL_BINARY

static int binary_product(void *usage, uint32_t *out, const uint32_t *a, const uint32_t *b,
			  size_t words)
{
	const int err = ntru_accel_binary_product(NTRU_ACCEL_DEVICE, out, a, b, words, usage);

	return err != -ENOSYS && falls_back(err) ? -ENOSYS : err;
}

/* The hook is set only here, since the core's choice of method follows from its being there. */
static NTRU_NOINLINE int generate(const struct ntru_ctx *ctx,
				  const struct ntru_operation *operation, void *usage)
{
	const struct ntru_engine engine = {
		.product = ntru_accel_engine_product,
		.user = usage,
		.binary_product = binary_product,
	};
	struct ntru_ctx helped = *ctx;

	helped.engine = &engine;
	return operation->software(&helped, operation);
}

#endif

/* These two return what the operation does, unless they set `*failure` to the device's error. */
static int encrypt(const struct ntru_ctx *ctx, const struct ntru_operation *operation, void *usage,
		   int *failure)
{
	uint8_t *salt = sves_scratch(ctx->workspace);

	for (size_t left = SVES_ATTEMPTS; left > 0 && *failure == 0; left--) {
		const int err = ntru_scheme_random(ctx, salt, operation->set->salt_size);
		uint32_t result;

		if (err != 0) {
			return err;
		}
		*failure = ntru_accel_operate(NTRU_ACCEL_DEVICE, operation, salt, &result, usage);
		if ((result & RESULT_OK) != 0) {
			return operation->set->info.ciphertext_size;
		}
	}
	return -EIO;
}

static int decrypt(const struct ntru_ctx *ctx, const struct ntru_operation *operation, void *usage,
		   int *failure)
{
	uint8_t *message = sves_scratch(ctx->workspace);
	uint32_t result;

	*failure = ntru_accel_operate(NTRU_ACCEL_DEVICE, operation, message, &result, usage);

	const uint32_t len = FIELD_GET(RESULT_LENGTH, result);
	const uint32_t wanted = operation->exact_len != 0 ? operation->exact_len : len;

	/* One test, so that a wrong length cannot be told from another rejection. */
	if (*failure != 0 || result != (RESULT_OK | wanted) ||
	    len > operation->set->info.message_size) {
		return -EBADMSG;
	}
	if (len > operation->out_size) {
		return -ENOBUFS;
	}
	if (len > 0) {
		memcpy(operation->out, message, len);
	}
	return (int)len;
}

/* Apart, so that its frame is not below an operation in software. */
static NTRU_NOINLINE int in_hardware(const struct ntru_ctx *ctx,
				     const struct ntru_operation *operation, void *usage,
				     int *failure)
{
	return (operation->op == NTRU_OP_ENCRYPT ? encrypt : decrypt)(ctx, operation, usage,
								      failure);
}

static bool is_for_the_engine(const struct ntru_operation *operation)
{
	return operation->op != NTRU_OP_KEYGEN && SET_IS(operation->set, SVES) &&
	       accel_has(NTRU_ACCEL_DEVICE, NTRU_ACCEL_FEATURE_ENGINE);
}

int ntru_accel_engine_operation(void *usage, const struct ntru_ctx *ctx,
				const struct ntru_operation *operation)
{
	int failure = 0;

#ifdef CONFIG_NTRU_ACCEL_BINARY
	if (operation->op == NTRU_OP_KEYGEN && SET_IS(operation->set, SVES) &&
	    !k_is_user_context() && accel_has(NTRU_ACCEL_DEVICE, NTRU_ACCEL_FEATURE_BINARY)) {
		return generate(ctx, operation, usage);
	}
#endif
	if (!IS_ENABLED(CONFIG_NTRU_ACCEL_ENGINE) || k_is_user_context() ||
	    !is_for_the_engine(operation)) {
		return operation->software(ctx, operation);
	}

	const int result = in_hardware(ctx, operation, usage, &failure);

	ntru_wipe_stack();
	if (failure == -ENOSYS) {
		return operation->software(ctx, operation);
	}
	if (falls_back(failure)) {
		struct ntru_ctx alone = *ctx;

		alone.engine = NULL; /* Its products would only fail in turn. */
		return operation->software(&alone, operation);
	}
	return failure != 0 ? failure : result;
}

const struct ntru_engine ntru_accel_engine = {
	.product = ntru_accel_engine_product,
	.operation = ntru_accel_engine_operation,
};

uint32_t ntru_accel_fallbacks(void)
{
	NTRU_SUPERVISOR_ONLY();
	return (uint32_t)atomic_get(&fallbacks);
}
