/* SPDX-License-Identifier: Apache-2.0 */

/* A block of the log: whole sectors, with a stamp, two copies of a header, and then entries. */

#ifndef NTRU_STORE_LOG_BLOCK_H_
#define NTRU_STORE_LOG_BLOCK_H_

#include "store/log_entry.h"

#define BLOCK(index) ((uint16_t)(1U << (index)))

/* In place of an offset. */
#define VALUE_NONE    0
#define VALUE_DAMAGED 1

/* The header is the log's state when the block began, so a boot reads no earlier block. */
enum {
	HEADER_VERSION_AT = 0,
	HEADER_UNIT_AT = 1,
	HEADER_BAD_AT = 2,
	HEADER_QUEUED_AT = 4,
	HEADER_GENERATION_AT = 6,
	HEADER_LAST_AT = 10, /* the partition's last offset */
	HEADER_TAIL_AT = 13,
	HEADER_BEHIND_AT = 16, /* how many readings lie between the tail and this block */
	HEADER_DROPPED_AT = 19,
	HEADER_BASE_AT = 23,
	HEADER_WHERE_AT = 37,
	HEADER_CRC_AT = 124,
	HEADER_BYTES = 128,
};

struct log_header {
	_Alignas(4) uint8_t bytes[HEADER_BYTES];
};

static inline uint32_t get_be24(const uint8_t *in)
{
	return (uint32_t)in[0] << 16 | (uint32_t)in[1] << 8 | in[2];
}

static inline void put_be24(uint8_t *out, uint32_t value)
{
	out[0] = (uint8_t)(value >> 16);
	out[1] = (uint8_t)(value >> 8);
	out[2] = (uint8_t)value;
}

/* Groups the sectors into blocks. Returns 0 or -EINVAL. */
int ntru_block_divide(struct ntru_log *log);

/* The block of an entry at `at`, or of one that ends there. */
uint8_t ntru_block_of(const struct ntru_log *log, uint32_t at);

uint8_t ntru_block_after(const struct ntru_log *log, uint8_t block);

uint32_t ntru_block_first_entry(const struct ntru_log *log, uint8_t block);

/* The blocks that hold a value whose id is `first` or above. */
uint16_t ntru_block_pinned(const struct ntru_log *log, unsigned int first);

/* The unit at `at` that tells of a finished erase. */
int ntru_block_stamp(const struct ntru_flash *flash, uint32_t at, uint8_t unit);
bool ntru_block_is_stamped(const struct ntru_flash *flash, uint32_t at);

/* Whether an erase of it was finished, and nothing has been begun since. */
bool ntru_block_is_clean(const struct ntru_log *log, uint8_t block);

/* Erases and stamps it. */
int ntru_block_erase(struct ntru_log *log, uint8_t block);

/* Returns 0, -ENOENT unless it is sound and of a generation above `above`, -ENOTSUP or -EIO. */
int ntru_block_read_header(const struct ntru_log *log, uint8_t block, uint32_t above,
			   struct log_header *header);

/* Fills in the version, the layout, the generation and the CRC. */
int ntru_block_write_header(const struct ntru_log *log, uint8_t block, struct log_header *header);

/* Makes `block` the head, in the state that its header gives. */
void ntru_block_enter(struct ntru_log *log, uint8_t block, const struct log_header *header);

void ntru_block_get_base(const struct log_header *header, struct slot_label *base);
void ntru_block_put_base(struct log_header *header, const struct slot_label *base);

#endif /* NTRU_STORE_LOG_BLOCK_H_ */
