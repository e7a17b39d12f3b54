/* SPDX-License-Identifier: Apache-2.0 */

/* What the keys of all schemes share: the header of a blob, and the fingerprint. */

#ifndef NTRU_SCHEME_BLOB_H_
#define NTRU_SCHEME_BLOB_H_

#include "scheme/set.h"

/* A tag, the length of the OID, and the set's OID. */
#define BLOB_HEADER_SIZE (2 + BLOB_OID_SIZE)

enum {
	BLOB_TAG_PUBLIC = 0x01,
	BLOB_TAG_PRIVATE = 0x02,
};

void ntru_blob_header_write(uint8_t *out, uint8_t tag, const struct ntru_set *set);

/* Points `key` at an element, and works out its fingerprint. */
int ntru_scheme_public_key_set(struct ntru_public_key *key, const struct ntru_set *set,
			       const uint8_t *element);

#endif /* NTRU_SCHEME_BLOB_H_ */
