/* SPDX-License-Identifier: Apache-2.0 */

/* One secret that is often replaced, for a node that has no ntru_partition. */

#ifndef NTRU_OS_SPARE_PAGE_H_
#define NTRU_OS_SPARE_PAGE_H_

#include <ntru/keys.h>

/* Returns the length, or -ENOENT. */
int ntru_spare_load(const struct ntru_key_store *store, uint8_t *secret, size_t size);

/* Destroys the old secret first. -ENOSPC once the page has had its share of wear. */
int ntru_spare_save(const struct ntru_key_store *store, const uint8_t *secret, size_t len);

#endif /* NTRU_OS_SPARE_PAGE_H_ */
