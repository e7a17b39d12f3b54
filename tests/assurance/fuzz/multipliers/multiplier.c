/* SPDX-License-Identifier: Apache-2.0 */

#include "multiplier.h"

#include <string.h>

#include "ring/bitmap.h"
#include "ring/quotient.h"

static struct ntru_workspace workspace;
static const struct ntru_ctx ctx = {.workspace = &workspace};

static bool has_form(const struct ntru_sparse *b)
{
#if defined(CONFIG_NTRU_VARIANT_PRODUCT_FORM)
	return b->weight[1] != 0;
#elif defined(CONFIG_NTRU_VARIANT_CONSTANT_TIME)
	return b != NULL;
#else
	return b->weight[1] == 0;
#endif
}

static bool ring(uint16_t *out, const uint8_t *packed, const struct ntru_sparse *b)
{
	if (!has_form(b)) {
		return false;
	}
	memset(&workspace, 0, sizeof(workspace));
	(void)ntru_ring_product(&ctx, packed, b);
	memcpy(out, workspace.product, b->n * sizeof(*out));
	return true;
}

static bool divide(uint8_t *h, const struct ntru_sparse *F, const uint16_t *g, size_t minus)
{
	memset(&workspace, 0, sizeof(workspace));
	if (!has_form(F) || ntru_ring_invert(&ctx, h, F) != 0) {
		return false;
	}
#ifdef NTRU_CONVOLVE_TOEPLITZ_
	(void)ntru_bitmap_scatter(workspace.trits + BINARY_WORDS(F->n), F->n,
				  ntru_bitmap_scatter(workspace.trits, F->n, g, minus + 1), minus);
#else
	memcpy(workspace.product, g, (2 * minus + 1) * sizeof(*g));
#endif
	return ntru_ring_divide(&ctx, h, F, minus) == 0;
}

#ifdef CONFIG_NTRU_NEEDS_SNTRUP

#include "sntrup/poly.h"

static void sntrup(const struct ntru_sntrup_set *set, int16_t *a, const uint8_t *small, bool mod3)
{
	sntrup_coefficient *area = ((struct sntrup_work *)&workspace)->area;

	memcpy(area, a, set->p * sizeof(*a));
	(mod3 ? ntru_sntrup_multiply_mod3 : ntru_sntrup_multiply)(set, area, small);
	memcpy(a, area, set->p * sizeof(*a));
}

#else
#define sntrup NULL
#endif

__attribute__((constructor)) static void add(void)
{
	static const struct multiplier multiplier = {ring, divide, sntrup};

	add_multiplier(&multiplier);
}
