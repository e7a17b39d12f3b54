/* SPDX-License-Identifier: Apache-2.0 */

#include <ntru/zephyr.h>

#include "fixture.h"

static struct ntru_workspace workspace;

static int fixed_random(void *seed, uint8_t *out, size_t len)
{
	for (size_t i = 0; i < len; i++) {
		out[i] = (uint8_t)(7 * i + (seed != NULL ? *(uint8_t *)seed : 0));
	}
	return 0;
}

const struct ntru_ctx software = {.workspace = &workspace, .random = fixed_random};

struct ntru_ctx usual_ctx(void)
{
	struct ntru_ctx ctx = ntru_ctx_for(&workspace);

	ctx.random = fixed_random;
	return ctx;
}

void write_letter(struct letter *letter, uint8_t seed)
{
	struct ntru_ctx seeded = software;

	seeded.random_user = &seed;
	zassert_equal(ntru_keygen(&seeded, NTRU_SET(NTRU_DEFAULT), &letter->key, letter->blob,
				  sizeof(letter->blob)),
		      sizeof(letter->blob));
	zassert_equal(ntru_encrypt(&software, &letter->key.public_key, reading, sizeof(reading),
				   letter->ciphertext, sizeof(letter->ciphertext)),
		      sizeof(letter->ciphertext));
}
