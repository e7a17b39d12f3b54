/* SPDX-License-Identifier: Apache-2.0 */

/*
 * One record to a page, so that keys are used in place, an erase really destroys one, and no change
 * ever moves another. The settings can do none of that. A record's magic is written last: a page
 * without it is free, and one with it but with a bad checksum was not left so by a write.
 */

#include <errno.h>
#include <string.h>

#include <zephyr/drivers/flash.h>

#include "base/ct.h"
#include "base/bytes.h"
#include "os/storage/key_store.h"

#define NUMBER_SIZE 4
#define CONTENT_AT  (RECORD_BODY + NUMBER_SIZE)
#define CHUNK_SIZE  32

static const uint8_t *page_at(const struct ntru_key_store *store, size_t page)
{
	return store->memory + page * store->page_size;
}

static off_t offset_of_page(const struct ntru_key_store *store, size_t page)
{
	return (off_t)page * (off_t)store->page_size;
}

static int check_page(const struct ntru_key_store *store, size_t page)
{
	const uint8_t *data = page_at(store, page);

	/* A unit of writing that is longer than the magic can be cut short just behind it. */
	if (data[RECORD_MAGIC_SIZE] == 0xff) {
		return -ENOENT;
	}
	return ntru_record_open(data, store->page_size, data[RECORD_KIND], NUMBER_SIZE);
}

static size_t count_pages(const struct ntru_key_store *store, int state)
{
	size_t count = 0;

	for (size_t page = 0; page < store->pages; page++) {
		count += check_page(store, page) == state;
	}
	return count;
}

int ntru_key_store_open(struct ntru_key_store *store, uint8_t partition, const uint8_t *memory)
{
	const struct flash_area *area;
	struct flash_pages_info page;

	*store = (struct ntru_key_store){0};
	if (k_is_user_context()) {
		return -EPERM;
	}
	if (flash_area_open(partition, &area) != 0) {
		return -EIO;
	}

	const size_t page_size =
		flash_get_page_info_by_offs(area->fa_dev, area->fa_off, &page) == 0 ? page.size : 0;

	if (page_size < ROUND_UP(NTRU_KEYRING_RECORD_MAX, CHUNK_SIZE) ||
	    area->fa_size < 3 * page_size || CHUNK_SIZE % flash_area_align(area) != 0) {
		return -EINVAL;
	}
	for (off_t at = area->fa_off; at < area->fa_off + (off_t)area->fa_size;
	     at += (off_t)page_size) {
		if (flash_get_page_info_by_offs(area->fa_dev, at, &page) != 0 ||
		    page.start_offset != at || page.size != page_size) {
			return -EINVAL;
		}
	}

	const struct ntru_key_store opened = {area, memory, page_size, area->fa_size / page_size};

	if (count_pages(&opened, -ENOTSUP) != 0) {
		return -ENOTSUP;
	}
	*store = opened;
	return 0;
}

size_t ntru_key_store_damaged(const struct ntru_key_store *store)
{
	return count_pages(store, -EBADMSG);
}

int ntru_stored_parse(struct ntru_stored *stored, enum ntru_record_kind kind, const uint8_t *data,
		      size_t size)
{
	const int len = ntru_record_open(data, size, kind, NUMBER_SIZE);

	if (len < 0) {
		return len;
	}
	*stored = (struct ntru_stored){
		.record = data,
		.record_len = RECORD_ENVELOPE + len,
		.number = get_be32(data + RECORD_BODY),
		.content = data + CONTENT_AT,
		.len = len - NUMBER_SIZE,
	};
	return 0;
}

/* The checksum is slow, so it comes last. */
static bool holds(const struct ntru_key_store *store, size_t page, enum ntru_record_kind kind,
		  struct ntru_stored *found)
{
	const uint8_t *data = page_at(store, page);

	return data[RECORD_KIND] == kind &&
	       ntru_stored_parse(found, kind, data, store->page_size) == 0;
}

bool ntru_stored_next(const struct ntru_key_store *store, enum ntru_record_kind kind,
		      size_t *cursor, struct ntru_stored *found)
{
	while (*cursor < store->pages) {
		if (holds(store, (*cursor)++, kind, found)) {
			return true;
		}
	}
	return false;
}

bool ntru_stored_find(const struct ntru_key_store *store, enum ntru_record_kind kind,
		      uint32_t number, struct ntru_stored *found)
{
	for (size_t page = 0; page < store->pages; page++) {
		if (get_be32(page_at(store, page) + RECORD_BODY) == number &&
		    holds(store, page, kind, found)) {
			return true;
		}
	}
	return false;
}

bool ntru_stored_newest(const struct ntru_key_store *store, enum ntru_record_kind kind,
			uint32_t limit, struct ntru_stored *found)
{
	struct ntru_stored each;
	bool any = false;

	for (size_t cursor = 0; ntru_stored_next(store, kind, &cursor, &each);) {
		if (each.number <= limit && (!any || each.number > found->number)) {
			*found = each;
			any = true;
		}
	}
	return any;
}

/* A record on its way to flash. It is never whole in RAM. */
struct draft {
	uint8_t head[CONTENT_AT];
	const struct ntru_span *parts;
	size_t part_count;
	uint8_t crc[NTRU_CRC32_SIZE];
};

