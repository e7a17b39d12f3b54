/* SPDX-License-Identifier: Apache-2.0 */

#include "ring/baselines/rotation.h"

#ifndef CONFIG_NTRU_VARIANT_CONSTANT_TIME

static void add(ntru_half *out, const ntru_half *in, size_t len)
{
	for (size_t i = 0; i < len; i++) {
		out[i] = (uint16_t)(out[i] + in[i]);
	}
}

static void sub(ntru_half *out, const ntru_half *in, size_t len)
{
	for (size_t i = 0; i < len; i++) {
		out[i] = (uint16_t)(out[i] - in[i]);
	}
}

void ntru_ring_add_rotation(ntru_half *out, const ntru_half *a, size_t n, size_t position,
			    bool subtract)
{
	const size_t before_wrap = n - position;

	if (subtract) {
		sub(out + position, a, before_wrap);
		sub(out, a + before_wrap, position);
	} else {
		add(out + position, a, before_wrap);
		add(out, a + before_wrap, position);
	}
}

void ntru_ring_reduce(ntru_half *a, size_t n)
{
	for (size_t i = 0; i < n; i++) {
		a[i] &= RING_MASK;
	}
}

#endif
