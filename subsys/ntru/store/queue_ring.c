/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The pages form a ring. Each new page has the next generation, and the newest is the head. The
 * page after the head is the spare, which holds nothing that counts, and only it is erased. Writing
 * its header makes it the head, makes the oldest page the spare, and adds what still waited there
 * to the count of drops, all in one step. So there is no moment at which a power cut loses a
 * reading without counting it.
 *
 * A spare that fails is skipped, with its generation, and the new head's header says so. That takes
 * the erase of a page that counts. If the power fails then, its readings have vanished uncounted.
 * But a page behind the head is full unless the next header says otherwise, so its blank slots
 * stand for them.
 *
 * `head` is the next slot to write, and no reading waits before `tail`. `retired` is the count of
 * drops in the head's header; `damaged` counts the slots that will join it when their pages go.
 * Readings leave in order, so none waited in a page before that of generation `settled`.
 */

#include "store/queue_ring.h"

#ifdef CONFIG_NTRU_LINK

#include <errno.h>

#include "store/queue_held.h"

/* While the flash refuses every page, the tries thin out to one in this many. */
#define REFUSALS_MAX 512

static struct ntru_queue_place page_after(const struct ntru_queue *queue,
					  struct ntru_queue_place place)
{
	return (struct ntru_queue_place){
		.generation = place.generation + 1,
		.page = place.page + 1 == queue->flash.page_count ? 0 : (uint16_t)(place.page + 1),
	};
}

/* The start of the oldest page that counts. There must be a head. */
static struct ntru_queue_place oldest_page(const struct ntru_queue *queue)
{
	const uint16_t pages = queue->flash.page_count;
	const struct ntru_queue_place *head = &queue->head;
	const uint16_t back =
		(uint16_t)(head->generation < pages ? head->generation - 1 : pages - 2U);

	return (struct ntru_queue_place){
		.generation = head->generation - back,
		.page = (uint16_t)(head->page >= back ? head->page - back
						      : head->page + (pages - back)),
	};
}

/* -ENOENT unless the page has a sound header of the place's generation. */
static int header_of(const struct ntru_queue *queue, const struct ntru_queue_place *place,
		     struct page_header *header)
{
	const int err = ntru_queue_header_read(&queue->flash, place->page, header);

	return err == 0 && header->generation != place->generation ? -ENOENT : err;
}

/* Finds the page's size of data, and how many of its slots count: none, if it was skipped. */
static int open_page(const struct ntru_queue *queue, struct ntru_queue_place *place)
{
	struct page_header header;
	int err = header_of(queue, place, &header);

	place->headless = err != 0;
	place->data_size = err == 0 ? header.data_size : queue->data_size;
	place->slots = ntru_queue_slots(&queue->flash, place->data_size);
	if (err != 0 && err != -ENOENT) {
		return err;
	}

	struct ntru_queue_place later = *place;

	for (err = -ENOENT; err == -ENOENT && later.generation < queue->head.generation;) {
		later = page_after(queue, later);
		err = header_of(queue, &later, &header);
	}
	if (err == 0) {
		const uint32_t between = later.generation - place->generation - 1;

		if (between < header.skipped) {
			place->slots = 0;
		} else if (between == header.skipped && header.unused <= place->slots) {
			place->slots = (uint16_t)(place->slots - header.unused);
		}
	}
	return err == -ENOENT ? 0 : err;
}

int ntru_queue_next_page(const struct ntru_queue *queue, struct ntru_queue_place *place)
{
	*place = page_after(queue, *place);
	return open_page(queue, place);
}

int ntru_queue_look(const struct ntru_queue *queue, const struct ntru_queue_place *place,
		    struct slot_label *label, uint8_t *data)
{
	const struct ntru_queue_mark *until = &queue->acknowledged;
	const int state = ntru_queue_slot_read(&queue->flash, place, label, data);
	const bool is_behind = place->generation == until->generation
				       ? place->slot < until->slot
				       : place->generation < until->generation;

	return state == SLOT_WAITING && is_behind ? SLOT_REMOVED : state;
}

struct census {
	uint32_t highest_boot;
	uint16_t waiting;
	uint16_t removed;
	uint16_t damaged;
	uint16_t vanished;
	uint16_t used; /* one above the last slot that is not blank */
	uint16_t a_waiting_slot;
	bool has_this_boot;
};

/* Opens the page too. */
static int count_page(struct ntru_queue *queue, struct ntru_queue_place *page,
		      struct census *census)
{
	const int err = open_page(queue, page);
	struct ntru_queue_place place = *page;
	uint16_t blank = 0;

