/* SPDX-License-Identifier: Apache-2.0 */

/* Randomness for a chip that has no generator, from a seed in flash. */

#ifndef NTRU_OS_SEED_H_
#define NTRU_OS_SEED_H_

#include <stdint.h>

#include <ntru/ntru.h>

#include "symmetric/hash.h"

#define NTRU_SEED_LABEL  "ntru seed ratchet v1"
#define NTRU_NOISE_WORDS (NTRU_SEED_SIZE / sizeof(uint32_t))

/*
 * Replaces the stored seed with its successor, and gives a key that no other call gives, wherever
 * the power fails. The key cannot be worked out from what stays in flash, and is zero on failure.
 */
int ntru_seed_ratchet(uint8_t key[NTRU_SEED_SIZE]);

/* Ratchets, and starts the stream of ntru_random(), or makes it fail. */
int ntru_seed_start(void);

/* The same, with the noise of this boot mixed into the stream. Runs once at each boot. */
int ntru_seed_boot(void);

/* Adds all of the image's RAM to `pool`. Call it before the stacks are filled. */
void ntru_noise_fold_ram(uint32_t pool[NTRU_NOISE_WORDS]);

/* Feeds `hash` the chip's id, and bytes of whatever generator it has. */
void ntru_noise_hash_chip(struct ntru_hash *hash);

#endif /* NTRU_OS_SEED_H_ */
