/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The one step of the standard, product-form and pattern variants, so that they differ in how often
 * they take it and in nothing else. It is plain C on purpose: these variants are the baseline.
 */

#ifndef NTRU_RING_BASELINES_ROTATION_H_
#define NTRU_RING_BASELINES_ROTATION_H_

#include <stdbool.h>

#include "ring/ring.h"

/*
 * Adds x^position * a to `out`, or subtracts it, modulo 2^16: both may hold any coefficients. The
 * position is below n. Not constant time.
 */
void ntru_ring_add_rotation(ntru_half *out, const ntru_half *a, size_t n, size_t position,
			    bool subtract);

/* Brings the first n coefficients back into 0..2047. */
void ntru_ring_reduce(ntru_half *a, size_t n);

#endif /* NTRU_RING_BASELINES_ROTATION_H_ */