	*census = (struct census){0};
	for (place.slot = 0; err == 0 && place.slot < place.slots; place.slot++) {
		struct slot_label label = {0};
		const int state = ntru_queue_look(queue, &place, &label, NULL);

		if (state < 0) {
			return state;
		}
		if (state == SLOT_BLANK) {
			blank++;
			continue;
		}
		census->used = (uint16_t)(place.slot + 1);
		if (state == SLOT_WAITING) {
			census->waiting++;
			census->a_waiting_slot = place.slot;
		} else if (state == SLOT_REMOVED) {
			census->removed++;
		} else if (state == SLOT_DAMAGED) {
			census->damaged++;
		}
		if (state == SLOT_WAITING || state == SLOT_REMOVED) {
			census->has_this_boot |= label.boot == queue->boot;
			if (label.boot > census->highest_boot) {
				census->highest_boot = label.boot;
			}
			/* A write that failed may still have stored its reading. */
			if (queue->boot_is_checked) {
				ntru_queue_release(queue, label.boot, label.sequence);
			}
		}
	}
	if (place.generation < queue->head.generation) {
		census->vanished = place.headless ? blank : (uint16_t)(place.slots - census->used);
	}
	return err;
}

/* What the count of drops gains when this page goes. */
static uint32_t loss_of(const struct ntru_queue *queue, const struct ntru_queue_place *page,
			const struct census *census)
{
	return (uint32_t)census->waiting + census->damaged +
	       (page->generation >= queue->settled ? census->vanished : 0U);
}

/* Counts the page that stops counting once `head` is the head: none, until the ring is full. */
static int count_leaving(struct ntru_queue *queue, const struct ntru_queue_place *head,
			 struct ntru_queue_place *leaving, struct census *census)
{
	*census = (struct census){0};
	*leaving = page_after(queue, *head);
	leaving->generation -= queue->flash.page_count;
	return head->generation < queue->flash.page_count ? 0 : count_page(queue, leaving, census);
}

/* Readings of a later generation than any header's mean that the true head's has decayed. */
static int find_headless_head(struct ntru_queue *queue)
{
	struct ntru_queue_place next = queue->head;
	uint32_t dropped = queue->retired;

	for (uint16_t step = 1; step < queue->flash.page_count; step++) {
		struct ntru_queue_place leaving;
		struct page_header header;
		struct census census;

		next = page_after(queue, next);
		if (next.generation == 0) {
			break; /* No generation follows the last that a header can hold. */
		}
		if (step > 1 && ntru_queue_header_read(&queue->flash, next.page, &header) == 0) {
			continue;
		}

		int err = count_page(queue, &next, &census);

		if (err != 0) {
			return err;
		}
		if (census.waiting == 0) {
			continue;
		}
		for (struct ntru_queue_place passed = queue->head;
		     err == 0 && passed.generation != next.generation;) {
			passed = page_after(queue, passed);
			err = count_leaving(queue, &passed, &leaving, &census);
			dropped += loss_of(queue, &leaving, &census);
		}
		queue->retired = dropped;
		queue->head = next;
		return err;
	}
	return 0;
}

static int find_head(struct ntru_queue *queue)
{
	/* An empty queue acts as if its last page were full, in generation 0. */
	queue->head = (struct ntru_queue_place){.page = (uint16_t)(queue->flash.page_count - 1)};
	queue->retired = 0;

	for (uint16_t page = 0; page < queue->flash.page_count; page++) {
		struct page_header header = {0};
		const int err = ntru_queue_header_read(&queue->flash, page, &header);

		if (err != 0 && err != -ENOENT) {
			return err;
		}
		if (err == 0 && header.generation > queue->head.generation) {
			queue->head.generation = header.generation;
			queue->head.page = page;
			queue->retired = header.dropped;
		}
	}
	return find_headless_head(queue);
}

