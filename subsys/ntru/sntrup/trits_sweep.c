/* SPDX-License-Identifier: Apache-2.0 */

/* One division step in R/3: the C twin of arch/trits_sweep_armv7em.S. */

#if defined(CONFIG_NTRU_KEYGEN) && !(defined(CONFIG_NTRU_ASM) && defined(__ARM_FEATURE_SIMD32))

#include "sntrup/divsteps.h"

void ntru_sntrup_trits_sweep(struct trits *kept, struct trits *other, size_t words, uint32_t swap,
			     const struct trits *factor)
{
	struct trits low = {0, 0};

	for (const struct trits *end = kept + words; kept != end; kept++, other++) {
		struct trits high = trits_add(*other, trits_multiply(*kept, *factor));

		kept->nonzero = ct_select(swap, other->nonzero, kept->nonzero);
		kept->negative = ct_select(swap, other->negative, kept->negative);
		other[-1].nonzero = low.nonzero | high.nonzero << 31;
		other[-1].negative = low.negative | high.negative << 31;
		low.nonzero = high.nonzero >> 1;
		low.negative = high.negative >> 1;
	}
	other[-1].nonzero = low.nonzero;
	other[-1].negative = low.negative;
}

#endif
