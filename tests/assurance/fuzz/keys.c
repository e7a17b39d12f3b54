/* SPDX-License-Identifier: Apache-2.0 */

#include "keys.h"

#include "sves/sves.h"

void make_key(struct key *key, const struct ntru_set *set, uint8_t number)
{
	const uint8_t seed[NTRU_SEED_SIZE] = {number};
	const int len =
		ntru_keygen_from_seed(&context, set, seed, &key->key, key->blob, sizeof(key->blob));

	assert_int_equal(len, ntru_set_info(set)->private_key_size);
	key->len = len;
}

const struct key *key_at(size_t index)
{
	static struct key keys[SET_COUNT];
	struct key *key = &keys[index % SET_COUNT];

	if (key->len == 0) {
		make_key(key, ntru_set_at(index % SET_COUNT), 0);
	}
	return key;
}

void mend_element(uint8_t *element, const struct ntru_set *set)
{
	uint16_t h[16 * NTRU_BLOCKS_MAX_] __attribute__((aligned(8))) = {0};
	unsigned int sum = 0;

	ntru_ring_unpack(h, element, set->n);
	for (size_t i = 0; i + 1 < set->n; i++) {
		sum += h[i];
	}
	h[set->n - 1] = (3 - sum) & RING_MASK;
	ntru_ring_pack(element, h, set->n);
}
