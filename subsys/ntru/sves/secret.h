/* SPDX-License-Identifier: Apache-2.0 */

/* The two encodings of F in a private key: its positions, or its coefficients five to a byte. */

#ifndef NTRU_SVES_SECRET_H_
#define NTRU_SVES_SECRET_H_

#include "sves/sves.h"

/*
 * Further tags of a private blob, and the values of ntru_private_key::form. After BLOB_TAG_PRIVATE,
 * F is in the form that ntru_sves_default_form() gives.
 */
enum {
	SVES_TAG_TRITS = 0xfe,
	SVES_TAG_INDICES = 0xff,
};

NTRU_INLINE bool sves_is_private_tag(const uint8_t *data, size_t len)
{
	return len > 0 && (data[0] == BLOB_TAG_PRIVATE || data[0] == SVES_TAG_TRITS ||
			   data[0] == SVES_TAG_INDICES);
}

uint8_t ntru_sves_default_form(const struct ntru_set *set);

/* How many bytes F takes in a form that the set has. */
size_t ntru_sves_secret_size(const struct ntru_set *set, uint8_t form);

/* Whether F takes exactly `len` bytes in this form. */
int ntru_sves_secret_fits(const struct ntru_set *set, uint8_t form, size_t len);

/* Encodes `positions` in the default form. Overwrites the scratch. */
void ntru_sves_secret_write(struct ntru_workspace *ws, const struct ntru_set *set, uint8_t *out);

/* Nonzero, and secret, unless the key's F is one that key generation could have written. */
uint32_t ntru_sves_secret_check(struct ntru_workspace *ws, const struct ntru_private_key *key);

/* Decodes a checked F into `positions`. Overwrites `trits` and the scratch. */
void ntru_sves_secret_read(struct ntru_workspace *ws, const struct ntru_private_key *key);

#endif /* NTRU_SVES_SECRET_H_ */
