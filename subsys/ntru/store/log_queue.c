/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The log's readings. A body is a label and then the data. A label is two or three numbers, of
 * seven bits a byte: twice the sequence and the time, both counted from the block's base; or, if
 * the first is odd, both whole and then the boot.
 */

#include <errno.h>
#include <string.h>

#include "base/compiler.h"
#include "store/log_ring.h"
#include "store/queue_medium.h"

#define LABEL_MAX 17
#define TIME_MASK ((UINT64_C(1) << 48) - 1)
/* How many blocks a reading is offered to. */
#define TRIES 2

static size_t put_number(uint8_t *out, size_t len, uint64_t number)
{
	for (; number > 0x7f; number >>= 7) {
		out[len++] = (uint8_t)(number | 0x80);
	}
	out[len] = (uint8_t)number;
	return len + 1;
}

/* Leaves `*at` beyond `len` if the number is cut short. */
static uint64_t get_number(const uint8_t *in, size_t len, size_t *at)
{
	size_t last = *at;
	uint64_t number = 0;

	while (last < len && in[last] > 0x7f) {
		last++;
	}
	for (size_t i = last + 1; last < len && i-- > *at;) {
		number = number << 7 | (in[i] & 0x7fU);
	}
	*at = last + 1;
	return number;
}

static size_t put_label(uint8_t out[LABEL_MAX], const struct slot_label *label,
			const struct slot_label *base)
{
	const uint64_t time = label->taken_ms & TIME_MASK;

	if (base != NULL && label->boot == base->boot && label->sequence >= base->sequence &&
	    time >= base->taken_ms) {
		const uint64_t step = label->sequence - base->sequence;

		return put_number(out, put_number(out, 0, 2 * step), time - base->taken_ms);
	}

	const size_t len = put_number(out, 0, 2 * (uint64_t)label->sequence + 1);

	return put_number(out, put_number(out, len, time), label->boot);
}

static int push(void *user, const struct slot_label *label, const uint8_t *data)
{
	struct ntru_log *log = user;
	uint8_t bytes[LABEL_MAX];
	struct ntru_log_part parts[] = {{.bytes = bytes}, {.bytes = data, .len = label->len}};
	const size_t longest = put_label(bytes, label, NULL) + label->len;

	log->recent = *label;
	for (int tries = 0; tries < TRIES; tries++) {
		if (ntru_ring_make_room(log, ntru_entry_size(log, ENTRY_READING, longest)) != 0) {
			break;
		}
		parts[0].len = put_label(bytes, label, &log->base);
		if (ntru_ring_append(log, ENTRY_READING, parts, 2) == 0) {
			log->waiting++;
			return 0;
		}
	}
	return -EIO;
}

/* Not inlined, so that the header and the body are not on the stack together. */
static NTRU_NOINLINE int base_of(const struct ntru_log *log, uint32_t at, struct slot_label *base)
{
	const uint8_t block = ntru_block_of(log, at);
	struct log_header header;

	if (block == log->head) {
		*base = log->base;
		return 0;
	}

	const int err = ntru_block_read_header(log, block, 0, &header);

	if (err == 0) {
		ntru_block_get_base(&header, base);
	}
	return err == 0 || err == -EIO ? err : -EBADMSG;
}

/* `label` comes with the base. Returns 0, -EBADMSG or -EIO. */
static NTRU_NOINLINE int read_reading(const struct ntru_log *log, const struct log_entry *entry,
				      struct slot_label *label, uint8_t *data)
{
	uint8_t body[LABEL_MAX + NTRU_READING_DATA_MAX];
	size_t at = 0;
	const int err = entry->id != ENTRY_READING || entry->len > sizeof(body)
				? -EBADMSG
				: ntru_entry_read(log, entry, body);

	if (err != 0) {
		return err;
	}

	const uint64_t first = get_number(body, entry->len, &at);
	const uint64_t time = get_number(body, entry->len, &at);

