/* SPDX-License-Identifier: Apache-2.0 */

/* An entry of the log: a head of four bytes, a body, a CRC, and for a reading a unit for a mark. */

#ifndef NTRU_STORE_LOG_ENTRY_H_
#define NTRU_STORE_LOG_ENTRY_H_

#include "store/log.h"

#define ENTRY_HEAD     4
#define ENTRY_BODY_MAX 0xfff

/* The ids that are not of enum ntru_kept. */
#define ENTRY_READING 48
#define ENTRY_GAP     0xff /* never stored: bytes that are no entry */

struct log_entry {
	uint32_t at;
	uint32_t next;
	uint16_t len;
	uint8_t id;
	/* The entry before it may be torn. Otherwise that one was read back whole. */
	bool follows_damage;
};

uint32_t ntru_entry_size(const struct ntru_log *log, unsigned int id, size_t len);

/* Reads a head. Returns 0, -ENOENT if it is blank or at `limit`, -EBADMSG or -EIO. */
int ntru_entry_open(const struct ntru_log *log, uint32_t at, uint32_t limit,
		    struct log_entry *entry);

/* The same, but gives damage as an ENTRY_GAP, which reaches to the next whole entry. */
int ntru_entry_next(const struct ntru_log *log, uint32_t at, uint32_t limit,
		    struct log_entry *entry);

/* Checks the CRC, and copies the body unless `body` is NULL. Returns 0, -EBADMSG or -EIO. */
int ntru_entry_read(const struct ntru_log *log, const struct log_entry *entry, uint8_t *body);

/* Writes the entry at entry->at, which must be blank, and sets its `len` and `next`. */
int ntru_entry_write(const struct ntru_log *log, struct log_entry *entry,
		     const struct ntru_log_part *parts, size_t count);

/* For a reading or a gap. Returns 1 if it has no mark of removal, 0, or -EIO. */
int ntru_entry_waits(const struct ntru_log *log, const struct log_entry *entry);

int ntru_entry_mark(const struct ntru_log *log, const struct log_entry *entry);

#endif /* NTRU_STORE_LOG_ENTRY_H_ */
