/* SPDX-License-Identifier: Apache-2.0 */

/* What private keys share with public ones. */

#ifndef NTRU_SVES_PUBLIC_KEY_H_
#define NTRU_SVES_PUBLIC_KEY_H_

#include "scheme/blob.h"

/* Finds the set that a blob names, whatever its tag. Returns -EBADMSG or -ENOTSUP if none. */
int ntru_sves_header_read(const struct ntru_set **set, const uint8_t *data, size_t len);

/* Returns -EBADMSG unless this packed element could be a public key. */
int ntru_sves_element_check(const struct ntru_set *set, const uint8_t *element);

#endif /* NTRU_SVES_PUBLIC_KEY_H_ */
