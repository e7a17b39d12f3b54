/* SPDX-License-Identifier: Apache-2.0 */

/* A build of the core has one multiplier, so each is a library of its own, with these functions. */

#ifndef TESTS_FUZZ_MULTIPLIER_H_
#define TESTS_FUZZ_MULTIPLIER_H_

#include <stdbool.h>

#include <ntru/engine.h>

struct ntru_sntrup_set;

struct multiplier {
	/* Returns false if the build does not have that form. */
	bool (*ring)(uint16_t *out, const uint8_t *packed, const struct ntru_sparse *b);
	/* Writes h = 3g / (1 + 3F), for g as ntru_ring_divide() lists it. False if it cannot. */
	bool (*divide)(uint8_t *h, const struct ntru_sparse *F, const uint16_t *g, size_t minus);
	/* In place, modulo q or 3. NULL in a build without the scheme. */
	void (*sntrup)(const struct ntru_sntrup_set *set, int16_t *a, const uint8_t *small,
		       bool mod3);
};

/* Each library calls this as it is loaded. */
__attribute__((visibility("default"))) void add_multiplier(const struct multiplier *multiplier);

#endif /* TESTS_FUZZ_MULTIPLIER_H_ */
