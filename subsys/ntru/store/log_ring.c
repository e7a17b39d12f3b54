/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The block after the head is the spare, and holds nothing that counts. A turn copies into it the
 * values of the block after that, and then writes its header. That one write makes it the head,
 * makes the next block the spare, and counts the readings that still waited there as dropped.
 *
 * The small values come along at every turn, so that an old block can be erased early, with the
 * readings that were delivered from it.
 */

#include "store/log_ring.h"

#include <errno.h>
#include <string.h>

#include "base/bytes.h"
#include "store/log_secret.h"

/* While the flash refuses every block, the tries thin out to one in this many. */
#define REFUSALS_MAX 512
/* In a block of this size, a copy of the keys is little wear. */
#define ROOMY UINT32_C(65536)

/* The head that is being made. */
struct draft {
	struct log_header header;
	uint32_t end;
	uint32_t limit;   /* of the block */
	uint32_t need;    /* to leave free */
	uint16_t leaving; /* blocks that must be left empty */
	uint8_t block;
	bool takes_keys;
};

static uint32_t limit_of(const struct ntru_log *log, uint8_t block)
{
	return block == log->head ? log->end : log->starts[block + 1];
}

/* The first entry of the next block of the queue that is not in `skipped`, or the log's end. */
static uint32_t after_block(const struct ntru_log *log, uint8_t block, uint16_t skipped)
{
	while (block != log->head) {
		block = ntru_block_after(log, block);
		if ((log->queued & ~skipped & BLOCK(block)) != 0) {
			return ntru_block_first_entry(log, block);
		}
	}
	return log->end;
}

int ntru_ring_next(const struct ntru_log *log, uint32_t at, struct log_entry *entry)
{
	for (;;) {
		const uint8_t block = ntru_block_of(log, at);
		const int err = ntru_entry_next(log, at, limit_of(log, block), entry);

		if (err != -ENOENT || block == log->head) {
			return err;
		}
		at = after_block(log, block, 0);
	}
}

int ntru_ring_count(const struct ntru_log *log, uint32_t at, struct log_census *census)
{
	struct log_entry entry;
	int err;

	*census = (struct log_census){.first = log->end};
	for (; (err = ntru_ring_next(log, at, &entry)) == 0; at = entry.next) {
		const int waits = ntru_entry_waits(log, &entry);

		if (waits < 0) {
			return waits;
		}
		if (waits > 0) {
			census->first = census->waiting++ == 0 ? entry.at : census->first;
			census->waiting_bytes += entry.next - entry.at;
		}
		if (waits > 0 || entry.id == ENTRY_READING) {
			census->all++;
			census->in_head += ntru_block_of(log, entry.at) == log->head;
		}
	}
	return err == -ENOENT ? 0 : err;
}

/* Returns 0, -EBADMSG if the original is damaged, or -EIO. */
static int copy(const struct ntru_log *log, struct draft *draft, const struct log_entry *from)
{
	const struct ntru_log_part body = {.len = from->len, .offset = from->at + ENTRY_HEAD};
	struct log_entry to = {.at = draft->end, .id = from->id};
	uint8_t crcs[2][4];
	int err = ntru_entry_read(log, from, NULL);

	if (err == 0) {
		err = ntru_entry_write(log, &to, &body, 1);
	}
	if (err != 0) {
		return err;
	}
	/* The original was read twice, and its only copy must not rest on a bad second read. */
	err = log->flash.read(log->flash.user, body.offset + from->len, crcs[0], 4) != 0 ||
	      log->flash.read(log->flash.user, to.at + ENTRY_HEAD + to.len, crcs[1], 4) != 0 ||
	      memcmp(crcs[0], crcs[1], 4) != 0;
	draft->end = to.next;
	return err == 0 ? 0 : -EIO;
}

/* Copies the values of the leaving blocks, or else others. One that has no room stays. */
static int carry_values(const struct ntru_log *log, struct draft *draft, bool leaving)
{
	const uint32_t size = draft->limit - log->starts[draft->block];
	uint32_t allowance = size / 4;

	for (unsigned int id = NTRU_KEPT_COUNT; id-- > 0;) {
		uint8_t *where = draft->header.bytes + HEADER_WHERE_AT + 3 * id;
		const uint32_t at = get_be24(log->where[id]);
		const uint8_t block = ntru_block_of(log, at);
		const bool is_key = id >= NTRU_KEPT_IDENTITY;
		const uint32_t to = draft->end;
		struct log_entry entry;

		if (at <= VALUE_DAMAGED || ((draft->leaving & BLOCK(block)) != 0) != leaving ||
		    (is_key && !draft->takes_keys)) {
			continue;
		}

		int err = ntru_entry_open(log, at, log->starts[block + 1], &entry);

		if (err == 0) {
			const uint32_t len = entry.next - at;

			if (len + (leaving ? 0 : draft->need) > draft->limit - to ||
			    (!leaving && !is_key && len > allowance)) {
				continue;
			}
			allowance -= leaving || is_key ? 0 : len;
			err = copy(log, draft, &entry);
		}
		if (err == -EIO) {
			return err;
		}
		put_be24(where, err == 0 ? to : VALUE_DAMAGED);
	}
	return 0;
}

