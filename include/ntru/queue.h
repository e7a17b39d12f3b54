/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief A node's readings, kept in flash until the gateway has acknowledged them.
 *
 * Push each reading, send what ntru_queue_peek() gives, and remove it once it is acknowledged.
 * Power may fail at any time: a reading whose push returned 0 is then still there, or was removed,
 * or is counted as dropped. A full queue drops its oldest page. Bad pages are skipped, and a
 * reading that the flash refuses waits in RAM. docs/reference/queue.md has the bound, the wear and
 * the format.
 *
 * Needs CONFIG_NTRU_LINK; <ntru/queue_flash.h> binds it to a Zephyr partition. A queue serves one
 * thread. After an error of the flash, the next call reads the queue from flash again.
 */

#ifndef NTRU_QUEUE_H_
#define NTRU_QUEUE_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <ntru/check.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The most data in one reading. */
#ifdef CONFIG_NTRU_READING_DATA_MAX
#define NTRU_READING_DATA_MAX CONFIG_NTRU_READING_DATA_MAX
#else
#define NTRU_READING_DATA_MAX 64
#endif

/** The age of a reading from an earlier boot, or of one that is over 49 days old. */
#define NTRU_AGE_UNKNOWN UINT32_MAX

/** Boot and sequence name a reading within its queue. docs/reference/gateway.md says what a
 * duplicate is. */
struct ntru_reading {
	uint32_t node;
	uint32_t boot;
	uint32_t sequence; /**< From 0 in each boot. */
	uint32_t age_ms;   /**< From its push to this peek, or #NTRU_AGE_UNKNOWN. */
	uint32_t dropped;  /**< How many readings the queue has dropped in its life. It wraps. */
	uint64_t taken_ms; /**< The `now_ms` of its push. */
	uint8_t len;       /**< How much of @ref data counts, as it was pushed. */
	uint8_t data[NTRU_READING_DATA_MAX];
};

/** Pages of NOR flash. Offsets count from the first. Callbacks return 0 or a negative errno. */
struct ntru_queue_flash {
	int (*read)(const void *user, uint32_t offset, uint8_t *data, size_t len);
	/** Whole, aligned write blocks, each at most once between erases. */
	int (*write)(const void *user, uint32_t offset, const uint8_t *data, size_t len);
	int (*erase)(const void *user, uint32_t offset, uint32_t len);
	const void *user;
	uint32_t page_size;
	uint16_t page_count; /**< At least 3. */
	uint8_t write_block; /**< 1, 2, 4, 8, 16 or 32 bytes. */
	uint8_t erased;      /**< What an erased byte reads as; mostly 0xff. */
};

/** A queue. Once in each boot, set the first four members, and start the rest at zero. */
struct ntru_queue {
	struct ntru_queue_flash flash;
	uint32_t node;
	/**
	 * Different after each reset, as from ntru_count_boot(). The queue raises it above every
	 * boot that it finds in the flash, so a count that started again confuses no readings.
	 */
	uint32_t boot;
	uint8_t data_size; /**< The most data in a new reading. Each takes this much flash. */
	/** @cond INTERNAL */
	const struct ntru_queue_medium *medium; /* in place of `flash` */
	void *medium_user;
	bool mounted;
	bool boot_is_checked;
	bool has_vanished; /* a page that was cut off in its erase counts as dropped */
	uint16_t slot_size;
	uint16_t slots;
	struct ntru_queue_place {
		uint32_t generation;
		uint16_t page;
		uint16_t slot;
		uint16_t slots; /* of this page */
		uint8_t data_size;
		bool headless;
	} head, tail;
	struct ntru_queue_mark {
		uint32_t generation;
		uint16_t slot;
	} peeked, acknowledged;
	uint32_t peeked_boot;
	uint32_t peeked_sequence;
	uint32_t sequence;
	uint32_t waiting;
	uint32_t retired;
	uint32_t damaged;
	uint32_t settled;
	uint32_t overflowed;
	uint16_t refusals;
	uint16_t bad_pages;
	uint8_t longest; /* the slot that this boot's fitted readings need */
	uint8_t steps;   /* how often that has grown */
	uint8_t held_count;
	uint8_t held_len;
	uint8_t held[10 + NTRU_READING_DATA_MAX];
	/** @endcond */
	/** While set, a reading that needs a page of another data size waits in RAM. */
	bool keeps_format;
	/** While set, every new reading waits in RAM. */
	bool is_frozen;
	/** Drops that the queue's flash has refused to record. Start it at what was last kept. */
	uint32_t unrecorded;
	/** Keep a new value of @ref unrecorded somewhere else, for the next boot. May be NULL. */
	void (*keep_unrecorded)(uint32_t count);
};

/** Counts of readings. */
struct ntru_queue_status {
	uint32_t waiting;  /**< Pushed, and neither removed nor dropped. */
	uint32_t dropped;  /**< For want of room, or damaged in flash, in the queue's life. */
	uint32_t capacity; /**< Nothing is dropped for want of room while fewer are waiting. */
};

/**
 * Find out what the queue holds. The first call of any function reads the flash, and may give:
 *
 * @retval -EINVAL  The flash or the data size is unfit.
 * @retval -ENOTSUP The flash holds a queue of a later version, or of another count of pages or
 *                  write block. It is left alone. One of another data size opens.
 */
NTRU_MUST_CHECK int ntru_queue_status(struct ntru_queue *queue, struct ntru_queue_status *status);

/**
 * Store a reading under the next sequence number.
 *
 * @param now_ms Milliseconds since this boot.
 * @retval -EMSGSIZE @p len is above ntru_queue::data_size.
 * @retval -EIO      The flash did not keep it. After any error of the flash the reading waits in
 *                   RAM, and is peeked and removed like the others: do not push it again.
 */
NTRU_MUST_CHECK int ntru_queue_push(struct ntru_queue *queue, const void *data, size_t len,
				    uint64_t now_ms);

/**
 * ntru_queue_push(), for readings of up to #NTRU_READING_DATA_MAX bytes. It sets
 * ntru_queue::data_size itself: each new page gets slots for the longest reading of this boot.
 * A longer one starts the next page, and from the second such on, the slots double.
 */
NTRU_MUST_CHECK int ntru_queue_push_fitted(struct ntru_queue *queue, const void *data, size_t len,
					   uint64_t now_ms);

/** Read the oldest reading, and leave it in the queue. @retval -ENOENT The queue is empty. */
NTRU_MUST_CHECK int ntru_queue_peek(struct ntru_queue *queue, struct ntru_reading *reading,
				    uint64_t now_ms);

/**
 * Look ahead: read the reading after the one that @p cursor was last moved to. Of the readings that
 * wait in RAM, it gives only one that is the oldest of all.
 *
 * @param[in,out] cursor Start it at zero, for the oldest. Any write to the flash ends its use.
 * @retval -ENOENT There are no more.
 */
NTRU_MUST_CHECK int ntru_queue_peek_next(struct ntru_queue *queue, struct ntru_queue_place *cursor,
					 struct ntru_reading *reading, uint64_t now_ms);

/**
 * Remove the oldest reading, if it is the one named. If its page takes no mark of that, the
 * reading may come again after a reset.
 *
 * @retval -ENOENT It is not: it was removed before, or dropped since the peek. Just carry on.
 */
NTRU_MUST_CHECK int ntru_queue_remove(struct ntru_queue *queue, uint32_t boot, uint32_t sequence);

#ifdef __cplusplus
}
#endif

#endif /* NTRU_QUEUE_H_ */
