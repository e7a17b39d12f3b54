/* SPDX-License-Identifier: Apache-2.0 */

#include "store/queue_page.h"

#ifdef CONFIG_NTRU_LINK

#include <errno.h>
#include <string.h>

#include "base/bytes.h"
#include "store/crc32.h"

/* A page has version 1 unless its header has a detour to tell of. */
#define VERSION         1
#define VERSION_DETOUR  2
#define WRITE_BLOCK_MAX 32

#define HEADER_VERSION    4
#define HEADER_DATA_SIZE  5
#define HEADER_BLOCK      6
#define HEADER_PAGES      7
#define HEADER_SKIPPED    9
#define HEADER_UNUSED     10
#define HEADER_GENERATION 12
#define HEADER_DROPPED    16
#define HEADER_CRC        20
#define HEADER_SIZE       32

#define SLOT_BOOT     0
#define SLOT_SEQUENCE 4
#define SLOT_TIME     8
#define SLOT_LEN      13
#define SLOT_DATA     14
/* The longest slot: its body in whole write blocks, and one more for the mark of removal. */
#define SLOT_MAX                                                                                   \
	(((SLOT_DATA + NTRU_READING_DATA_MAX + NTRU_CRC32_SIZE - 1) | (WRITE_BLOCK_MAX - 1)) + 1 + \
	 WRITE_BLOCK_MAX)

static const uint8_t marker[HEADER_VERSION] = {'N', 'T', 'R', 'Q'};

static size_t body_size(const struct ntru_queue_flash *flash, uint8_t data_size)
{
	const size_t block = flash->write_block;

	return (SLOT_DATA + (size_t)data_size + NTRU_CRC32_SIZE + block - 1) & ~(block - 1);
}

static uint32_t slot_size(const struct ntru_queue_flash *flash, uint8_t data_size)
{
	return (uint32_t)body_size(flash, data_size) + flash->write_block;
}

uint16_t ntru_queue_slots(const struct ntru_queue_flash *flash, uint8_t data_size)
{
	const uint32_t size = slot_size(flash, data_size);
	uint32_t slots = 0;

	/* The core has no division. */
	for (uint32_t step = UINT32_C(1) << 15; step > 0; step >>= 1) {
		if (HEADER_SIZE + (slots + step) * size <= flash->page_size) {
			slots += step;
		}
	}
	return (uint16_t)slots;
}

int ntru_queue_measure(struct ntru_queue *queue)
{
	const struct ntru_queue_flash *flash = &queue->flash;
	const size_t block = flash->write_block;

	if (flash->read == NULL || flash->write == NULL || flash->erase == NULL || block == 0 ||
	    block > WRITE_BLOCK_MAX || (block & (block - 1)) != 0 || flash->page_count < 3 ||
	    queue->data_size > NTRU_READING_DATA_MAX) {
		return -EINVAL;
	}
	queue->slot_size = (uint16_t)slot_size(flash, queue->data_size);
	queue->slots = ntru_queue_slots(flash, queue->data_size);
	return queue->slots > 0 ? 0 : -EINVAL;
}

/* Worn flash can report success and keep something else, so this reads back. */
static int write(const struct ntru_queue_flash *flash, uint32_t offset, const uint8_t *data,
		 size_t len)
{
	uint8_t kept[SLOT_MAX];
	int err = flash->write(flash->user, offset, data, len);

	if (err == 0) {
		err = flash->read(flash->user, offset, kept, len);
	}
	return err == 0 && memcmp(kept, data, len) != 0 ? -EIO : err;
}

static bool blank(const struct ntru_queue_flash *flash, const uint8_t *bytes, size_t len)
{
	for (size_t i = 0; i < len; i++) {
		if (bytes[i] != flash->erased) {
			return false;
		}
	}
	return true;
}

static unsigned int bits_written(const struct ntru_queue_flash *flash, const uint8_t *bytes,
				 size_t len)
{
	unsigned int count = 0;

	for (size_t i = 0; i < len; i++) {
		for (unsigned int bits = bytes[i] ^ flash->erased; bits != 0; bits &= bits - 1) {
			count++;
		}
	}
	return count;
}

static uint8_t version_of(const struct page_header *header)
{
	return header->skipped == 0 && header->unused == 0 ? VERSION : VERSION_DETOUR;
}

int ntru_queue_header_read(const struct ntru_queue_flash *flash, uint16_t page,
			   struct page_header *header)
{
	uint8_t bytes[HEADER_SIZE];
	const int err = flash->read(flash->user, page * flash->page_size, bytes, sizeof(bytes));

	if (err != 0) {
		return err == -ENOENT ? -EIO : err;
	}
	if (memcmp(bytes, marker, sizeof(marker)) != 0 ||
	    ntru_crc32(0, bytes, HEADER_CRC + NTRU_CRC32_SIZE) != NTRU_CRC32_RESIDUE) {
		return -ENOENT;
	}
	*header = (struct page_header){
		.generation = get_be32(bytes + HEADER_GENERATION),
		.dropped = get_be32(bytes + HEADER_DROPPED),
		.unused = get_be16(bytes + HEADER_UNUSED),
		.skipped = bytes[HEADER_SKIPPED],
		.data_size = bytes[HEADER_DATA_SIZE],
	};

	const bool is_ours = bytes[HEADER_VERSION] == version_of(header) &&
			     header->data_size <= NTRU_READING_DATA_MAX &&
			     bytes[HEADER_BLOCK] == flash->write_block &&
			     get_be16(bytes + HEADER_PAGES) == flash->page_count;

	return is_ours ? 0 : -ENOTSUP;
}

