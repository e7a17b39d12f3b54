/* SPDX-License-Identifier: Apache-2.0 */

/* Opens the log, and loads and saves its values. */

#include "store/log.h"

#include <errno.h>
#include <string.h>

#include "base/bytes.h"
#include "base/wipe.h"
#include "store/log_image.h"
#include "store/log_ring.h"
#include "store/log_secret.h"

/* How many blocks an entry is offered to. */
#define TRIES 2

static void note(struct ntru_log *log, const struct log_entry *entry)
{
	if (entry->id < NTRU_KEPT_COUNT) {
		put_be24(log->where[entry->id], entry->len == 0 ? VALUE_NONE : entry->at);
	}
	if (entry->id == NTRU_KEPT_COUNTERS) {
		log->doubts_counters = false;
	}
}

/* Goes through the head. An entry can be torn only if no sound one vouches for it. */
static int replay(struct ntru_log *log)
{
	const uint32_t limit = log->starts[log->head + 1];
	struct log_entry entry;
	struct log_entry next;

	log->end = ntru_block_first_entry(log, log->head);

	int err = ntru_entry_next(log, log->end, limit, &next);

	while (err == 0) {
		entry = next;
		log->end = entry.next;
		err = ntru_entry_next(log, log->end, limit, &next);

		const bool is_vouched = err == 0 && next.id != ENTRY_GAP && !next.follows_damage;
		const int state = entry.id == ENTRY_GAP ? -EBADMSG
				  : is_vouched          ? 0
							: ntru_entry_read(log, &entry, NULL);

		if (state == -EIO) {
			return state;
		}
		if (state == 0) {
			note(log, &entry);
		}
		log->ends_in_damage = state != 0;
		log->doubts_counters |=
			state != 0 && (entry.id == ENTRY_GAP || entry.id == NTRU_KEPT_COUNTERS);
	}
	return err == -ENOENT ? 0 : err;
}

/* Sets the generation even if it fails. `behind` gets that field of the header. */
static int find_head(struct ntru_log *log, uint32_t *behind)
{
	struct log_header header;
	int result = -ENOENT;

	/* Backwards, so that the generation rises twice at most. */
	for (uint8_t block = log->blocks; block-- > 0;) {
		const int err = ntru_block_read_header(log, block, log->generation, &header);

		if (err == -EIO) {
			return err;
		}
		if (err != -ENOENT) {
			log->generation = get_be32(header.bytes + HEADER_GENERATION_AT);
			*behind = get_be24(header.bytes + HEADER_BEHIND_AT);
			ntru_block_enter(log, block, &header);
			result = err;
		}
		if (!ntru_block_is_clean(log, block)) {
			log->dirty |= BLOCK(block);
		}
	}
	return result;
}

static int resume(struct ntru_log *log, uint32_t behind)
{
	const uint8_t block = ntru_block_of(log, log->tail);
	struct log_census census;

	if (log->tail < ntru_block_first_entry(log, block) || log->tail > log->flash.size ||
	    (log->tail & (log->unit - 1U)) != 0) {
		return -ENOTSUP;
	}

	int err = replay(log);

	if (err == 0) {
		err = ntru_ring_count(log, log->tail, &census);
	}
	if (err == 0) {
		const uint32_t found = census.all - census.in_head;

		log->dropped += behind > found ? behind - found : 0;
		log->tail = census.first;
		log->waiting = census.waiting;
	}
	return err;
}

int ntru_log_open(struct ntru_log *log)
{
	uint32_t behind = 0;

	memset(log->starts, 0, sizeof(*log) - offsetof(struct ntru_log, starts));
	if (ntru_block_divide(log) != 0) {
		return -EINVAL;
	}

	const int found = find_head(log, &behind);
	const int image = found == -EIO ? found : ntru_image_check(log);

	if (image > 0) {
		return ntru_image_import(log, (uint32_t)image);
	}
	/* Beside a log, a damaged image is one whose erase was cut short. */
	if (image == -EIO || image == -ENOTSUP || found == -ENOENT) {
		return image;
	}
	return found != 0 ? found : resume(log, behind);
}

static int open_value(const struct ntru_log *log, unsigned int id, struct log_entry *entry)
{
	const uint32_t at = id < NTRU_KEPT_COUNT ? get_be24(log->where[id]) : VALUE_NONE;

	if (at <= VALUE_DAMAGED) {
		return at == VALUE_NONE ? -ENOENT : -EBADMSG;
	}

	const int err = ntru_entry_open(log, at, log->starts[ntru_block_of(log, at) + 1], entry);

	return err == -ENOENT || (err == 0 && entry->id != id) ? -EBADMSG : err;
}