/* Counts every page from the oldest to the head. `all` gets what they say of boots. */
static int count_pages(struct ntru_queue *queue, struct census *all)
{
	uint32_t vanished = 0;

	*all = (struct census){0};
	queue->waiting = queue->damaged = queue->settled = queue->bad_pages = 0;
	queue->tail = queue->head.generation == 0 ? queue->head : oldest_page(queue);
	for (struct ntru_queue_place place = queue->tail;
	     place.generation != 0 && place.generation <= queue->head.generation;
	     place = page_after(queue, place)) {
		struct page_header header;
		struct census census;
		const int err = count_page(queue, &place, &census);

		if (err != 0) {
			return err;
		}
		if (census.removed > 0) {
			queue->settled = place.generation;
			vanished = 0;
		}
		vanished += census.vanished;
		queue->waiting += census.waiting;
		queue->damaged += census.damaged;
		if (header_of(queue, &place, &header) == 0) {
			queue->bad_pages = (uint16_t)(queue->bad_pages + header.skipped);
		}
		all->has_this_boot |= census.has_this_boot;
		if (census.highest_boot > all->highest_boot) {
			all->highest_boot = census.highest_boot;
		}
		if (place.generation == queue->tail.generation) {
			queue->tail = place;
		}
		if (place.generation == queue->head.generation) {
			queue->head = place;
			queue->head.slot = census.used;
		}
	}
	queue->damaged += vanished;
	queue->has_vanished = vanished > 0;
	return 0;
}

int ntru_queue_mount(struct ntru_queue *queue)
{
	struct census all;

	if (queue->mounted) {
		return 0;
	}

	int err = ntru_queue_measure(queue);

	if (err == 0) {
		err = find_head(queue);
	}
	if (err == 0) {
		err = count_pages(queue, &all);
	}
	/* Above the highest boot if there is room, and else at the next that is free. */
	while (err == 0 && !queue->boot_is_checked &&
	       (all.has_this_boot ||
		(all.highest_boot > queue->boot && all.highest_boot < UINT32_MAX))) {
		queue->boot = (all.highest_boot < UINT32_MAX ? all.highest_boot : queue->boot) + 1;
		err = count_pages(queue, &all);
	}
	if (err != 0) {
		return err;
	}
	/* A head whose header has decayed is started again, under the same generation. */
	if (queue->acknowledged.generation > queue->head.generation) {
		queue->acknowledged =
			(struct ntru_queue_mark){queue->head.generation, queue->head.slot};
	}
	queue->boot_is_checked = true;
	queue->mounted = true;
	return 0;
}

/*
 * Starts the first page after the head that works. A fault of the whole flash must not eat the
 * backlog, so it risks one page of waiting readings at most, and only if writes seem to work.
 */
static int start_page(struct ntru_queue *queue, struct page_header *header)
{
	const struct ntru_queue_flash *flash = &queue->flash;
	struct ntru_queue_place next = queue->head;
	struct ntru_queue_place victim = {0}; /* what the page of `next` holds so far */
	struct census census = {0};
	bool write_failed = false;

	for (;; header->skipped++) {
		const bool risks_readings = census.waiting > 0;
		int err = 0;

		if (risks_readings && write_failed) {
			victim.slot = census.a_waiting_slot;
			err = ntru_queue_slot_mark(flash, &victim, SLOT_DAMAGED);
		}
		next = page_after(queue, next);
		if (err == 0) {
			err = count_leaving(queue, &next, &victim, &census);
		}
		if (err != 0) {
			return err;
		}
		header->generation = next.generation;
		header->dropped += loss_of(queue, &victim, &census);
		err = ntru_queue_page_erase(flash, next.page);
		if (err == 0) {
			err = ntru_queue_header_write(flash, next.page, header);
			write_failed = true;
		}
		if (err == 0 || risks_readings || header->skipped == UINT8_MAX ||
		    header->skipped + 2 == flash->page_count) {
			return err;
		}
	}
}

int ntru_queue_turn_page(struct ntru_queue *queue)
{
	const uint16_t refusals = queue->refusals;
	struct ntru_queue_place old = queue->head;
	struct census census = {0};

	queue->refusals =
		refusals + 1 == 2 * REFUSALS_MAX ? REFUSALS_MAX : (uint16_t)(refusals + 1);
	if ((refusals & (refusals - 1)) != 0 || old.generation == UINT32_MAX) {
		return -EIO;
	}

	int err = old.generation == 0 ? 0 : count_page(queue, &old, &census);
	struct page_header header = {
		.dropped = queue->retired + queue->overflowed,
		.unused = (uint16_t)(old.slots - census.used),
		.data_size = queue->data_size,
	};

	if (err == 0) {
		err = start_page(queue, &header);
	}
	queue->mounted = false;
	if (err == 0) {
		queue->overflowed = 0;
		err = ntru_queue_mount(queue);
	}
	/* The new header may have decayed at once, or its generation may have wrapped. */
	return err == 0 && queue->head.generation != header.generation ? -EIO : err;
}

#endif /* CONFIG_NTRU_LINK */
