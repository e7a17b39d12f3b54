/* SPDX-License-Identifier: Apache-2.0 */

#define _GNU_SOURCE /* memmem() */

#include "chip.h"

/* A block's state is its count of writes, and these. */
#define UNREADABLE 0x80
#define WEAK       0x40

static uint32_t size_of(const struct chip *chip)
{
	return chip->flash.size + chip->vault.size;
}

static uint32_t sector_of(const struct chip *chip, uint32_t offset, uint32_t *start, uint32_t *end)
{
	uint32_t index = 0;

	*start = 0;
	for (size_t run = 0;; run++) {
		const uint32_t size = chip->geometry->sectors[run].size;
		const uint32_t count = chip->geometry->sectors[run].count + chip->geometry->slots;

		if (offset - *start < size * count) {
			index += (offset - *start) / size;
			*start += (offset - *start) / size * size;
			*end = *start + size;
			return index;
		}
		*start += size * count;
		index += count;
	}
}

static struct chip *within(const void *user, uint32_t offset, size_t len)
{
	struct chip *chip = (struct chip *)user;

	if (offset > size_of(chip) || len > size_of(chip) - offset) {
		fail_msg("%zu bytes at %#x are outside the partition", len, offset);
	}
	return chip;
}

static bool is_worn(const struct chip *chip, uint32_t offset)
{
	return offset >= chip->worn_from && offset < chip->worn_to;
}

/* Moves cells towards `data`, or towards erased if that is NULL, as far as the tear lets it. */
static void change(struct chip *chip, uint32_t offset, const uint8_t *data, size_t len,
		   enum tear tear)
{
	const uint8_t erased = chip->flash.erased;

	for (size_t i = 0; i < len; i++) {
		uint8_t *cell = &chip->cells[offset + i];
		uint8_t bits = *cell ^ (data != NULL ? data[i] : erased);

		if (data != NULL && chip->geometry->writes != 0) {
			bits &= data[i] ^ erased;
		}
		if (tear == TEAR_SOME_BITS) {
			*cell ^= bits & (uint8_t)prng_next(&chip->prng);
		} else if (tear == TEAR_ALMOST ||
			   tear == (i < len / 2 ? TEAR_FIRST_HALF : TEAR_LAST_HALF)) {
			*cell ^= bits;
		}
	}
}

static int chip_read(const void *user, uint32_t offset, uint8_t *data, size_t len)
{
	struct chip *chip = within(user, offset, len);
	const uint32_t block = chip->flash.write_block;

	if (chip->off || chip->reads_left == 1) {
		return -EIO;
	}
	chip->reads_left -= chip->reads_left > 0;
	chip->bytes_read += (uint32_t)len;
	for (uint32_t at = offset / block; chip->geometry->has_ecc && at * block < offset + len;
	     at++) {
		if ((chip->states[at] & UNREADABLE) != 0) {
			return -EBADMSG;
		}
	}
	memcpy(data, chip->cells + offset, len);
	return 0;
}

static void write_block(struct chip *chip, uint32_t offset, const uint8_t *data, enum tear tear)
{
	const struct geometry *geometry = chip->geometry;
	const uint8_t block = geometry->write_block;
	uint8_t *state = &chip->states[offset / block];

	if (geometry->takes_zeros && (*state & WEAK) == 0 && ntru_flash_all_are(data, block, 0)) {
		*state = tear == TEAR_ALMOST ? 0 : *state & UNREADABLE;
		*state |= tear == TEAR_UNTOUCHED &&
			  !ntru_flash_all_are(chip->cells + offset, block, geometry->erased);
	} else if (geometry->writes != 0 && *state >= geometry->writes) {
		fail_msg("%s: a write at %#x, in state %#x", geometry->name, offset, *state);
	}
	change(chip, offset, data, block, tear);
	if (tear != TEAR_ALMOST && tear != TEAR_UNTOUCHED && geometry->has_ecc) {
		*state |= UNREADABLE;
	} else if (geometry->writes != 0 &&
		   (tear == TEAR_ALMOST ||
		    !ntru_flash_all_are(chip->cells + offset, block, geometry->erased))) {
		++*state;
	}
}

static int chip_write(const void *user, uint32_t offset, const uint8_t *data, size_t len)
{
	struct chip *chip = within(user, offset, len);
	const uint32_t block = chip->flash.write_block;

	assert_true(len > 0 && offset % block == 0 && len % block == 0 && (uintptr_t)data % 4 == 0);
	if (chip->off) {
		return -EIO;
	}
	chip->off = ++chip->steps == chip->cut_at;

	const size_t whole = chip->off ? prng_next(&chip->prng) % (len / block) * block : len;

	for (uint32_t at = 0; at < len && at <= whole; at += block) {
		if (!chip->ignores_writes || !is_worn(chip, offset + at)) {
			write_block(chip, offset + at, data + at,
				    at < whole ? TEAR_ALMOST : chip->tear);
		}
	}
	return chip->off ? -EIO : 0;
}