/* With no other block to wait in, the newest readings come along, in half of the room. */
static int carry_readings(const struct ntru_log *log, struct draft *draft,
			  struct log_census *census)
{
	const uint32_t room = draft->limit - draft->end;
	const uint32_t allowance = room > draft->need ? (room - draft->need) / 2 : 0;
	struct log_entry entry;
	int err;

	census->waiting = census->all = 0;
	for (uint32_t at = census->first; (err = ntru_ring_next(log, at, &entry)) == 0;
	     at = entry.next) {
		const uint32_t len = entry.next - entry.at;

		err = ntru_entry_waits(log, &entry);
		if (err > 0) {
			const bool fits = census->waiting_bytes <= allowance &&
					  len <= draft->limit - draft->end;

			census->waiting_bytes -= len;
			err = fits && entry.id == ENTRY_READING ? copy(log, draft, &entry)
								: -ENOENT;
			census->waiting += err == 0;
		}
		if (err == -EIO) {
			return err;
		}
	}
	return err == -ENOENT ? 0 : err;
}

/* The tail, once the readings of these blocks are gone. */
static uint32_t tail_without(const struct ntru_log *log, uint16_t blocks)
{
	const uint8_t block = ntru_block_of(log, log->tail);

	return (blocks & BLOCK(block)) == 0 ? log->tail : after_block(log, block, blocks);
}

static uint32_t lost_of(const struct ntru_log *log, uint32_t left)
{
	return log->waiting > left ? log->waiting - left : 0;
}

/* Puts the queue's state in the header. Sets `census` to what will wait. */
static int carry_queue(const struct ntru_log *log, struct draft *draft, struct log_census *census)
{
	const bool head_leaves = (draft->leaving & BLOCK(log->head)) != 0;
	uint8_t *bytes = draft->header.bytes;
	uint32_t tail = ntru_block_first_entry(log, draft->block);
	uint16_t queued = 0;
	int err = ntru_ring_count(
		log, tail_without(log, draft->leaving & (uint16_t)~BLOCK(log->head)), census);

	if (err == 0 && head_leaves) {
		err = carry_readings(log, draft, census);
	} else if (err == 0) {
		err = ntru_ring_count(log, census->first, census);
	}
	if (!head_leaves && census->waiting > 0) {
		tail = census->first;
		queued = BLOCK(log->head);
		for (uint8_t block = ntru_block_of(log, tail); block != log->head;
		     block = ntru_block_after(log, block)) {
			queued |= log->queued & BLOCK(block);
		}
	}
	put_be16(bytes + HEADER_QUEUED_AT, queued);
	put_be24(bytes + HEADER_TAIL_AT, tail);
	put_be24(bytes + HEADER_BEHIND_AT, census->all);
	put_be32(bytes + HEADER_DROPPED_AT, log->dropped + lost_of(log, census->waiting));
	ntru_block_put_base(&draft->header,
			    head_leaves && census->waiting > 0 ? &log->base : &log->recent);
	return err;
}

static void plan(const struct ntru_log *log, struct draft *draft, uint8_t block)
{
	const uint16_t bad = log->bad & (uint16_t)~BLOCK(block);
	const bool is_roomy = log->starts[block + 1] - log->starts[block] >= ROOMY;
	uint8_t each = log->head;
	unsigned int good = 0;

	*draft = (struct draft){
		.end = ntru_block_first_entry(log, block),
		.limit = log->starts[block + 1],
		.need = draft->need,
		.block = block,
	};
	/* All from the head to the next good block after this one. */
	for (bool is_past = false, is_last = false; !is_last; is_past |= each == block) {
		each = ntru_block_after(log, each);
		draft->leaving |= BLOCK(each);
		is_last = each == log->head || (is_past && (bad & BLOCK(each)) == 0);
	}
	for (each = 0; each < log->blocks; each++) {
		good += (bad & BLOCK(each)) == 0;
	}
	/* In a short ring, keys that stay behind would leave no way round a spare that fails. */
	draft->takes_keys = is_roomy || good <= 3 ||
			    (ntru_block_pinned(log, NTRU_KEPT_IDENTITY) & draft->leaving) != 0;
	put_be16(draft->header.bytes + HEADER_BAD_AT, bad);
	memcpy(draft->header.bytes + HEADER_WHERE_AT, log->where, sizeof(log->where));
}

