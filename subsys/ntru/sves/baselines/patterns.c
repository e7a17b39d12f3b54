/* SPDX-License-Identifier: Apache-2.0 */

/* A private key's kept patterns: a header that names the key, and a plan of
 * ring/baselines/pattern.h. */

#include "sves/baselines/patterns.h"

#if defined(CONFIG_NTRU_VARIANT_PATTERN) && defined(CONFIG_NTRU_DECRYPT)

#include <errno.h>
#include <stdbool.h>
#include <string.h>

#include <ntru/patterns.h>

#include "base/wipe.h"
#include "base/words.h"
#include "ring/baselines/pattern.h"
#include "sves/secret.h"

#define MAGIC   "NTPT"
#define VERSION 1

/* Where each field starts. The key is named by the start of its fingerprint. */
enum {
	AT_VERSION = sizeof(MAGIC) - 1,
	AT_SET,
	AT_KEY,
	AT_PLAN = AT_KEY + 8,
};

_Static_assert(AT_PLAN + 2 * (PLAN_TERMS + NTRU_TERMS_MAX_) == NTRU_PATTERNS_SIZE_MAX,
	       "<ntru/patterns.h> disagrees");

static size_t size_for(const struct ntru_set *set)
{
	return AT_PLAN + 2 * (PLAN_TERMS + sves_terms(set));
}

static bool usable(const struct ntru_ctx *ctx, const struct ntru_private_key *key)
{
	return ctx != NULL && ctx->workspace != NULL && key != NULL &&
	       key->public_key.set != NULL && key->secret != NULL;
}

int ntru_patterns_compute(const struct ntru_ctx *ctx, const struct ntru_private_key *key,
			  uint8_t *patterns, size_t patterns_size)
{
	struct ntru_workspace *ws;
	const struct ntru_set *set;

	if (!usable(ctx, key) || patterns == NULL) {
		return -EINVAL;
	}
	ws = ctx->workspace;
	set = key->public_key.set;
	if (patterns_size < size_for(set)) {
		return -ENOBUFS;
	}
	memcpy(patterns, MAGIC, AT_VERSION);
	patterns[AT_VERSION] = VERSION;
	patterns[AT_SET] = set->info.id;
	memcpy(patterns + AT_KEY, key->public_key.fingerprint, AT_PLAN - AT_KEY);

	ntru_sves_secret_read(ws, key);
	memcpy(patterns + AT_PLAN,
	       ntru_pattern_search(ws->operand, set->n, ws->positions, set->weight[0], REACH_KEPT),
	       size_for(set) - AT_PLAN);
	ntru_wipe(ws, sizeof(*ws));
	ntru_wipe_stack();
	return (int)size_for(set);
}

static int check_header(const struct ntru_public_key *key, const uint8_t *patterns, size_t len)
{
	if (len <= AT_VERSION || memcmp(patterns, MAGIC, AT_VERSION) != 0) {
		return -EBADMSG;
	}
	if (patterns[AT_VERSION] != VERSION) {
		return -ENOTSUP;
	}
	if (len < AT_PLAN) {
		return -EBADMSG;
	}
	if (patterns[AT_SET] != key->set->info.id ||
	    memcmp(patterns + AT_KEY, key->fingerprint, AT_PLAN - AT_KEY) != 0) {
		return -ENOENT;
	}
	return len == size_for(key->set) ? 0 : -EBADMSG;
}

/* Whether the plan has each term of F once, and no other: then it can only give F's product. */
static NTRU_NOINLINE bool spells_key(struct ntru_workspace *ws, const struct ntru_private_key *key,
				     const uint8_t *plan)
{
	const struct ntru_set *set = key->public_key.set;
	const size_t terms = sves_terms(set);
	const size_t singles = plan_word(plan, PLAN_SINGLES);
	uint8_t *unnamed = (uint8_t *)ws->product; /* by term */

	if (singles + 2 * (uint32_t)plan_word(plan, PLAN_PAIRS) != terms) {
		return false;
	}
	ntru_sves_secret_read(ws, key);
	ntru_blocks_zero(unnamed, ring_blocks(set->n));
	for (size_t i = 0; i < terms; i++) {
		unnamed[make_term(ws->positions[i], i >= set->weight[0])] = 1;
	}
	for (size_t at = PLAN_TERMS; at < PLAN_TERMS + terms; at++) {
		const unsigned int term = plan_word(plan, at);

		if (term / 2 >= set->n || unnamed[term] == 0) {
			return false;
		}
		unnamed[term] = 0;
	}
	for (size_t at = PLAN_TERMS + singles; at < PLAN_TERMS + terms; at += 2) {
		if (plan_word(plan, at) > plan_word(plan, at + 1)) {
			return false;
		}
	}
	return true;
}

int ntru_patterns_attach(const struct ntru_ctx *ctx, struct ntru_private_key *key,
			 const uint8_t *patterns, size_t patterns_len)
{
	int error;

	if (key != NULL) {
		key->patterns = NULL;
	}
	if (!usable(ctx, key) || patterns == NULL) {
		return -EINVAL;
	}
	error = check_header(&key->public_key, patterns, patterns_len);
	if (error != 0) {
		return error;
	}
	if (spells_key(ctx->workspace, key, patterns + AT_PLAN)) {
		key->patterns = patterns;
	}
	ntru_wipe(ctx->workspace, sizeof(*ctx->workspace));
	ntru_wipe_stack();
	return key->patterns != NULL ? 0 : -EBADMSG;
}

int ntru_sves_patterns_product(const struct ntru_ctx *ctx, const struct ntru_private_key *key,
			       const uint8_t *a)
{
	struct ntru_workspace *ws = ctx->workspace;
	const struct ntru_set *set = key->public_key.set;

	/* An engine that multiplies takes positions. */
	if (key->patterns == NULL || (ctx->engine != NULL && ctx->engine->product != NULL)) {
		ntru_sves_secret_read(ws, key);
		return sves_product(ctx, set, a);
	}
	ntru_ring_unpack(ws->operand, a, set->n);
	ntru_blocks_zero(ws->product, ring_blocks(set->n));
	ntru_pattern_convolve(ws->product, ws->operand, set->n, key->patterns + AT_PLAN);
	return 0;
}

#endif
