/* SPDX-License-Identifier: Apache-2.0 */

/* The records of a key store. Each has a kind and a number, and is never changed in place. */

#ifndef NTRU_OS_KEY_STORE_H_
#define NTRU_OS_KEY_STORE_H_

#include <zephyr/storage/flash_map.h>

#include <ntru/keys.h>

#include "store/record.h"

struct ntru_stored {
	const uint8_t *record;
	size_t record_len;
	uint32_t number;
	const uint8_t *content;
	size_t len;
};

struct ntru_span {
	const uint8_t *bytes;
	size_t len;
};

/* Checks a record anywhere in memory. Returns 0 or an error of ntru_record_open(). */
int ntru_stored_parse(struct ntru_stored *stored, enum ntru_record_kind kind, const uint8_t *data,
		      size_t size);

/* Each of these returns whether it found a whole record of this kind. Start `cursor` at 0. */
bool ntru_stored_next(const struct ntru_key_store *store, enum ntru_record_kind kind,
		      size_t *cursor, struct ntru_stored *found);
bool ntru_stored_find(const struct ntru_key_store *store, enum ntru_record_kind kind,
		      uint32_t number, struct ntru_stored *found);
/* The one with the highest number that is at most `limit`. */
bool ntru_stored_newest(const struct ntru_key_store *store, enum ntru_record_kind kind,
			uint32_t limit, struct ntru_stored *found);

/* Writes a record whose content is the parts, end to end. Returns 0, -ENOSPC or -EIO. */
int ntru_stored_add(const struct ntru_key_store *store, enum ntru_record_kind kind, uint32_t number,
		    const struct ntru_span *parts, size_t part_count);

/* Returns 0 or -EIO. */
int ntru_stored_erase(const struct ntru_key_store *store, const struct ntru_stored *stored);

/* Erases all of this kind but the newest. Returns 0 or -EIO. */
int ntru_stored_erase_older(const struct ntru_key_store *store, enum ntru_record_kind kind);

bool ntru_stored_is_free(const struct ntru_key_store *store, size_t page);

/* Erases each page that holds part of a record. Returns 0 or -EIO. */
int ntru_stored_erase_remains(const struct ntru_key_store *store);

#endif /* NTRU_OS_KEY_STORE_H_ */