	if ((first & 1) != 0) {
		*label = (struct slot_label){.boot = (uint32_t)get_number(body, entry->len, &at)};
	}
	if (at > entry->len || entry->len - at > NTRU_READING_DATA_MAX) {
		return -EBADMSG;
	}
	label->sequence += (uint32_t)(first >> 1);
	label->taken_ms += time;
	label->len = (uint8_t)(entry->len - at);
	if (data != NULL) {
		memcpy(data, body + at, label->len);
	}
	return 0;
}

/* A look from the tail moves it, and counts what is damaged on the way. */
static int peek(void *user, uint32_t *place, struct slot_label *label, uint8_t *data)
{
	struct ntru_log *log = user;
	const bool is_oldest = *place == 0;
	uint32_t *at = is_oldest ? &log->tail : place;
	struct log_entry entry;
	int err;

	for (; (err = ntru_ring_next(log, *at, &entry)) == 0; *at = entry.next) {
		*at = entry.at;
		err = ntru_entry_waits(log, &entry);
		if (err == 0) {
			continue;
		}
		err = err < 0 ? err : base_of(log, entry.at, label);
		err = err < 0 ? err : read_reading(log, &entry, label, data);
		if (err != -EBADMSG) {
			*place = entry.next;
			return err;
		}
		if (is_oldest) {
			log->dropped++;
			log->waiting -= log->waiting > 0;
		}
	}
	if (err == -ENOENT && is_oldest) {
		log->dropped += log->waiting;
		log->waiting = 0;
		log->tail = log->end;
	}
	return err;
}

static int remove_oldest(void *user)
{
	struct ntru_log *log = user;
	struct log_entry entry;
	const int err = ntru_ring_next(log, log->tail, &entry);

	if (err == 0) {
		/* A reading that takes no mark must not hold up the rest. */
		(void)ntru_entry_mark(log, &entry);
		log->tail = entry.next;
		log->waiting -= log->waiting > 0;
	}
	return err;
}

/* The bytes that readings are sure of, by the smallest block. */
static uint32_t sure_room(const struct ntru_log *log)
{
	uint32_t room = log->flash.size;
	uint32_t keys = 0;
	uint32_t good = 0;

	for (uint8_t block = 0; block < log->blocks; block++) {
		const uint32_t size = log->starts[block + 1] - ntru_block_first_entry(log, block);

		room = size < room ? size : room;
		good += (log->bad & BLOCK(block)) == 0;
	}

	for (unsigned int id = 0; id < NTRU_KEPT_COUNT; id++) {
		const uint32_t at = get_be24(log->where[id]);
		struct log_entry entry;

		if (at > VALUE_DAMAGED && ntru_entry_open(log, at, log->flash.size, &entry) == 0) {
			const uint32_t size = entry.next - at;

			keys += id >= NTRU_KEPT_IDENTITY ? size : 0;
			room -= id >= NTRU_KEPT_IDENTITY ? 0 : size < room ? size : room;
		}
	}
	/* A block's end may stay empty. */
	room -= room > 256 ? 256 : room;

	const uint32_t all = good > 2 ? (good - 2) * room : room;

	return all > keys ? (all - keys) >> (good <= 2) : 0;
}

static int status(void *user, uint8_t data_size, struct ntru_queue_status *found)
{
	struct ntru_log *log = user;
	const uint32_t size = ntru_entry_size(log, ENTRY_READING, (size_t)data_size + LABEL_MAX);
	const uint32_t room = sure_room(log);
	struct slot_label label;
	const int err = peek(log, &(uint32_t){0}, &label, NULL);

	*found = (struct ntru_queue_status){.waiting = log->waiting, .dropped = log->dropped};
	/* The core has no division. */
	for (uint32_t step = UINT32_C(1) << 20; step > 0; step >>= 1) {
		found->capacity += (found->capacity + step) * size <= room ? step : 0;
	}
	return err == -ENOENT ? 0 : err;
}

static uint32_t dropped(const void *user)
{
	return ((const struct ntru_log *)user)->dropped;
}

void ntru_log_attach(struct ntru_log *log, struct ntru_queue *queue)
{
	static const struct ntru_queue_medium medium = {status, push, peek, remove_oldest, dropped};

	memset(queue, 0, sizeof(*queue));
	queue->medium = &medium;
	queue->medium_user = log;
}
