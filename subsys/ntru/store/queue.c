/* SPDX-License-Identifier: Apache-2.0 */

/* Readings wait in a ring of pages or in a medium, and behind those, in RAM, any that it refused.
 */

#include <ntru/queue.h>

#ifdef CONFIG_NTRU_LINK

#include <errno.h>
#include <string.h>

#include "store/queue_held.h"
#include "store/queue_medium.h"
#include "store/queue_ring.h"

/* A page is left once it has refused one reading in so many slots. */
#define SLOT_TRIES 3
/* The page of a cursor that has left the flash. */
#define IN_RAM UINT16_MAX

static int mount(struct ntru_queue *queue)
{
	if (queue == NULL) {
		return -EINVAL;
	}
	/* Nothing has been pushed, so all of the count is from earlier boots. */
	if (queue->sequence == 0 && !queue->boot_is_checked) {
		queue->overflowed = queue->unrecorded;
	}
	return queue->medium != NULL ? 0 : ntru_queue_mount(queue);
}

static bool is_unfit(int err)
{
	return err == -EINVAL || err == -ENOTSUP || err == -EPERM;
}

static uint32_t dropped(const struct ntru_queue *queue)
{
	return queue->overflowed + (queue->medium != NULL
					    ? queue->medium->dropped(queue->medium_user)
					    : queue->retired + queue->damaged);
}

/*
 * A reset would drop what is held. One reading alone is left out, so that a dead queue on a working
 * link does not wear out the other store too.
 */
static void keep_count(struct ntru_queue *queue)
{
	const uint32_t count = queue->overflowed + (queue->held_count > 1 ? queue->held_count : 0U);

	if (count != queue->unrecorded) {
		queue->unrecorded = count;
		if (queue->keep_unrecorded != NULL) {
			queue->keep_unrecorded(count);
		}
	}
}

int ntru_queue_status(struct ntru_queue *queue, struct ntru_queue_status *status)
{
	int err = status == NULL ? -EINVAL : mount(queue);

	if (err == 0 && queue->medium != NULL) {
		err = queue->medium->status(queue->medium_user, queue->data_size, status);
		status->waiting += queue->held_count;
		status->dropped += queue->overflowed;
	} else if (err == 0) {
		const uint32_t pages = queue->flash.page_count - 2U;

		*status = (struct ntru_queue_status){
			.waiting = queue->waiting + queue->held_count,
			.dropped = dropped(queue),
			.capacity = queue->slots *
				    (pages > queue->bad_pages ? pages - queue->bad_pages : 0),
		};
	}
	return err;
}

/* Returns 0 if the head's slot holds the reading, 1 if it refused, or the error of a read. */
static int try_slot(struct ntru_queue *queue, const struct slot_label *label, const uint8_t *data)
{
	struct slot_label found;
	int state = SLOT_WAITING;

	if (ntru_queue_slot_write(&queue->flash, &queue->head, label, data) != 0) {
		state = ntru_queue_slot_read(&queue->flash, &queue->head, &found, NULL);
	}
	/* With the mark, what the write left does not count as a dropped reading. */
	if (state == SLOT_DAMAGED) {
		(void)ntru_queue_slot_mark(&queue->flash, &queue->head, SLOT_REMOVED);
	}
	queue->head.slot++;
	if (state == SLOT_WAITING) {
		queue->waiting++;
		queue->refusals = 0;
		return 0;
	}
	/* After a failure only the flash knows what happened. */
	queue->mounted = false;
	return state < 0 ? state : 1;
}

static int try_page(struct ntru_queue *queue, const struct slot_label *label, const uint8_t *data)
{
	const struct ntru_queue_place *head = &queue->head;
	int result = 1;

	for (int tries = 0; result == 1 && tries < SLOT_TRIES && head->slot < head->slots &&
			    head->data_size == queue->data_size;
	     tries++) {
		result = try_slot(queue, label, data);
	}
	return result;
}

static int store(struct ntru_queue *queue, const struct slot_label *label, const uint8_t *data)
{
	int result = queue->is_frozen ? -EIO : mount(queue);

	if (result == 0 && queue->medium != NULL) {
		return queue->medium->push(queue->medium_user, label, data);
	}
	if (result == 0) {
		result = try_page(queue, label, data);
	}
	if (result != 1) {
		return result;
	}
	result = mount(queue);
	if (result == 0 && queue->keeps_format && queue->head.data_size != queue->data_size) {
		return -EIO;
	}
	if (result == 0) {
		result = ntru_queue_turn_page(queue);
	}
	if (result == 0) {
		result = try_page(queue, label, data);
	}
	return result == 1 ? -EIO : result;
}

