/* SPDX-License-Identifier: Apache-2.0 */

/* The readings that the flash has refused, oldest first. All are of this boot. */

#ifndef NTRU_LINK_QUEUE_HELD_H_
#define NTRU_LINK_QUEUE_HELD_H_

#include "store/queue_page.h"

/* Drops the oldest, and counts them, until this one fits. */
void ntru_queue_hold(struct ntru_queue *queue, const struct slot_label *label, const uint8_t *data);

/* Returns the data of the oldest, or NULL if there is none. */
const uint8_t *ntru_queue_held(const struct ntru_queue *queue, struct slot_label *label);

/* Forgets the oldest, if it is this one. Returns whether it was. */
bool ntru_queue_release(struct ntru_queue *queue, uint32_t boot, uint32_t sequence);

#endif /* NTRU_LINK_QUEUE_HELD_H_ */