static uint8_t byte_at(const struct draft *draft, size_t at)
{
	if (at < sizeof(draft->head)) {
		return draft->head[at];
	}
	at -= sizeof(draft->head);
	for (size_t i = 0; i < draft->part_count; at -= draft->parts[i++].len) {
		if (at < draft->parts[i].len) {
			return draft->parts[i].bytes[at];
		}
	}
	return at < sizeof(draft->crc) ? draft->crc[at] : 0xff;
}

static bool write_range(const struct ntru_key_store *store, size_t page, const struct draft *draft,
			size_t from, size_t to)
{
	uint8_t chunk[CHUNK_SIZE] __aligned(4);
	bool written = true;

	for (size_t at = from; written && at < to; at += sizeof(chunk)) {
		const size_t len = MIN(to - at, sizeof(chunk));
		uint32_t differs = 0;

		for (size_t i = 0; i < len; i++) {
			chunk[i] = byte_at(draft, at + i);
		}
		written = flash_area_write(store->area, offset_of_page(store, page) + (off_t)at,
					   chunk, len) == 0;
		/* Worn flash can report success and keep something else. */
		for (size_t i = 0; i < len; i++) {
			differs |= chunk[i] ^ page_at(store, page)[at + i];
		}
		written = written && ct_reveal(ct_nonzero(differs)) == 0;
	}
	ntru_wipe(chunk, sizeof(chunk));
	return written;
}

static bool erase_page(const struct ntru_key_store *store, size_t page)
{
	return flash_area_flatten(store->area, offset_of_page(store, page), store->page_size) ==
		       0 &&
	       check_page(store, page) == -ENOENT;
}

/* A damaged page is evidence, and is given up only when there is no other. */
static size_t free_page(const struct ntru_key_store *store)
{
	size_t damaged = store->pages;

	for (size_t page = 0; page < store->pages; page++) {
		const int state = check_page(store, page);

		if (state == -ENOENT) {
			return page;
		}
		damaged = state == -EBADMSG ? page : damaged;
	}
	return damaged;
}

int ntru_stored_add(const struct ntru_key_store *store, enum ntru_record_kind kind, uint32_t number,
		    const struct ntru_span *parts, size_t part_count)
{
	struct draft draft = {.parts = parts, .part_count = part_count};
	const size_t page = free_page(store);
	size_t len = NUMBER_SIZE;

	if (k_is_user_context()) {
		return -EPERM;
	}
	if (page == store->pages) {
		return -ENOSPC;
	}
	for (size_t i = 0; i < part_count; i++) {
		len += parts[i].len;
	}
	ntru_record_begin(draft.head, kind, len);
	put_be32(draft.head + RECORD_BODY, number);

	uint32_t crc = ntru_crc32(0, draft.head, sizeof(draft.head));

	for (size_t i = 0; i < part_count; i++) {
		crc = ntru_crc32(crc, parts[i].bytes, parts[i].len);
	}
	ntru_crc32_put(draft.crc, crc);

	const size_t unit = flash_area_align(store->area);
	const size_t magic = ROUND_UP(RECORD_MAGIC_SIZE, unit);

	/* Erase even a page that reads as blank: its last erase may have been cut short. */
	if (!erase_page(store, page) ||
	    !write_range(store, page, &draft, magic, ROUND_UP(RECORD_ENVELOPE + len, unit)) ||
	    !write_range(store, page, &draft, 0, magic)) {
		return -EIO;
	}
	return 0;
}

int ntru_stored_erase(const struct ntru_key_store *store, const struct ntru_stored *stored)
{
	if (k_is_user_context()) {
		return -EPERM;
	}
	return erase_page(store, (stored->record - store->memory) / store->page_size) ? 0 : -EIO;
}

int ntru_stored_erase_older(const struct ntru_key_store *store, enum ntru_record_kind kind)
{
	struct ntru_stored newest = {0};
	struct ntru_stored each;
	int err = 0;

	ntru_stored_newest(store, kind, UINT32_MAX, &newest);
	for (size_t cursor = 0; err == 0 && ntru_stored_next(store, kind, &cursor, &each);) {
		err = each.number < newest.number ? ntru_stored_erase(store, &each) : 0;
	}
	return err;
}

bool ntru_stored_is_free(const struct ntru_key_store *store, size_t page)
{
	const uint8_t *data = page_at(store, page);

	/* A record's checksum is slow, and this is asked at each boot. */
	return ntru_record_open(data, RECORD_BODY, RECORD_NODE, 0) == -ENOENT ||
	       data[RECORD_MAGIC_SIZE] == 0xff;
}

static bool is_blank(const struct ntru_key_store *store, size_t page)
{
	uint32_t differs = 0;

	for (size_t i = 0; i < store->page_size; i++) {
		differs |= page_at(store, page)[i] ^ 0xffU;
	}
	return ct_reveal(ct_nonzero(differs)) == 0;
}

int ntru_stored_erase_remains(const struct ntru_key_store *store)
{
	if (k_is_user_context()) {
		return -EPERM;
	}
	for (size_t page = 0; page < store->pages; page++) {
		if (check_page(store, page) < 0 && !is_blank(store, page) &&
		    !erase_page(store, page)) {
			return -EIO;
		}
	}
	return 0;
}