/* What is held goes first, to keep the order. */
static int store_held(struct ntru_queue *queue)
{
	for (;;) {
		struct slot_label label;
		int err = mount(queue);
		const uint8_t *data = ntru_queue_held(queue, &label);

		if (err == 0 && data != NULL) {
			err = store(queue, &label, data);
		}
		if (err != 0 || data == NULL) {
			return err;
		}
		ntru_queue_release(queue, label.boot, label.sequence);
	}
}

int ntru_queue_push(struct ntru_queue *queue, const void *data, size_t len, uint64_t now_ms)
{
	int err = data == NULL && len > 0 ? -EINVAL : mount(queue);

	if (queue == NULL || is_unfit(err)) {
		return err;
	}
	if (len > queue->data_size) {
		return -EMSGSIZE;
	}
	if (queue->sequence == UINT32_MAX) {
		return -EOVERFLOW;
	}
	if (err == 0) {
		err = store_held(queue);
	}

	const struct slot_label label = {
		.taken_ms = now_ms,
		.boot = queue->boot,
		.sequence = queue->sequence++,
		.len = (uint8_t)len,
	};

	if (err == 0) {
		err = store(queue, &label, data);
	}
	if (err != 0) {
		ntru_queue_hold(queue, &label, data);
	}
	keep_count(queue);
	return err;
}

int ntru_queue_push_fitted(struct ntru_queue *queue, const void *data, size_t len, uint64_t now_ms)
{
	const int err = mount(queue);

	if (queue == NULL || len > NTRU_READING_DATA_MAX) {
		return queue == NULL ? -EINVAL : -EMSGSIZE;
	}
	if (queue->medium != NULL) {
		queue->data_size = len > queue->data_size ? (uint8_t)len : queue->data_size;
		return ntru_queue_push(queue, data, len, now_ms);
	}
	/* Each step leaves the rest of a page unused, so after the second they double. */
	if (len > queue->longest) {
		const size_t doubled = queue->steps > 1 ? 2U * queue->longest : 0;
		const size_t wanted = len > doubled ? len : doubled;

		queue->longest =
			wanted < NTRU_READING_DATA_MAX ? (uint8_t)wanted : NTRU_READING_DATA_MAX;
		queue->steps++;
	}

	const struct ntru_queue_place *head = &queue->head;
	const bool stays = err == 0 && head->data_size >= queue->longest &&
			   (head->slot < head->slots || queue->keeps_format);
	const uint8_t size = stays ? head->data_size : queue->longest;

	if (size != queue->data_size) {
		queue->data_size = size;
		queue->mounted = false;
	}
	return ntru_queue_push(queue, data, len, now_ms);
}

static bool at_head(const struct ntru_queue *queue, const struct ntru_queue_place *place)
{
	return place->generation == queue->head.generation && place->slot >= queue->head.slot;
}

/* Moves `place` to a waiting reading, and reads it. Notes whether it passed a damaged slot. */
static int advance(struct ntru_queue *queue, struct ntru_queue_place *place,
		   struct slot_label *label, uint8_t *data, bool *passed_damage)
{
	int err = mount(queue);

	while (err == 0 && !at_head(queue, place)) {
		if (place->slot >= place->slots) {
			err = ntru_queue_next_page(queue, place);
			continue;
		}

		const int state = ntru_queue_look(queue, place, label, data);

		if (state < 0 || state == SLOT_WAITING) {
			err = state < 0 ? state : 0;
			break;
		}
		*passed_damage = *passed_damage || state == SLOT_DAMAGED;
		place->slot++;
	}
	if (err != 0) {
		queue->mounted = false;
	}
	return err;
}

/* Reads the oldest reading that is in flash, and sets `after` to the place behind it. */
static int seek(struct ntru_queue *queue, struct ntru_queue_place *after, struct slot_label *label,
		uint8_t *data)
{
	bool recount = false;

	if (queue->medium != NULL) {
		after->generation = 0;
		(void)mount(queue);
		return queue->medium->peek(queue->medium_user, &after->generation, label, data);
	}

	int err = advance(queue, &queue->tail, label, data, &recount);

	/*
	 * The slot may have decayed since it was counted as waiting. The count can find another
	 * head, if a header has decayed too, so the tail starts again with it.
	 */
	if (err == 0 && recount) {
		queue->mounted = false;
		err = advance(queue, &queue->tail, label, data, &recount);
	}
	*after = queue->tail;
	after->slot++;
	return err == 0 && at_head(queue, &queue->tail) ? -ENOENT : err;
}

