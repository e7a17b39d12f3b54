/* SPDX-License-Identifier: Apache-2.0 */

/*
 * One record to a page, so that keys are used in place, an erase really destroys one, and no change
 * ever moves another. The settings can do none of that. A record's magic is written last: a page
 * without it is free, and one with it but with a bad checksum was not left so by a write.
 */

#include <errno.h>
#include <string.h>

#include "base/bytes.h"
#include "os/storage/flash_area.h"
#include "os/storage/key_store.h"

#define NUMBER_SIZE 4
#define CONTENT_AT  (RECORD_BODY + NUMBER_SIZE)
#define RECORD_MAX  ROUND_UP(NTRU_KEYRING_RECORD_MAX, NTRU_FLASH_CHUNK)
/* Sectors that are too small for a key make up pages of this size. */
#define GROUP_SIZE 2048
#define HAS_ECC    (IS_ENABLED(CONFIG_NTRU_FLASH_ECC_NMI) || IS_ENABLED(CONFIG_NTRU_FLASH_ECC_IS_EIO))

static const uint8_t *page_at(const struct ntru_key_store *store, size_t page)
{
	return store->memory + page * store->page_size;
}

static uint32_t offset_of_page(const struct ntru_key_store *store, size_t page)
{
	return (uint32_t)(page * store->page_size);
}

/* In place, a word that fails its ECC would fault. */
static bool is_readable(const struct ntru_key_store *store, size_t page, size_t len)
{
	uint8_t chunk[NTRU_FLASH_CHUNK];
	struct ntru_flash flash;

	if (!HAS_ECC || k_is_user_context()) {
		return true;
	}

	int err = ntru_flash_describe(&flash, store->area);

	for (size_t at = 0; err == 0 && at < len; at += sizeof(chunk)) {
		err = flash.read(flash.user, offset_of_page(store, page) + at, chunk,
				 MIN(len - at, sizeof(chunk)));
	}
	ntru_wipe(chunk, sizeof(chunk));
	return err == 0;
}

bool ntru_stored_is_free(const struct ntru_key_store *store, size_t page)
{
	const uint8_t *data = page_at(store, page);

	/* A unit of writing that is longer than the magic can be cut short just behind it. */
	return !is_readable(store, page, RECORD_KIND) || data[RECORD_MAGIC_SIZE] == 0xff ||
	       ntru_record_open(data, RECORD_MAGIC_SIZE, RECORD_NODE, 0) == -ENOENT;
}

/* Whether the page has a record that can be read in place, whole or not. */
static bool is_open(const struct ntru_key_store *store, size_t page)
{
	const uint8_t *length = page_at(store, page) + RECORD_BODY - 4;

	return !ntru_stored_is_free(store, page) && is_readable(store, page, CONTENT_AT) &&
	       is_readable(store, page,
			   MIN(get_be32(length), store->page_size - RECORD_ENVELOPE) +
				   RECORD_ENVELOPE);
}