int ntru_log_find(const struct ntru_log *log, unsigned int id, uint32_t *offset)
{
	struct log_entry entry;
	int err = open_value(log, id, &entry);

	if (err == 0) {
		*offset = entry.at + ENTRY_HEAD;
		err = ntru_entry_read(log, &entry, NULL);
	}
	return err == 0 ? entry.len : err;
}

int ntru_log_load_body(const struct ntru_log *log, unsigned int id, uint8_t *body, size_t size)
{
	struct log_entry entry;
	int err = open_value(log, id, &entry);

	if (err != 0 || entry.len > size) {
		return err != 0 ? err : -ENOBUFS;
	}
	err = ntru_entry_read(log, &entry, body);
	if (err != 0) {
		ntru_wipe(body, entry.len);
	}
	return err == 0 ? entry.len : err;
}

int ntru_log_load(const struct ntru_log *log, unsigned int id, uint8_t *value, size_t size)
{
	return ntru_is_secret(id) ? ntru_secret_load(log, id, value, size)
				  : ntru_log_load_body(log, id, value, size);
}

/* Other values must leave room for the store's own to be replaced, and a turn must gain room. */
static bool has_room(const struct ntru_log *log, unsigned int id, uint32_t size)
{
	uint32_t smallest = log->flash.size;
	uint32_t needed = size;

	for (uint8_t block = 0; block < log->blocks; block++) {
		const uint32_t room = log->starts[block + 1] - ntru_block_first_entry(log, block);

		smallest = room < smallest ? room : smallest;
	}
	for (unsigned int each = 0; id < NTRU_KEPT_RESUMPTION && each < NTRU_KEPT_COUNT; each++) {
		struct log_entry entry;

		if (open_value(log, each, &entry) == 0) {
			needed += (entry.next - entry.at) << (each == NTRU_KEPT_IDENTITY);
		}
	}
	needed += id < NTRU_KEPT_RESUMPTION ? 2U * NTRU_KEPT_SIZE_MAX : 0U;
	return size <= smallest && needed <= (log->blocks >= 4 ? 2 * smallest : smallest);
}

int ntru_log_save_body(struct ntru_log *log, unsigned int id, const struct ntru_log_part *parts,
		       size_t count, uint32_t *old)
{
	size_t len = 0;
	int err = -EIO;

	for (size_t i = 0; i < count; i++) {
		len += parts[i].len;
	}
	if (id >= NTRU_KEPT_COUNT || len > ENTRY_BODY_MAX) {
		return -EINVAL;
	}

	const uint32_t size = ntru_entry_size(log, id, len);

	if (len == 0 && get_be24(log->where[id]) == VALUE_NONE) {
		return 0;
	}
	if (len > 0 && !has_room(log, id, size)) {
		return -ENOSPC;
	}
	for (int tries = 0; err != 0 && tries < TRIES; tries++) {
		err = ntru_ring_make_room(log, size);
		if (err != 0) {
			return err;
		}
		err = ntru_ring_append(log, id, parts, count);
	}
	if (err == 0) {
		*old = get_be24(log->where[id]);
		note(log, &(struct log_entry){
				  .at = log->end - size, .len = (uint16_t)len, .id = (uint8_t)id});
	}
	return err;
}

int ntru_log_save_parts(struct ntru_log *log, unsigned int id, const struct ntru_log_part *parts,
			size_t count)
{
	return ntru_log_save_body(log, id, parts, count, &(uint32_t){0});
}

int ntru_log_save(struct ntru_log *log, unsigned int id, const uint8_t *value, size_t len)
{
	const struct ntru_log_part part = {.bytes = value, .len = len};

	return ntru_is_secret(id) ? ntru_secret_save(log, id, &part)
				  : ntru_log_save_body(log, id, &part, 1, &(uint32_t){0});
}

bool ntru_log_tidy(struct ntru_log *log)
{
	const uint16_t unneeded =
		log->dirty & (uint16_t) ~(log->queued | log->bad | ntru_block_pinned(log, 0));

	for (uint8_t block = 0; block < log->blocks; block++) {
		if ((unneeded & BLOCK(block)) != 0) {
			if (ntru_block_erase(log, block) != 0) {
				log->bad |= BLOCK(block);
			}
			return true;
		}
	}
	return false;
}