static int peek_oldest(struct ntru_queue *queue, struct ntru_queue_place *cursor,
		       struct slot_label *label, uint8_t *data)
{
	const int err = seek(queue, cursor, label, data);

	if (err == 0) {
		queue->peeked = (struct ntru_queue_mark){queue->tail.generation, queue->tail.slot};
	} else {
		const uint8_t *held = is_unfit(err) ? NULL : ntru_queue_held(queue, label);

		*cursor = (struct ntru_queue_place){.page = held == NULL ? 0 : IN_RAM};
		if (held == NULL) {
			return err;
		}
		memcpy(data, held, label->len);
		queue->peeked = (struct ntru_queue_mark){0};
	}
	queue->peeked_boot = label->boot;
	queue->peeked_sequence = label->sequence;
	return 0;
}

static int peek_later(struct ntru_queue *queue, struct ntru_queue_place *cursor,
		      struct slot_label *label, uint8_t *data)
{
	if (queue->medium != NULL) {
		return queue->medium->peek(queue->medium_user, &cursor->generation, label, data);
	}

	const int err = cursor->generation > queue->head.generation
				? -ENOENT
				: advance(queue, cursor, label, data, &(bool){false});

	if (err != 0 || at_head(queue, cursor)) {
		return err != 0 ? err : -ENOENT;
	}
	cursor->slot++;
	return 0;
}

int ntru_queue_peek_next(struct ntru_queue *queue, struct ntru_queue_place *cursor,
			 struct ntru_reading *reading, uint64_t now_ms)
{
	struct slot_label label = {0};

	if (queue == NULL || cursor == NULL || reading == NULL) {
		return -EINVAL;
	}

	const int err = cursor->page == IN_RAM ? -ENOENT
			: cursor->generation == 0
				? peek_oldest(queue, cursor, &label, reading->data)
				: peek_later(queue, cursor, &label, reading->data);

	if (err != 0) {
		return err;
	}

	const uint64_t age = now_ms - label.taken_ms;
	const bool known = label.boot == queue->boot && age < NTRU_AGE_UNKNOWN;

	reading->node = queue->node;
	reading->boot = label.boot;
	reading->sequence = label.sequence;
	reading->taken_ms = label.taken_ms;
	reading->age_ms = known ? (uint32_t)age : NTRU_AGE_UNKNOWN;
	reading->dropped = dropped(queue);
	reading->len = label.len;
	return 0;
}

int ntru_queue_peek(struct ntru_queue *queue, struct ntru_reading *reading, uint64_t now_ms)
{
	return ntru_queue_peek_next(queue, &(struct ntru_queue_place){0}, reading, now_ms);
}

/* A queue of version 1 may hold two readings of one name. An acknowledgement is for one alone. */
static bool is_namesake(const struct ntru_queue *queue, const struct slot_label *oldest)
{
	return oldest->boot != queue->boot && oldest->boot == queue->peeked_boot &&
	       oldest->sequence == queue->peeked_sequence &&
	       (queue->peeked.generation != queue->tail.generation ||
		queue->peeked.slot != queue->tail.slot);
}

int ntru_queue_remove(struct ntru_queue *queue, uint32_t boot, uint32_t sequence)
{
	struct slot_label oldest = {0};
	int err = mount(queue);

	if (queue == NULL || is_unfit(err)) {
		return err;
	}
	/* A removal may hide that readings have vanished, so a header must count them first. */
	if (err == 0 && queue->has_vanished && queue->head.slot == queue->head.slots) {
		(void)ntru_queue_turn_page(queue);
	}
	err = seek(queue, &(struct ntru_queue_place){0}, &oldest, NULL);
	if (err != 0 && ntru_queue_release(queue, boot, sequence)) {
		keep_count(queue);
		return 0;
	}
	if (err != 0) {
		return err;
	}
	if (oldest.boot != boot || oldest.sequence != sequence || is_namesake(queue, &oldest)) {
		return -ENOENT;
	}
	if (queue->medium != NULL) {
		return queue->medium->remove(queue->medium_user);
	}
	err = ntru_queue_slot_mark(&queue->flash, &queue->tail, SLOT_REMOVED);
	queue->tail.slot++;
	queue->waiting--;
	queue->settled = queue->tail.generation;
	if (err == 0) {
		return 0;
	}
	/* A reading that takes no mark must not hold up the rest. */
	queue->acknowledged = (struct ntru_queue_mark){queue->tail.generation, queue->tail.slot};
	queue->mounted = false;
	return mount(queue);
}

#endif /* CONFIG_NTRU_LINK */
