/* SPDX-License-Identifier: Apache-2.0 */

/*
 * An acknowledgement of any try of one id counts. So all tries of an id must leave the gateway with
 * the same readings and the same dictionary, and whatever changes those takes a new id.
 */

#include "service/node_batch.h"

#include <errno.h>
#include <string.h>

#include "base/bytes.h"
#include "base/compiler.h"
#include "link/session/session.h"
#include "service/node_readings.h"
#include "store/crc32.h"

/* On a line with shorter packets, a batch travels in fragments anyway. */
#define MTU_FOR_WHOLE_BATCHES 64

static int peek(struct ntru_node *node, struct ntru_queue_place *cursor,
		struct ntru_reading *reading)
{
	const int err = ntru_queue_peek_next(node->queue, cursor, reading,
					     (uint64_t)node->host->now(node->user));

	return err == -ENOENT || (err == 0 && !ntru_clock_date(node, reading)) ? -ENODATA : err;
}

static struct batch_numbers numbers_of(const struct ntru_reading *reading)
{
	return (struct batch_numbers){reading->boot, reading->sequence, reading->dropped};
}

static bool is_named(const struct ntru_reading *reading, const struct batch_numbers *numbers)
{
	return reading->boot == numbers->boot && reading->sequence == numbers->sequence;
}

/* What waits in RAM, or would soon be dropped, does not wait for more. */
static bool is_gathering(struct ntru_node *node)
{
	struct ntru_queue_status status;

	if (node->gather > 1 && !node->is_flushing) {
		node->is_flushing = ntru_queue_status(node->queue, &status) != 0 ||
				    node->queue->held_count > 0 || status.waiting >= node->gather ||
				    (status.waiting > 0 && status.waiting >= status.capacity / 2);
		return !node->is_flushing;
	}
	return false;
}

bool ntru_node_has_news(struct ntru_node *node)
{
	struct ntru_queue_status status;

	return !is_gathering(node) &&
	       (ntru_queue_status(node->queue, &status) != 0 ? node->queue->held_count
							     : status.waiting) > 0;
}

static int peek_oldest(struct ntru_node *node, struct ntru_queue_place *cursor,
		       struct ntru_reading *oldest)
{
	const int err = is_gathering(node) ? -ENODATA : peek(node, cursor, oldest);

	if (err != 0) {
		return err;
	}
	/* After a drop it may be another reading of the same name, which older firmware stored. */
	if (!is_named(oldest, &node->offered.first) ||
	    oldest->dropped != node->offered.first.dropped) {
		node->offered.id++;
		node->offered.first = numbers_of(oldest);
		node->offered.count = 0;
	}
	ntru_node_step(node, NTRU_NODE_BEGINS, 0);
	return 0;
}

static uint32_t offer(struct ntru_node *node, uint8_t count, bool is_batch)
{
	if (count != node->offered.count || is_batch != node->offered.is_batch) {
		node->offered.id++;
		node->offered.count = count;
		node->offered.is_batch = is_batch;
	}
	ntru_node_step(node, NTRU_NODE_ENCODED, 0);
	return node->offered.id;
}

int ntru_node_next(void *user, uint8_t *payload, size_t size, uint32_t *id)
{
	struct ntru_node *node = user;
	struct ntru_reading oldest;
	int len = peek_oldest(node, &(struct ntru_queue_place){0}, &oldest);

	(void)size;
	if (len == 0) {
		len = ntru_node_encode_queued(node, &oldest, payload);
		*id = offer(node, 1, false);
	}
	return len;
}

/* A batch in the making. A copy of it takes back what has not fitted. */
struct batch {
	struct room room;
	struct batch_numbers numbers;
	struct batch_ages ages;
	uint8_t entries;
	bool is_full; /* the dictionary */
};

/* Returns the entry's place in the dictionary. If it is new there, `entries` has grown. */
static uint8_t place_of(struct ntru_node *node, struct batch *batch, const uint8_t *entry,
			size_t len)
{
	uint8_t digest[BATCH_DIGEST_SIZE] = {(uint8_t)len};
	size_t used = len;

	put_be32(digest + 1, ntru_crc32(0, entry, len));
	for (uint8_t i = 0; i < batch->entries; i++) {
		if (memcmp(node->entries[i], digest, sizeof(digest)) == 0) {
			return i;
		}
		used += node->entries[i][0];
	}
	if (batch->entries == BATCH_ENTRIES || used > BATCH_NAMES_SIZE) {
		batch->is_full = true;
		return ITEM_NO_ENTRY;
	}
	if (memcmp(node->entries[batch->entries], digest, sizeof(digest)) != 0) {
		memcpy(node->entries[batch->entries], digest, sizeof(digest));
		node->offered.id++;
	}
	return batch->entries++;
}

