/* SPDX-License-Identifier: Apache-2.0 */

#include "store/log_block.h"

#include <errno.h>
#include <string.h>

#include "base/bytes.h"
#include "store/crc32.h"

#define VERSION 1
#define COPIES  2

_Static_assert(HEADER_WHERE_AT + 3 * NTRU_KEPT_COUNT <= HEADER_CRC_AT, "too many values");

static const uint8_t stamp[ENTRY_HEAD] = {'N', 'T', 'R', 'S'};

int ntru_block_divide(struct ntru_log *log)
{
	const struct ntru_flash *flash = &log->flash;
	const uint32_t share = (flash->size + NTRU_LOG_BLOCKS_MAX - 1) / NTRU_LOG_BLOCKS_MAX;
	const uint32_t least = share > NTRU_LOG_BLOCK_MIN ? share : NTRU_LOG_BLOCK_MIN;
	const unsigned int write_block = flash->write_block;

	if (write_block == 0 || write_block > NTRU_FLASH_CHUNK ||
	    (write_block & (write_block - 1)) != 0 || flash->size > NTRU_LOG_SIZE_MAX) {
		return -EINVAL;
	}
	log->unit = (uint8_t)(write_block > ENTRY_HEAD ? write_block : ENTRY_HEAD);
	log->blocks = 0;
	log->starts[0] = 0;
	for (uint32_t at = 0; flash->size - at >= least;) {
		const uint32_t end = flash->sector_end(flash->user, at + least - 1);

		if (end < at + least || end > flash->size) {
			return -EINVAL;
		}
		log->starts[++log->blocks] = at = end;
	}
	/* What is left over joins the last block. */
	log->starts[log->blocks] = flash->size;
	return log->blocks >= 2 ? 0 : -EINVAL;
}

uint8_t ntru_block_of(const struct ntru_log *log, uint32_t at)
{
	uint8_t block = 0;

	while (block + 1 < log->blocks && at > log->starts[block + 1]) {
		block++;
	}
	return block;
}

uint8_t ntru_block_after(const struct ntru_log *log, uint8_t block)
{
	return block + 1 == log->blocks ? 0 : (uint8_t)(block + 1);
}

static uint32_t header_at(const struct ntru_log *log, uint8_t block, unsigned int copy)
{
	return log->starts[block] + log->unit + copy * HEADER_BYTES;
}

uint32_t ntru_block_first_entry(const struct ntru_log *log, uint8_t block)
{
	return header_at(log, block, COPIES);
}

uint16_t ntru_block_pinned(const struct ntru_log *log, unsigned int first)
{
	uint16_t pinned = 0;

	for (unsigned int id = first; id < NTRU_KEPT_COUNT; id++) {
		const uint32_t at = get_be24(log->where[id]);

		if (at > VALUE_DAMAGED) {
			pinned |= BLOCK(ntru_block_of(log, at));
		}
	}
	return pinned;
}

/* An erase that was cut short can read as blank and not hold data, hence the stamp. */
int ntru_block_stamp(const struct ntru_flash *flash, uint32_t at, uint8_t unit)
{
	_Alignas(4) uint8_t bytes[NTRU_FLASH_CHUNK] = {0};

	memcpy(bytes, stamp, sizeof(stamp));
	return ntru_flash_write(flash, at, bytes, unit);
}

bool ntru_block_is_stamped(const struct ntru_flash *flash, uint32_t at)
{
	_Alignas(4) uint8_t found[sizeof(stamp)];

	return flash->read(flash->user, at, found, sizeof(found)) == 0 &&
	       memcmp(found, stamp, sizeof(stamp)) == 0;
}

bool ntru_block_is_clean(const struct ntru_log *log, uint8_t block)
{
	const struct ntru_flash *flash = &log->flash;

	return ntru_block_is_stamped(flash, log->starts[block]) &&
	       ntru_flash_is_blank(flash, header_at(log, block, 0), log->unit) &&
	       ntru_flash_is_blank(flash, ntru_block_first_entry(log, block), log->unit);
}

