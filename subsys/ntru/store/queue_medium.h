/* SPDX-License-Identifier: Apache-2.0 */

/* Where a queue's readings are, if not in pages of its own. Each returns 0 or a negative errno. */

#ifndef NTRU_STORE_QUEUE_MEDIUM_H_
#define NTRU_STORE_QUEUE_MEDIUM_H_

#include "store/queue_page.h"

struct ntru_queue_medium {
	int (*status)(void *user, uint8_t data_size, struct ntru_queue_status *status);
	int (*push)(void *user, const struct slot_label *label, const uint8_t *data);
	/* The first reading from `place`, which starts at 0 and moves on. `data` may be NULL. */
	int (*peek)(void *user, uint32_t *place, struct slot_label *label, uint8_t *data);
	/* The oldest, which has just been peeked. */
	int (*remove)(void *user);
	uint32_t (*dropped)(const void *user);
};

#endif /* NTRU_STORE_QUEUE_MEDIUM_H_ */