static uint8_t enter_values(struct ntru_node *node, struct batch *batch, const struct packed *shape)
{
	const uint8_t before = batch->entries;
	const uint8_t place = place_of(node, batch, shape->at, shape->len);

	if (batch->entries != before) {
		ntru_room_put(&batch->room, (const uint8_t[]){ITEM_NO_ENTRY, (uint8_t)shape->len},
			      2);
		ntru_room_put(&batch->room, shape->at, shape->len);
	}
	return place;
}

/* Their entry is made where it would go, and is taken out again if the gateway has it. */
static uint8_t enter_notes(struct ntru_node *node, struct batch *batch,
			   const struct ntru_value *notes, size_t count)
{
	struct room *room = &batch->room;
	const uint8_t before = batch->entries;
	const size_t start = room->len;

	ntru_room_put(room, (const uint8_t[]){ITEM_NO_ENTRY, 0}, 2);
	ntru_pack_notes_shape(room, notes, count);
	if (room->len > room->size) {
		return ITEM_NO_ENTRY;
	}
	room->out[start + 1] = (uint8_t)(room->len - start - 2);

	const uint8_t place = place_of(node, batch, room->out + start + 2, room->out[start + 1]);

	room->len = batch->entries != before ? room->len : start;
	return place;
}

/* Returns whether all of it fits the room and the dictionary. */
static bool put_reading(struct ntru_node *node, struct batch *batch,
			const struct ntru_reading *reading, const struct packed_reading *packed,
			const struct ntru_value *notes, size_t note_count)
{
	struct room *room = &batch->room;
	const struct batch_numbers before = batch->numbers;
	uint8_t head = enter_values(node, batch, &packed->shape);

	head |= (uint8_t)((note_count > 0 ? enter_notes(node, batch, notes, note_count)
					  : ITEM_NO_ENTRY)
			  << ITEM_NOTES_SHIFT);
	if (reading->boot != before.boot || reading->sequence != before.sequence + 1) {
		head |= ITEM_NUMBERS;
	}
	if (reading->dropped != before.dropped) {
		head |= ITEM_DROPPED;
	}
	ntru_room_put(room, &head, 1);
	if ((head & ITEM_NUMBERS) != 0) {
		ntru_pack_count(room, batch_fold(reading->boot - before.boot));
		ntru_pack_count(room, reading->sequence);
	}
	if ((head & ITEM_DROPPED) != 0) {
		ntru_pack_count(room, reading->dropped);
	}
	ntru_pack_count(room, batch_fold(reading->age_ms + 1 - batch_expected_age(&batch->ages)));
	ntru_room_put(room, packed->content.at, packed->content.len);
	ntru_pack_notes_content(room, notes, note_count);
	batch_note_age(&batch->ages, reading->age_ms + 1);
	batch->numbers = numbers_of(reading);
	return room->len <= room->size && !batch->is_full;
}

/*
 * The first reading has the notes, unless they leave it no room; and may empty a full dictionary.
 * Returns whether it fits.
 */
static NTRU_NOINLINE bool put_first(struct ntru_node *node, struct batch *batch, uint8_t *payload,
				    const struct ntru_reading *reading,
				    const struct packed_reading *packed)
{
	struct ntru_value notes[NTRU_NODE_NOTES_MAX] = {0};
	size_t count = node->host->annotate == NULL
			       ? 0
			       : node->host->annotate(node->user, reading->sequence, notes);

	for (;;) {
		payload[0] = (uint8_t)(node->known | (node->turn ? BATCH_TURN : 0));
		*batch = (struct batch){
			.room = {payload, NTRU_SENML_CBOR_MAX, 1},
			.numbers = node->base,
			.entries = node->known,
		};
		if (put_reading(node, batch, reading, packed, notes, count)) {
			return true;
		}
		if (batch->is_full && node->known > 0) {
			node->known = 0;
			node->offered.id++;
		} else if (count > 0) {
			count = 0;
		} else {
			return false;
		}
	}
}

