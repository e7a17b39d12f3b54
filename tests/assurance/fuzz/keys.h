/* SPDX-License-Identifier: Apache-2.0 */

/* Keys that are the same in every run. */

#ifndef TESTS_FUZZ_KEYS_H_
#define TESTS_FUZZ_KEYS_H_

#include "fuzz.h"

#define ONE_MORE(set) +1
#define SET_COUNT     (0 NTRU_LINKED_SETS_(ONE_MORE))

struct key {
	uint8_t blob[NTRU_PRIVATE_KEY_SIZE_MAX];
	size_t len;
	struct ntru_private_key key;
};

/* Different numbers give different keys. */
void make_key(struct key *key, const struct ntru_set *set, uint8_t number);

/* The key of ntru_set_at(index % SET_COUNT). */
const struct key *key_at(size_t index);

/* Changes the last coefficient of NTRUEncrypt's public key, so that it passes the check of h(1). */
void mend_element(uint8_t *element, const struct ntru_set *set);

#endif /* TESTS_FUZZ_KEYS_H_ */
