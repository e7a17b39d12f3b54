/* SPDX-License-Identifier: Apache-2.0 */

/* How the log goes from one block to the next. */

#ifndef NTRU_STORE_LOG_RING_H_
#define NTRU_STORE_LOG_RING_H_

#include "store/log_block.h"

/* The readings from some place to the end of the log. */
struct log_census {
	uint32_t first; /* the first that waits, or the end */
	uint32_t waiting;
	uint32_t waiting_bytes;
	uint32_t all;
	uint32_t in_head;
};

/* The first entry at or after `at`, through the queue's blocks. Returns 0, -ENOENT or -EIO. */
int ntru_ring_next(const struct ntru_log *log, uint32_t at, struct log_entry *entry);

int ntru_ring_count(const struct ntru_log *log, uint32_t at, struct log_census *census);

/* Turns until the head has room for `need` bytes. Returns 0, -ENOSPC or -EIO. */
int ntru_ring_make_room(struct ntru_log *log, uint32_t need);

/* Writes an entry in that room. After a failure the head takes no more. */
int ntru_ring_append(struct ntru_log *log, unsigned int id, const struct ntru_log_part *parts,
		     size_t count);

#endif /* NTRU_STORE_LOG_RING_H_ */
