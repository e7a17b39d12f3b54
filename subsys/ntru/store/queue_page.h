/* SPDX-License-Identifier: Apache-2.0 */

/* What a page of the queue holds: a header, then slots of one size. See docs/reference/queue.md. */

#ifndef NTRU_LINK_QUEUE_PAGE_H_
#define NTRU_LINK_QUEUE_PAGE_H_

#include <ntru/queue.h>

struct page_header {
	uint32_t generation;
	uint32_t dropped;
	uint16_t unused; /* slots at the end of the last head that were left blank */
	uint8_t skipped; /* bad pages between the last head and this page */
	uint8_t data_size;
};

enum slot_state {
	SLOT_BLANK,
	SLOT_WAITING,
	SLOT_REMOVED,
	SLOT_VOID,    /* marked as removed, and no reading */
	SLOT_DAMAGED, /* by a power cut in its write, or later */
};

/* All of a reading but its data. */
struct slot_label {
	uint64_t taken_ms;
	uint32_t boot;
	uint32_t sequence;
	uint8_t len;
};

/* Checks the queue's public members, and sets slot_size and slots. */
int ntru_queue_measure(struct ntru_queue *queue);

/* How many slots for this data size fit a page. */
uint16_t ntru_queue_slots(const struct ntru_queue_flash *flash, uint8_t data_size);

/* Returns 0, -ENOENT if the page has no sound header, -ENOTSUP, or the error of the flash. */
int ntru_queue_header_read(const struct ntru_queue_flash *flash, uint16_t page,
			   struct page_header *header);

int ntru_queue_header_write(const struct ntru_queue_flash *flash, uint16_t page,
			    const struct page_header *header);

int ntru_queue_page_erase(const struct ntru_queue_flash *flash, uint16_t page);

/*
 * Returns a slot_state or an error. For SLOT_WAITING and SLOT_REMOVED it fills in `label`, and
 * `data` unless that is NULL.
 */
int ntru_queue_slot_read(const struct ntru_queue_flash *flash, const struct ntru_queue_place *place,
			 struct slot_label *label, uint8_t *data);

int ntru_queue_slot_write(const struct ntru_queue_flash *flash,
			  const struct ntru_queue_place *place, const struct slot_label *label,
			  const uint8_t *data);

/* `state` is SLOT_REMOVED or SLOT_DAMAGED. */
int ntru_queue_slot_mark(const struct ntru_queue_flash *flash, const struct ntru_queue_place *place,
			 enum slot_state state);

#endif /* NTRU_LINK_QUEUE_PAGE_H_ */