int ntru_queue_header_write(const struct ntru_queue_flash *flash, uint16_t page,
			    const struct page_header *header)
{
	uint8_t bytes[HEADER_SIZE] = {0};

	memcpy(bytes, marker, sizeof(marker));
	bytes[HEADER_VERSION] = version_of(header);
	bytes[HEADER_DATA_SIZE] = header->data_size;
	bytes[HEADER_BLOCK] = flash->write_block;
	put_be16(bytes + HEADER_PAGES, flash->page_count);
	bytes[HEADER_SKIPPED] = header->skipped;
	put_be16(bytes + HEADER_UNUSED, header->unused);
	put_be32(bytes + HEADER_GENERATION, header->generation);
	put_be32(bytes + HEADER_DROPPED, header->dropped);
	ntru_crc32_put(bytes + HEADER_CRC, ntru_crc32(0, bytes, HEADER_CRC));
	return write(flash, page * flash->page_size, bytes, sizeof(bytes));
}

int ntru_queue_page_erase(const struct ntru_queue_flash *flash, uint16_t page)
{
	const uint32_t offset = page * flash->page_size;
	uint8_t bytes[HEADER_SIZE];
	int err = flash->erase(flash->user, offset, flash->page_size);

	/* What a failed erase leaves would later count as dropped readings. */
	for (uint32_t at = 0; err == 0 && at < flash->page_size; at += sizeof(bytes)) {
		const uint32_t rest = flash->page_size - at;
		const size_t len = rest < sizeof(bytes) ? (size_t)rest : sizeof(bytes);

		err = flash->read(flash->user, offset + at, bytes, len);
		if (err == 0 && !blank(flash, bytes, len)) {
			err = -EIO;
		}
	}
	return err;
}

static uint32_t slot_offset(const struct ntru_queue_flash *flash,
			    const struct ntru_queue_place *place)
{
	return place->page * flash->page_size + HEADER_SIZE +
	       place->slot * slot_size(flash, place->data_size);
}

/* It covers the generation, so what is left of a page's earlier use never passes for a reading. */
static uint32_t slot_crc(const struct ntru_queue_place *place, const uint8_t *slot, size_t len)
{
	uint8_t generation[4];

	put_be32(generation, place->generation);
	return ntru_crc32(ntru_crc32(0, generation, sizeof(generation)), slot, len);
}

int ntru_queue_slot_read(const struct ntru_queue_flash *flash, const struct ntru_queue_place *place,
			 struct slot_label *label, uint8_t *data)
{
	const size_t body = body_size(flash, place->data_size);
	uint8_t slot[SLOT_MAX];
	const int err = flash->read(flash->user, slot_offset(flash, place), slot,
				    body + flash->write_block);

	if (err != 0) {
		return err == -ENOENT ? -EIO : err;
	}
	/*
	 * A mark that was only begun counts, as the reading had been acknowledged by then. A single
	 * bit may be decay, though, and that must not lose a reading without a count.
	 */
	const unsigned int marked = bits_written(flash, slot + body, flash->write_block);

	if (marked == 1) {
		return SLOT_DAMAGED;
	}
	if (marked == 0 && blank(flash, slot, body)) {
		return SLOT_BLANK;
	}
	if (slot_crc(place, slot, body) != NTRU_CRC32_RESIDUE ||
	    slot[SLOT_LEN] > place->data_size) {
		return marked == 0 ? SLOT_DAMAGED : SLOT_VOID;
	}
	*label = (struct slot_label){
		.taken_ms = (uint64_t)slot[SLOT_TIME] << 32 | get_be32(slot + SLOT_TIME + 1),
		.boot = get_be32(slot + SLOT_BOOT),
		.sequence = get_be32(slot + SLOT_SEQUENCE),
		.len = slot[SLOT_LEN],
	};
	if (data != NULL) {
		memcpy(data, slot + SLOT_DATA, label->len);
	}
	return marked == 0 ? SLOT_WAITING : SLOT_REMOVED;
}

int ntru_queue_slot_write(const struct ntru_queue_flash *flash,
			  const struct ntru_queue_place *place, const struct slot_label *label,
			  const uint8_t *data)
{
	const size_t body = body_size(flash, place->data_size);
	const size_t checked = body - NTRU_CRC32_SIZE;
	uint8_t slot[SLOT_MAX] = {0};

	put_be32(slot + SLOT_BOOT, label->boot);
	put_be32(slot + SLOT_SEQUENCE, label->sequence);
	slot[SLOT_TIME] = (uint8_t)(label->taken_ms >> 32);
	put_be32(slot + SLOT_TIME + 1, (uint32_t)label->taken_ms);
	slot[SLOT_LEN] = label->len;
	if (label->len > 0) {
		memcpy(slot + SLOT_DATA, data, label->len);
	}
	ntru_crc32_put(slot + checked, slot_crc(place, slot, checked));
	return write(flash, slot_offset(flash, place), slot, body);
}

int ntru_queue_slot_mark(const struct ntru_queue_flash *flash, const struct ntru_queue_place *place,
			 enum slot_state state)
{
	const uint32_t body = (uint32_t)body_size(flash, place->data_size);
	uint8_t mark[WRITE_BLOCK_MAX];

	memset(mark, flash->erased ^ (state == SLOT_DAMAGED ? 0 : 0xff), sizeof(mark));
	mark[0] ^= state == SLOT_DAMAGED ? 1 : 0;
	return write(flash, slot_offset(flash, place) + body, mark, flash->write_block);
}

#endif /* CONFIG_NTRU_LINK */
