/* SPDX-License-Identifier: Apache-2.0 */

/* The hash of the public key in the specification's HashConfirm, for a key to keep. */

#include "sntrup/operation.h"

#ifdef NTRU_SNTRUP_KEEPS_HASH_

#include "symmetric/hash.h"

/* Not inline, so that its caller's other callees do not start below this state. */
NTRU_NOINLINE int ntru_sntrup_key_hash(const struct ntru_sntrup_set *set, uint8_t *key_hash,
				       const uint8_t *public_key)
{
	const uint8_t domain = SNTRUP_PUBLIC_KEY;
	struct ntru_sha512 hash;

	ntru_sha512_init(&hash);
	ntru_sha512_update(&hash, &domain, 1);
	ntru_sha512_update(&hash, public_key, set->public_key_size);
	return ntru_sha512_final(&hash, key_hash, SNTRUP_HASH_SIZE);
}

#endif