static int chip_erase(const void *user, uint32_t offset, uint32_t len)
{
	struct chip *chip = within(user, offset, len);
	const uint32_t block = chip->flash.write_block;
	uint32_t start;
	uint32_t end;

	for (uint32_t at = offset; !chip->off && at < offset + len; at = end) {
		chip->erases[sector_of(chip, at, &start, &end)]++;
		assert_true(start == at && end <= offset + len);
		chip->off = ++chip->steps == chip->cut_at;
		if ((chip->ignores_erases && is_worn(chip, at)) ||
		    (chip->off && chip->tear == TEAR_UNTOUCHED)) {
			continue;
		}
		if (!chip->off) {
			memset(chip->cells + at, chip->flash.erased, end - at);
			memset(chip->states + at / block, 0, (end - at) / block);
			continue;
		}

		const bool is_garbled = chip->geometry->has_ecc && chip->tear == TEAR_SOME_BITS;

		change(chip, at, NULL, end - at, chip->tear);
		memset(chip->states + at / block, is_garbled ? UNREADABLE : WEAK,
		       (end - at) / block);
	}
	return chip->off ? -EIO : 0;
}

static uint32_t chip_sector_end(const void *user, uint32_t offset)
{
	uint32_t start;
	uint32_t end;

	sector_of(within(user, offset, 1), offset, &start, &end);
	return end;
}

/* The partition and the vault each have their own offsets, and neither may reach into the other. */

static uint32_t in_partition(const struct chip *chip, uint32_t offset, size_t len)
{
	assert_true(offset + len <= chip->flash.size);
	return offset;
}

static int log_read(const void *chip, uint32_t offset, uint8_t *data, size_t len)
{
	return chip_read(chip, in_partition(chip, offset, len), data, len);
}

static int log_write(const void *chip, uint32_t offset, const uint8_t *data, size_t len)
{
	return chip_write(chip, in_partition(chip, offset, len), data, len);
}

static int log_erase(const void *chip, uint32_t offset, uint32_t len)
{
	return chip_erase(chip, in_partition(chip, offset, len), len);
}

static uint32_t in_vault(const struct chip *chip, uint32_t offset)
{
	return chip->flash.size + offset;
}

static int vault_read(const void *chip, uint32_t offset, uint8_t *data, size_t len)
{
	return chip_read(chip, in_vault(chip, offset), data, len);
}

static int vault_write(const void *chip, uint32_t offset, const uint8_t *data, size_t len)
{
	return chip_write(chip, in_vault(chip, offset), data, len);
}

static int vault_erase(const void *chip, uint32_t offset, uint32_t len)
{
	return chip_erase(chip, in_vault(chip, offset), len);
}

static uint32_t vault_sector_end(const void *chip, uint32_t offset)
{
	return chip_sector_end(chip, in_vault(chip, offset)) - in_vault(chip, 0);
}

void chip_start(struct chip *chip, const struct geometry *geometry)
{
	memset(chip, 0, offsetof(struct chip, cells));
	chip->geometry = geometry;
	chip->flash = (struct ntru_flash){
		.read = log_read,
		.write = log_write,
		.erase = log_erase,
		.sector_end = chip_sector_end,
		.user = chip,
		.write_block = geometry->write_block,
		.erased = geometry->erased,
		.overwrites = geometry->writes != 1 || geometry->takes_zeros,
	};
	chip->vault = chip->flash;
	chip->vault.read = vault_read;
	chip->vault.write = vault_write;
	chip->vault.erase = vault_erase;
	chip->vault.sector_end = vault_sector_end;
	chip->vault.size = geometry->slots * geometry->sectors[0].size;
	for (size_t run = 0; run < 3; run++) {
		chip->flash.size += geometry->sectors[run].size * geometry->sectors[run].count;
	}
	memset(chip->cells, geometry->erased, size_of(chip));
	memset(chip->states, 0, size_of(chip) / geometry->write_block);
}

void chip_copy(struct chip *to, const struct chip *from)
{
	memcpy(to, from, offsetof(struct chip, cells) + size_of(from));
	memcpy(to->states, from->states, size_of(from) / from->flash.write_block);
}

void chip_program(struct chip *chip, const uint8_t *image, size_t len)
{
	const uint8_t block = chip->flash.write_block;

	assert_int_equal(chip_erase(chip, 0, chip_sector_end(chip, (uint32_t)len - 1)), 0);
	memcpy(chip->cells, image, len);
	memset(chip->states, 1, (len + block - 1) / block);
}

void chip_decay(struct chip *chip, uint32_t offset, uint8_t bit)
{
	chip->cells[offset] ^= (uint8_t)(1U << bit);
	chip->states[offset / chip->flash.write_block] |= chip->geometry->has_ecc ? UNREADABLE : 0;
}

bool chip_holds(const struct chip *chip, const uint8_t *bytes, size_t len)
{
	return memmem(chip->cells, size_of(chip), bytes, len) != NULL;
}

uint32_t chip_most_erases(const struct chip *chip)
{
	const uint32_t last = sector_of(chip, chip->flash.size - 1, &(uint32_t){0}, &(uint32_t){0});
	uint32_t most = 0;

	for (size_t sector = 0; sector <= last; sector++) {
		most = chip->erases[sector] > most ? chip->erases[sector] : most;
	}
	return most;
}
