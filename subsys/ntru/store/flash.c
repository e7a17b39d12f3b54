/* SPDX-License-Identifier: Apache-2.0 */

#include "store/flash.h"

#include <errno.h>
#include <string.h>

#include "base/ct.h"
#include "base/wipe.h"

static size_t chunk_of(uint32_t left)
{
	return left < NTRU_FLASH_CHUNK ? (size_t)left : NTRU_FLASH_CHUNK;
}

bool ntru_flash_all_are(const uint8_t *bytes, size_t len, uint8_t value)
{
	uint32_t differs = 0;

	for (size_t i = 0; i < len; i++) {
		differs |= (uint8_t)(bytes[i] ^ value);
	}
	return ct_reveal(ct_nonzero(differs)) == 0;
}

/* With no `data`, whether it is blank. */
static bool holds(const struct ntru_flash *flash, uint32_t offset, const uint8_t *data,
		  uint32_t len)
{
	_Alignas(4) uint8_t chunk[NTRU_FLASH_CHUNK];
	bool is_same = true;

	for (uint32_t at = 0; is_same && at < len; at += sizeof(chunk)) {
		const size_t part = chunk_of(len - at);

		is_same = flash->read(flash->user, offset + at, chunk, part) == 0;
		for (size_t i = 0; is_same && data != NULL && i < part; i++) {
			chunk[i] ^= data[at + i];
		}
		is_same = is_same &&
			  ntru_flash_all_are(chunk, part, data == NULL ? flash->erased : 0);
	}
	ntru_wipe(chunk, sizeof(chunk));
	return is_same;
}

bool ntru_flash_is_blank(const struct ntru_flash *flash, uint32_t offset, uint32_t len)
{
	return holds(flash, offset, NULL, len);
}

int ntru_flash_write(const struct ntru_flash *flash, uint32_t offset, const uint8_t *data,
		     size_t len)
{
	return flash->write(flash->user, offset, data, len) == 0 &&
			       holds(flash, offset, data, (uint32_t)len)
		       ? 0
		       : -EIO;
}

int ntru_flash_erase(const struct ntru_flash *flash, uint32_t offset, uint32_t len)
{
	return flash->erase(flash->user, offset, len) == 0 && holds(flash, offset, NULL, len)
		       ? 0
		       : -EIO;
}

int ntru_flash_scrub(const struct ntru_flash *flash, uint32_t offset, uint32_t len)
{
	_Alignas(4) uint8_t programmed[NTRU_FLASH_CHUNK];
	int err = 0;

	memset(programmed, (uint8_t)~flash->erased, sizeof(programmed));
	for (uint32_t at = 0; at < len; at += sizeof(programmed)) {
		const size_t part = chunk_of(len - at);

		if (!holds(flash, offset + at, programmed, (uint32_t)part) &&
		    ntru_flash_write(flash, offset + at, programmed, part) != 0) {
			err = -EIO;
		}
	}
	return err;
}
