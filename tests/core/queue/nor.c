/* SPDX-License-Identifier: Apache-2.0 */

#include "nor.h"

/* Turns `len` cells into `data`, or erases them if that is NULL, as far as the power lasts. */
static int step(struct nor *nor, uint32_t offset, const uint8_t *data, size_t len)
{
	if (nor->off) {
		return -EIO;
	}
	nor->off = ++nor->steps == nor->cut_at;

	const enum tear tear = nor->off ? nor->tear : TEAR_COMPLETE;

	for (size_t i = 0; i < len; i++) {
		uint8_t *cell = &nor->cells[offset + i];
		uint8_t change = *cell ^ (data != NULL ? data[i] : nor->flash.erased);

		if (offset + i == nor->stuck_at) {
			change &= (uint8_t)~nor->stuck_bits;
		}
		if (tear == TEAR_SOME_BITS) {
			*cell ^= change & (uint8_t)prng_next(&nor->prng);
		} else if (tear == TEAR_COMPLETE ||
			   tear == (i < len / 2 ? TEAR_FIRST_HALF : TEAR_LAST_HALF)) {
			*cell ^= change;
		}
	}
	return nor->off ? -EIO : 0;
}

static struct nor *within(const void *user, uint32_t offset, size_t len)
{
	struct nor *nor = (struct nor *)user;

	assert_true(offset + len <= (size_t)nor->flash.page_size * nor->flash.page_count);
	return nor;
}

static int nor_read(const void *user, uint32_t offset, uint8_t *data, size_t len)
{
	const struct nor *nor = within(user, offset, len);

	memcpy(data, nor->cells + offset, len);
	return nor->off ? -EIO : 0;
}

static int nor_write(const void *user, uint32_t offset, const uint8_t *data, size_t len)
{
	struct nor *nor = within(user, offset, len);
	const uint32_t block = nor->flash.write_block;
	const bool worn =
		nor->ignores_writes || (nor->unwritable >> offset / nor->flash.page_size & 1) != 0;
	int err = 0;

	assert_true(offset % block == 0 && len % block == 0);
	assert_all_bytes(nor->cells + offset, nor->flash.erased, len);
	for (uint32_t at = 0; err == 0 && at < len && !worn; at += block) {
		err = step(nor, offset + at, data + at, block);
	}
	return err;
}

static int nor_erase(const void *user, uint32_t offset, uint32_t len)
{
	struct nor *nor = within(user, offset, len);

	assert_true(offset % nor->flash.page_size == 0 && len == nor->flash.page_size);
	nor->erases[offset / len] += !nor->off;
	return nor->ignores_erases || (nor->unerasable >> offset / len & 1) != 0
		       ? 0
		       : step(nor, offset, NULL, len);
}

void nor_start(struct nor *nor, uint32_t page_size, uint16_t page_count, uint8_t write_block,
	       uint8_t erased)
{
	memset(nor, 0, sizeof(*nor));
	memset(nor->cells, erased, sizeof(nor->cells));
	nor->flash = (struct ntru_queue_flash){
		.read = nor_read,
		.write = nor_write,
		.erase = nor_erase,
		.user = nor,
		.page_size = page_size,
		.page_count = page_count,
		.write_block = write_block,
		.erased = erased,
	};
}
