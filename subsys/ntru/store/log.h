/* SPDX-License-Identifier: Apache-2.0 */

/*
 * All that a node keeps, in one partition: numbered values, and the queue of readings. Both are
 * entries of a log that goes round a ring of blocks. docs/internals/flash.md has the format.
 *
 * Power may fail at any time. Besides the errors that are listed, a call may give -EIO.
 */

#ifndef NTRU_STORE_LOG_H_
#define NTRU_STORE_LOG_H_

#include "store/flash.h"
#include "store/kept.h"
#include "store/queue_page.h"

#define NTRU_LOG_BLOCK_MIN  UINT32_C(4096)
#define NTRU_LOG_BLOCKS_MAX 16
#define NTRU_LOG_SIZE_MAX   (UINT32_C(1) << 24)
/* What a block needs besides the keys: its header, the small values, and a few readings. */
#define NTRU_LOG_BLOCK_OVERHEAD 768
#define NTRU_LOG_SECRET_MAX     59
/* A slot of the vault is as many sectors as make this. */
#define NTRU_LOG_SLOT_MIN 128

/* Set the first three members, and open it. Sets of blocks are masks. */
struct ntru_log {
	struct ntru_flash flash;
	/*
	 * For secrets: sectors of one size in the same chip, with a slot for each and one more.
	 * With a size of 0 they are in the log, or nowhere if `flash` cannot overwrite.
	 */
	struct ntru_flash vault;
	/* A value has been copied, and its old bytes may go at any time. May be NULL. */
	void (*moved)(unsigned int id, uint32_t from, uint32_t to);

	uint32_t starts[NTRU_LOG_BLOCKS_MAX + 1];
	uint8_t blocks;
	uint8_t unit; /* entries start at its multiples */
	uint8_t head; /* the block that takes new entries */
	bool is_closed;
	bool ends_in_damage;
	bool doubts_counters; /* later ones than those that load may have decayed */
	uint16_t queued;      /* blocks that the queue runs through */
	uint16_t bad;
	uint16_t dirty;   /* not known to be erased */
	uint16_t guarded; /* holding an image that is not imported yet */
	uint16_t refusals;
	uint32_t generation;
	uint32_t end;  /* of the head's entries */
	uint32_t tail; /* no reading waits before it */
	uint32_t waiting;
	uint32_t dropped;
	struct slot_label base;   /* what the head's readings are labelled from */
	struct slot_label recent; /* the next head's */
	uint8_t where[NTRU_KEPT_COUNT][3];
};

/* Some of a value: `bytes`, or if that is NULL what the flash holds at `offset`. */
struct ntru_log_part {
	const uint8_t *bytes;
	size_t len;
	uint32_t offset;
};

/*
 * Reads the log. If the partition starts with a node's image, it first makes a new log of that, and
 * erases the image. Otherwise it writes nothing.
 *
 * -EINVAL: the layout is unfit. -ENOENT: there is neither a log nor an image. -EBADMSG: the image
 * is damaged. -ENOTSUP: what is there is of a later version, or of a partition of another size.
 */
int ntru_log_open(struct ntru_log *log);

/* Checks an entry, and tells where its body is. Returns its length, -ENOENT or -EBADMSG. */
int ntru_log_find(const struct ntru_log *log, unsigned int id, uint32_t *offset);

/* Checks a value, and copies it. Returns the same, or -ENOBUFS. */
int ntru_log_load(const struct ntru_log *log, unsigned int id, uint8_t *value, size_t size);

/*
 * Replaces a value. An empty one is none. Fails with -ENOSPC.
 *
 * Once a ticket or a seed is saved, no earlier one is in the flash. Where they could not be
 * destroyed, this fails with -ENOTSUP. Only worn flash may keep an old seed.
 */
int ntru_log_save(struct ntru_log *log, unsigned int id, const uint8_t *value, size_t len);

/* The same, for a value that is not one of those two. */
int ntru_log_save_parts(struct ntru_log *log, unsigned int id, const struct ntru_log_part *parts,
			size_t count);

/* For the store's own files: an entry as it is. `old` gets the offset of the one it replaces. */
int ntru_log_load_body(const struct ntru_log *log, unsigned int id, uint8_t *body, size_t size);
int ntru_log_save_body(struct ntru_log *log, unsigned int id, const struct ntru_log_part *parts,
		       size_t count, uint32_t *old);

/* Erases one block that nothing needs. Returns whether there was one. */
bool ntru_log_tidy(struct ntru_log *log);

/* Makes the functions of <ntru/queue.h> work on the log. Set the queue's node and boot after it. */
void ntru_log_attach(struct ntru_log *log, struct ntru_queue *queue);

#endif /* NTRU_STORE_LOG_H_ */
