/* SPDX-License-Identifier: Apache-2.0 */

/* What api.py needs besides the public API: a context whose random bytes come from a tape. */

#include <errno.h>

#include <ntru/engine.h>

const struct ntru_ctx *harness_context(const uint8_t *random, size_t len);
size_t harness_random_left(void);
size_t harness_workspace_size(void);

static struct ntru_workspace workspace;
static const uint8_t *tape;
static size_t tape_left;

static int play(void *user, uint8_t *out, size_t len)
{
	const uint8_t *from = tape;

	(void)user;
	if (len > tape_left) {
		return -ENODATA;
	}
	tape += len;
	tape_left -= len;
	while (len-- > 0) {
		out[len] = from[len];
	}
	return 0;
}

#ifdef HARNESS_ENGINE

/* Runs each operation from further down the stack, as energy accounting does. */
static int pass_on(void *user, const struct ntru_ctx *ctx, const struct ntru_operation *operation)
{
	volatile int frame[32] = {0};

	(void)user;
	return operation->software(ctx, operation) + frame[0];
}

static const struct ntru_engine engine = {.operation = pass_on};
#define ENGINE (&engine)
#else
#define ENGINE NULL
#endif

const struct ntru_ctx *harness_context(const uint8_t *random, size_t len)
{
	static const struct ntru_ctx ctx = {
		.workspace = &workspace, .random = play, .engine = ENGINE};

	tape = random;
	tape_left = len;
	return &ctx;
}

size_t harness_random_left(void)
{
	return tape_left;
}

size_t harness_workspace_size(void)
{
	return sizeof(workspace);
}