int ntru_block_erase(struct ntru_log *log, uint8_t block)
{
	const uint32_t start = log->starts[block];
	int err = ntru_flash_erase(&log->flash, start, log->starts[block + 1] - start);

	if (err == 0) {
		err = ntru_block_stamp(&log->flash, start, log->unit);
	}
	if (err == 0) {
		log->dirty &= (uint16_t)~BLOCK(block);
	}
	return err;
}

int ntru_block_read_header(const struct ntru_log *log, uint8_t block, uint32_t above,
			   struct log_header *header)
{
	const struct ntru_flash *flash = &log->flash;
	uint8_t *bytes = header->bytes;

	for (unsigned int copy = 0; copy < COPIES; copy++) {
		const uint32_t at = header_at(log, block, copy);
		int err = flash->read(flash->user, at, bytes, HEADER_LAST_AT);

		/* The CRC is slow, and every boot looks at every block. */
		if (err == 0 && (bytes[HEADER_VERSION_AT] == flash->erased ||
				 get_be32(bytes + HEADER_GENERATION_AT) <= above)) {
			continue;
		}
		if (err == 0) {
			err = flash->read(flash->user, at, bytes, HEADER_BYTES);
		}
		if (err != 0 && err != -EBADMSG) {
			return -EIO;
		}
		if (err == 0 && ntru_crc32(0, bytes, HEADER_BYTES) == NTRU_CRC32_RESIDUE) {
			const bool is_ours = bytes[HEADER_VERSION_AT] == VERSION &&
					     bytes[HEADER_UNIT_AT] == log->unit &&
					     get_be24(bytes + HEADER_LAST_AT) == flash->size - 1;

			return is_ours ? 0 : -ENOTSUP;
		}
	}
	return -ENOENT;
}

int ntru_block_write_header(const struct ntru_log *log, uint8_t block, struct log_header *header)
{
	uint8_t *bytes = header->bytes;
	int err = 0;

	bytes[HEADER_VERSION_AT] = VERSION;
	bytes[HEADER_UNIT_AT] = log->unit;
	put_be32(bytes + HEADER_GENERATION_AT, log->generation);
	put_be24(bytes + HEADER_LAST_AT, log->flash.size - 1);
	ntru_crc32_put(bytes + HEADER_CRC_AT, ntru_crc32(0, bytes, HEADER_CRC_AT));
	for (unsigned int copy = 0; err == 0 && copy < COPIES; copy++) {
		err = ntru_flash_write(&log->flash, header_at(log, block, copy), bytes,
				       HEADER_BYTES);
	}
	return err;
}

void ntru_block_enter(struct ntru_log *log, uint8_t block, const struct log_header *header)
{
	const uint8_t *bytes = header->bytes;

	log->head = block;
	log->bad = get_be16(bytes + HEADER_BAD_AT);
	log->queued = get_be16(bytes + HEADER_QUEUED_AT) | BLOCK(block);
	log->tail = get_be24(bytes + HEADER_TAIL_AT);
	log->dropped = get_be32(bytes + HEADER_DROPPED_AT);
	log->is_closed = log->ends_in_damage = false;
	ntru_block_get_base(header, &log->base);
	memcpy(log->where, bytes + HEADER_WHERE_AT, sizeof(log->where));
}

void ntru_block_get_base(const struct log_header *header, struct slot_label *base)
{
	const uint8_t *bytes = header->bytes + HEADER_BASE_AT;

	*base = (struct slot_label){
		.boot = get_be32(bytes),
		.sequence = get_be32(bytes + 4),
		.taken_ms = (uint64_t)get_be16(bytes + 8) << 32 | get_be32(bytes + 10),
	};
}

void ntru_block_put_base(struct log_header *header, const struct slot_label *base)
{
	uint8_t *bytes = header->bytes + HEADER_BASE_AT;

	put_be32(bytes, base->boot);
	put_be32(bytes + 4, base->sequence);
	put_be16(bytes + 8, (uint16_t)(base->taken_ms >> 32));
	put_be32(bytes + 10, (uint32_t)base->taken_ms);
}
