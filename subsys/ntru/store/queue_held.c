/* SPDX-License-Identifier: Apache-2.0 */

#include "store/queue_held.h"

#ifdef CONFIG_NTRU_LINK

#include <string.h>

#include "base/bytes.h"

#define HELD_SEQUENCE 0
#define HELD_TIME     4
#define HELD_LEN      9
#define HELD_DATA     10

static void forget_oldest(struct ntru_queue *queue)
{
	const uint8_t size = (uint8_t)(HELD_DATA + queue->held[HELD_LEN]);

	queue->held_count--;
	queue->held_len = (uint8_t)(queue->held_len - size);
	memmove(queue->held, queue->held + size, queue->held_len);
}

void ntru_queue_hold(struct ntru_queue *queue, const struct slot_label *label, const uint8_t *data)
{
	const size_t size = HELD_DATA + (size_t)label->len;

	while (queue->held_len + size > sizeof(queue->held)) {
		forget_oldest(queue);
		queue->overflowed++;
	}

	uint8_t *entry = queue->held + queue->held_len;

	put_be32(entry + HELD_SEQUENCE, label->sequence);
	entry[HELD_TIME] = (uint8_t)(label->taken_ms >> 32);
	put_be32(entry + HELD_TIME + 1, (uint32_t)label->taken_ms);
	entry[HELD_LEN] = label->len;
	if (label->len > 0) {
		memcpy(entry + HELD_DATA, data, label->len);
	}
	queue->held_count++;
	queue->held_len = (uint8_t)(queue->held_len + size);
}

const uint8_t *ntru_queue_held(const struct ntru_queue *queue, struct slot_label *label)
{
	const uint8_t *entry = queue->held;

	if (queue->held_count == 0) {
		return NULL;
	}
	*label = (struct slot_label){
		.taken_ms = (uint64_t)entry[HELD_TIME] << 32 | get_be32(entry + HELD_TIME + 1),
		.boot = queue->boot,
		.sequence = get_be32(entry + HELD_SEQUENCE),
		.len = entry[HELD_LEN],
	};
	return entry + HELD_DATA;
}

bool ntru_queue_release(struct ntru_queue *queue, uint32_t boot, uint32_t sequence)
{
	const bool is_oldest = queue->held_count > 0 && boot == queue->boot &&
			       sequence == get_be32(queue->held + HELD_SEQUENCE);

	if (is_oldest) {
		forget_oldest(queue);
	}
	return is_oldest;
}

#endif /* CONFIG_NTRU_LINK */