/* So much of a batch fits one packet. */
static size_t batch_room(const struct ntru_node *node)
{
	const size_t mtu = node->channel->transport->mtu;

	return mtu >= MTU_FOR_WHOLE_BATCHES && mtu < NTRU_NODE_RECORD_SIZE
		       ? mtu - NTRU_SESSION_OVERHEAD
		       : NTRU_SENML_CBOR_MAX;
}

int ntru_node_next_batch(void *user, uint8_t *payload, size_t size, uint32_t *id)
{
	struct ntru_node *node = user;
	struct ntru_queue_place cursor = {0};
	struct ntru_reading reading;
	struct shape_cache shapes = {0};
	struct packed_reading packed;
	struct batch batch;
	uint8_t count = 1;
	const int err = peek_oldest(node, &cursor, &reading);

	(void)size;
	if (err != 0) {
		return err;
	}
	if (ntru_node_unpack(node, &reading, &shapes, &packed) != 0 ||
	    !put_first(node, &batch, payload, &reading, &packed)) {
		return -ENOTSUP;
	}

	/* A repeat does not grow, or on a slow link no acknowledgement would ever be for it. */
	const uint8_t most = node->offered.count != 0 && node->offered.is_batch
				     ? node->offered.count
				     : BATCH_READINGS_MAX;

	while (count < most && peek(node, &cursor, &reading) == 0 &&
	       ntru_node_unpack(node, &reading, &shapes, &packed) == 0) {
		struct batch longer = batch;

		longer.room.size = batch_room(node);
		if (!put_reading(node, &longer, &reading, &packed, NULL, 0)) {
			break;
		}
		batch = longer;
		count++;
	}
	node->offered.id += batch.entries != node->offered.entries ||
			    memcmp(&batch.numbers, &node->offered.last, sizeof(batch.numbers)) != 0;
	node->offered.entries = batch.entries;
	node->offered.last = batch.numbers;
	*id = offer(node, count, true);
	return (int)batch.room.len;
}

/* A slot that read badly then, and well now, must not be removed unsent. */
static bool is_still_in_queue(struct ntru_node *node)
{
	struct ntru_queue_place cursor = {0};
	struct ntru_reading reading;

	for (uint8_t i = 0; i < node->offered.count; i++) {
		if (ntru_queue_peek_next(node->queue, &cursor, &reading, 0) != 0 ||
		    (i == 0 && !is_named(&reading, &node->offered.first))) {
			return false;
		}
	}
	return is_named(&reading, &node->offered.last);
}

static int remove_offered(struct ntru_node *node)
{
	const uint8_t count =
		node->offered.count > 1 && is_still_in_queue(node) ? node->offered.count : 1;
	struct ntru_reading oldest = {.boot = node->offered.first.boot,
				      .sequence = node->offered.first.sequence};
	int err = 0;

	for (uint8_t i = 0; err == 0 && i < count; i++) {
		if (i > 0) {
			err = ntru_queue_peek(node->queue, &oldest, 0);
		}
		if (err == 0) {
			err = ntru_queue_remove(node->queue, oldest.boot, oldest.sequence);
			node->acknowledged++;
		}
		if (is_named(&oldest, &node->offered.last) && node->offered.is_batch) {
			break;
		}
	}
	return err == -ENOENT ? 0 : err;
}

int ntru_node_acknowledged(void *user, uint32_t id)
{
	struct ntru_node *node = user;

	if (id != node->offered.id) {
		return 0;
	}
	if (node->offered.is_batch) {
		node->base = node->offered.last;
		node->known = node->offered.entries;
		node->turn = !node->turn;
	}

	const int err = remove_offered(node);

	node->offered.id++;
	node->offered.count = 0;
	if (node->is_flushing && !ntru_node_has_news(node)) {
		node->is_flushing = false;
	}
	return err;
}

void ntru_node_take_memo(void *user, const uint8_t *memo, size_t len)
{
	struct ntru_node *node = user;

	for (node->known = 0; node->known < BATCH_ENTRIES && len >= BATCH_DIGEST_SIZE;
	     node->known++, memo += BATCH_DIGEST_SIZE, len -= BATCH_DIGEST_SIZE) {
		memcpy(node->entries[node->known], memo, BATCH_DIGEST_SIZE);
	}
}

void ntru_node_forget_batches(struct ntru_node *node, bool keeps_entries)
{
	node->known = keeps_entries ? node->known : 0;
	node->base = (struct batch_numbers){0};
	node->turn = false;
	node->offered.id++;
	node->offered.count = 0;
}