static int start_block(struct ntru_log *log, struct draft *draft)
{
	const uint32_t stamped = log->starts[draft->block] + log->unit;
	const bool is_clean = (log->dirty & BLOCK(draft->block)) == 0 &&
			      ntru_flash_is_blank(&log->flash, stamped, draft->limit - stamped);
	struct log_census census;
	int err = is_clean ? 0 : ntru_block_erase(log, draft->block);

	log->dirty |= BLOCK(draft->block);
	err = err != 0 ? err : carry_values(log, draft, true);
	err = err != 0 ? err : carry_values(log, draft, false);
	err = err != 0 ? err : carry_queue(log, draft, &census);
	/* Even a header that fails may be read at the next boot, so no generation comes twice. */
	log->generation++;
	err = err != 0 ? err : ntru_block_write_header(log, draft->block, &draft->header);
	if (err != 0) {
		return err;
	}
	for (unsigned int id = 0; id < NTRU_KEPT_COUNT; id++) {
		const uint32_t from = get_be24(log->where[id]);
		const uint32_t to = get_be24(draft->header.bytes + HEADER_WHERE_AT + 3 * id);

		if (from != to) {
			(void)ntru_secret_scrub(log, id, from);
		}
		if (from != to && to > VALUE_DAMAGED && log->moved != NULL) {
			log->moved(id, from + ENTRY_HEAD, to + ENTRY_HEAD);
		}
	}
	ntru_block_enter(log, draft->block, &draft->header);
	log->end = draft->end;
	log->waiting = census.waiting;
	return 0;
}

/*
 * The spare has failed, and this block has the oldest readings. A fault of the whole flash must not
 * eat the backlog, so they go only if one of them takes a mark and the block then erases.
 */
static int sacrifice(struct ntru_log *log, uint8_t block)
{
	struct log_census census;
	struct log_entry entry;
	uint16_t gone = BLOCK(block);
	int err = ntru_ring_count(log, log->tail, &census);

	/* Blocks that were passed over have older readings still. */
	for (uint8_t each = ntru_block_after(log, log->head); each != block;
	     each = ntru_block_after(log, each)) {
		gone |= BLOCK(each);
	}
	if (err == 0 && (gone & BLOCK(ntru_block_of(log, census.first))) != 0) {
		err = ntru_ring_next(log, census.first, &entry);
		err = err != 0 || entry.id == ENTRY_GAP ? err : ntru_entry_mark(log, &entry);
		err = err != 0 ? err : ntru_block_erase(log, block);
		if (err != 0) {
			return -EIO;
		}
	}
	if (err == 0) {
		log->tail = tail_without(log, gone);
		log->queued &= (uint16_t)~gone;
	}
	return err;
}

/* Starts a new head, with room for `need` bytes if it can. */
static int turn(struct ntru_log *log, uint32_t need)
{
	const uint16_t refusals = log->refusals;
	const uint16_t taken = ntru_block_pinned(log, 0) | log->guarded;
	struct draft draft;
	bool has_sacrificed = false;

	log->is_closed = true;
	log->refusals = refusals + 1 == 2 * REFUSALS_MAX ? REFUSALS_MAX : (uint16_t)(refusals + 1);
	if ((refusals & (refusals - 1)) != 0 || log->generation >= UINT32_MAX - log->blocks) {
		return -EIO;
	}
	draft.need = need;
	for (uint8_t block = ntru_block_after(log, log->head); block != log->head;
	     block = ntru_block_after(log, block)) {
		const uint32_t tail = log->tail;

		if ((taken & BLOCK(block)) != 0 ||
		    ((log->queued & BLOCK(block)) != 0 &&
		     (has_sacrificed || sacrifice(log, block) != 0))) {
			continue;
		}
		has_sacrificed |= log->tail != tail;
		plan(log, &draft, block);
		if (start_block(log, &draft) == 0) {
			log->refusals = refusals;
			return 0;
		}
		log->bad |= BLOCK(block);
	}
	return -EIO;
}

int ntru_ring_make_room(struct ntru_log *log, uint32_t need)
{
	for (uint8_t turns = 0; log->is_closed || log->starts[log->head + 1] - log->end < need;
	     turns++) {
		const int err = turns > log->blocks ? -ENOSPC : turn(log, need);

		if (err != 0) {
			return err;
		}
	}
	return 0;
}

int ntru_ring_append(struct ntru_log *log, unsigned int id, const struct ntru_log_part *parts,
		     size_t count)
{
	struct log_entry entry = {
		.at = log->end,
		.id = (uint8_t)id,
		.follows_damage = log->ends_in_damage,
	};
	const int err = ntru_entry_write(log, &entry, parts, count);

	if (err != 0) {
		/* With the mark, what the write left does not count as a dropped reading. */
		(void)ntru_entry_mark(log, &entry);
		log->is_closed = true;
		return err;
	}
	log->end = entry.next;
	log->ends_in_damage = false;
	log->refusals = 0;
	return 0;
}
