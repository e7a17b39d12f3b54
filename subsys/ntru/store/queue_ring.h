/* SPDX-License-Identifier: Apache-2.0 */

/* Which pages of the queue count, what they hold, and which comes next. */

#ifndef NTRU_LINK_QUEUE_RING_H_
#define NTRU_LINK_QUEUE_RING_H_

#include "store/queue_page.h"

/* Reads the queue from the flash, unless it is mounted. */
int ntru_queue_mount(struct ntru_queue *queue);

/* Moves `place` to the start of the next page, which is no later than the head. */
int ntru_queue_next_page(const struct ntru_queue *queue, struct ntru_queue_place *place);

/* As ntru_queue_slot_read(), but a reading that was removed with no mark is SLOT_REMOVED too. */
int ntru_queue_look(const struct ntru_queue *queue, const struct ntru_queue_place *place,
		    struct slot_label *label, uint8_t *data);

/* Makes the next good page the head. The queue is mounted before, and after a success. */
int ntru_queue_turn_page(struct ntru_queue *queue);

#endif /* NTRU_LINK_QUEUE_RING_H_ */
