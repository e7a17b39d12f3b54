/* SPDX-License-Identifier: Apache-2.0 */

/* A partition of any flash, and operations on it that do not take the chip's word for success. */

#ifndef NTRU_STORE_FLASH_H_
#define NTRU_STORE_FLASH_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Every write block divides it. */
#define NTRU_FLASH_CHUNK 32

/* Offsets count from the partition's start. Callbacks return 0 or a negative errno. */
struct ntru_flash {
	/* -EBADMSG if a word fails its ECC. */
	int (*read)(const void *user, uint32_t offset, uint8_t *data, size_t len);
	/* Whole, aligned write blocks. */
	int (*write)(const void *user, uint32_t offset, const uint8_t *data, size_t len);
	/* Whole sectors. Memory with no erase is filled with `erased`. */
	int (*erase)(const void *user, uint32_t offset, uint32_t len);
	/* Where the sector that holds `offset` ends, or 0 if that is not known. */
	uint32_t (*sector_end)(const void *user, uint32_t offset);
	const void *user;
	uint32_t size;
	uint8_t write_block;
	uint8_t erased;
	/* A block may be written a second time, to program all of its bits. */
	bool overwrites;
};

/* In a time that does not depend on the bytes. */
bool ntru_flash_all_are(const uint8_t *bytes, size_t len, uint8_t value);

/* False also if it cannot be read. */
bool ntru_flash_is_blank(const struct ntru_flash *flash, uint32_t offset, uint32_t len);

/* Each of these reads back, and returns 0 or -EIO. */

int ntru_flash_write(const struct ntru_flash *flash, uint32_t offset, const uint8_t *data,
		     size_t len);

int ntru_flash_erase(const struct ntru_flash *flash, uint32_t offset, uint32_t len);

/* Programs every bit of whole blocks, even past one that fails. Needs ntru_flash::overwrites. */
int ntru_flash_scrub(const struct ntru_flash *flash, uint32_t offset, uint32_t len);

#endif /* NTRU_STORE_FLASH_H_ */
