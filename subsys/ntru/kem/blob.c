/* SPDX-License-Identifier: Apache-2.0 */

#include "scheme/blob.h"

#include <string.h>

void ntru_blob_header_write(uint8_t *out, uint8_t tag, const struct ntru_set *set)
{
	out[0] = tag;
	out[1] = BLOB_OID_SIZE;
	memcpy(out + 2, set->oid, BLOB_OID_SIZE);
}

int ntru_scheme_public_key_set(struct ntru_public_key *key, const struct ntru_set *set,
			       const uint8_t *element)
{
	uint8_t header[BLOB_HEADER_SIZE];
	struct ntru_hash hash;
	int error;

	ntru_blob_header_write(header, BLOB_TAG_PUBLIC, set);
	ntru_hash_init(&hash, &ntru_sha256);
	ntru_hash_update(&hash, header, sizeof(header));
	ntru_hash_update(&hash, element,
			 SET_IS(set, SVES) ? set->info.ciphertext_size
					   : set->info.public_key_size - BLOB_HEADER_SIZE);
	error = ntru_hash_final(&hash, key->fingerprint);
	key->set = error == 0 ? set : NULL;
	key->element = error == 0 ? element : NULL;
	return error;
}