static int check_page(const struct ntru_key_store *store, size_t page)
{
	const uint8_t *data = page_at(store, page);

	if (!is_open(store, page)) {
		return ntru_stored_is_free(store, page) ? -ENOENT : -EBADMSG;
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
	struct ntru_flash flash;

	*store = (struct ntru_key_store){0};
	if (k_is_user_context()) {
		return -EPERM;
	}
	if (flash_area_open(partition, &area) != 0) {
		return -EIO;
	}

	if (ntru_flash_describe(&flash, area) != 0) {
		return -EINVAL;
	}

	const uint32_t sector = flash.sector_end(flash.user, 0);
	const uint32_t page_size =
		sector < RECORD_MAX && GROUP_SIZE % sector == 0 ? GROUP_SIZE : sector;

	if (page_size < RECORD_MAX || flash.size < 3 * page_size) {
		return -EINVAL;
	}
	for (uint32_t at = 0; at < flash.size; at += page_size) {
		if (flash.sector_end(flash.user, at) != at + sector) {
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

	return is_open(store, page) && data[RECORD_KIND] == kind &&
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
		if (is_readable(store, page, CONTENT_AT) &&
		    get_be32(page_at(store, page) + RECORD_BODY) == number &&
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

static bool write_range(const struct ntru_flash *flash, uint32_t offset, const struct draft *draft,
			size_t from, size_t to)
{
	uint8_t chunk[NTRU_FLASH_CHUNK] __aligned(4);
	bool written = true;

	for (size_t at = from; written && at < to; at += sizeof(chunk)) {
		const size_t len = MIN(to - at, sizeof(chunk));

		for (size_t i = 0; i < len; i++) {
			chunk[i] = byte_at(draft, at + i);
		}
		written = ntru_flash_write(flash, offset + at, chunk, len) == 0;
	}
	ntru_wipe(chunk, sizeof(chunk));
	return written;
}

/* A page that is too worn to erase may still take zeros. */
static bool destroy_page(const struct ntru_key_store *store, size_t page)
{
	const uint32_t offset = offset_of_page(store, page);
	struct ntru_flash flash;

	return ntru_flash_describe(&flash, store->area) == 0 &&
	       (ntru_flash_erase(&flash, offset, store->page_size) == 0 ||
		(flash.overwrites && ntru_flash_scrub(&flash, offset, store->page_size) == 0));
}

/* Takes the first page in this state that works. Returns 0, -ENOSPC if there is none, or -EIO. */
static int place(const struct ntru_key_store *store, int state, const struct draft *draft,
		 size_t len)
{
	struct ntru_flash flash;
	int err = -ENOSPC;

	if (ntru_flash_describe(&flash, store->area) != 0) {
		return -EIO;
	}

	const size_t magic = ROUND_UP(RECORD_MAGIC_SIZE, flash.write_block);

	for (size_t page = 0; page < store->pages; page++) {
		const uint32_t at = offset_of_page(store, page);

		if (check_page(store, page) != state) {
			continue;
		}
		/* Erase even a page that reads as blank: its last erase may have been cut short. */
		if (ntru_flash_erase(&flash, at, store->page_size) == 0 &&
		    write_range(&flash, at, draft, magic, ROUND_UP(len, flash.write_block)) &&
		    write_range(&flash, at, draft, 0, magic)) {
			return 0;
		}
		err = -EIO;
		/* No second copy may stay, whole or in part, for a revocation to miss. */
		if (check_page(store, page) >= 0) {
			break;
		}
		(void)destroy_page(store, page);
	}
	return err;
}

int ntru_stored_add(const struct ntru_key_store *store, enum ntru_record_kind kind, uint32_t number,
		    const struct ntru_span *parts, size_t part_count)
{
	struct draft draft = {.parts = parts, .part_count = part_count};
	size_t len = NUMBER_SIZE;

	if (k_is_user_context()) {
		return -EPERM;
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

	const int err = place(store, -ENOENT, &draft, RECORD_ENVELOPE + len);

	/* A damaged page is evidence, and is given up only when there is no other. */
	return err == -ENOSPC ? place(store, -EBADMSG, &draft, RECORD_ENVELOPE + len) : err;
}

int ntru_stored_erase(const struct ntru_key_store *store, const struct ntru_stored *stored)
{
	if (k_is_user_context()) {
		return -EPERM;
	}
	return destroy_page(store, (stored->record - store->memory) / store->page_size) ? 0 : -EIO;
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

static bool is_blank(const struct ntru_key_store *store, size_t page)
{
	struct ntru_flash flash;

	return ntru_flash_describe(&flash, store->area) == 0 &&
	       ntru_flash_is_blank(&flash, offset_of_page(store, page), store->page_size);
}

int ntru_stored_erase_remains(const struct ntru_key_store *store)
{
	if (k_is_user_context()) {
		return -EPERM;
	}
	for (size_t page = 0; page < store->pages; page++) {
		if (check_page(store, page) < 0 && !is_blank(store, page) &&
		    !destroy_page(store, page)) {
			return -EIO;
		}
	}
	return 0;
}
