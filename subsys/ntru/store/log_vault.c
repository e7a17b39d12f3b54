/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The vault is a ring of slots, and a secret's entry in the log holds the offset of its slot. That
 * entry makes the change: the next slot is written before it, and the last one is erased after it.
 *
 * A slot is a unit with the stamp of a finished erase, the length (1), the secret, and a CRC.
 */

#include "store/log_vault.h"

#include <errno.h>
#include <string.h>

#include "base/compiler.h"
#include "base/ct.h"
#include "base/wipe.h"
#include "store/crc32.h"
#include "store/log_block.h"

#define CONTENT_SIZE (1 + NTRU_LOG_SECRET_MAX + NTRU_CRC32_SIZE)
#define PLACE_SIZE   3
#define NO_SLOT      UINT32_MAX
/* A secret moves on by at most so many slots, past that of the other secret and a worn one. */
#define REACH 3

_Static_assert(CONTENT_SIZE % NTRU_FLASH_CHUNK == 0 &&
		       NTRU_FLASH_CHUNK + CONTENT_SIZE <= NTRU_LOG_SLOT_MIN,
	       "a slot holds whole units");

static uint32_t slot_size(const struct ntru_flash *vault)
{
	return vault->sector_end(vault->user, NTRU_LOG_SLOT_MIN - 1);
}

static uint32_t slot_after(const struct ntru_flash *vault, uint32_t slot)
{
	const uint32_t size = slot_size(vault);

	return slot == NO_SLOT || slot + 2 * size > vault->size ? 0 : slot + size;
}

static uint32_t slot_before(const struct ntru_flash *vault, uint32_t slot)
{
	return (slot == 0 ? vault->size : slot) - slot_size(vault);
}

/* Returns 0, or as ntru_log_load(). */
static int find(const struct ntru_log *log, unsigned int id, uint32_t *slot)
{
	uint8_t place[PLACE_SIZE];
	const int len = ntru_log_load_body(log, id, place, sizeof(place));

	*slot = NO_SLOT;
	if (len != PLACE_SIZE) {
		return len >= 0 || len == -ENOBUFS ? -EBADMSG : len;
	}
	if (get_be24(place) + NTRU_LOG_SLOT_MIN > log->vault.size) {
		return -EBADMSG;
	}
	*slot = get_be24(place);
	return 0;
}

static bool is_empty(const struct ntru_log *log, uint32_t slot)
{
	return ntru_flash_is_blank(&log->vault, slot + log->unit, CONTENT_SIZE);
}

static int clear(const struct ntru_log *log, uint32_t slot)
{
	const int err = ntru_flash_erase(&log->vault, slot, slot_size(&log->vault));

	return err != 0 ? err : ntru_block_stamp(&log->vault, slot, log->unit);
}

static int destroy(const struct ntru_log *log, uint32_t slot)
{
	return slot == NO_SLOT || is_empty(log, slot) ? 0 : clear(log, slot);
}

static uint32_t crc_of(unsigned int id, const uint8_t *content, size_t len)
{
	return ntru_crc32(ntru_crc32(0, &(uint8_t){(uint8_t)id}, 1), content, len);
}

int ntru_vault_load(const struct ntru_log *log, unsigned int id, uint8_t *value, size_t size)
{
	_Alignas(4) uint8_t content[CONTENT_SIZE];
	uint32_t slot;
	int result = find(log, id, &slot);

	if (result != 0 || is_empty(log, slot)) {
		return result != 0 ? result : -ENOENT;
	}
	result = log->vault.read(log->vault.user, slot + log->unit, content, sizeof(content));
	if (result != 0) {
		result = result == -EBADMSG ? result : -EIO;
	} else if (content[0] > NTRU_LOG_SECRET_MAX ||
		   ct_reveal(ct_nonzero(crc_of(id, content, 1U + content[0] + NTRU_CRC32_SIZE) ^
					NTRU_CRC32_RESIDUE)) != 0) {
		result = -EBADMSG;
	} else if (content[0] > size) {
		result = -ENOBUFS;
	} else {
		result = content[0];
		memcpy(value, content + 1, content[0]);
	}
	ntru_wipe(content, sizeof(content));
	return result;
}

/* Not inlined, so that the secret is not on the stack beneath a turn of the log. */
static NTRU_NOINLINE int fill(const struct ntru_log *log, unsigned int id, uint32_t slot,
			      const struct ntru_log_part *secret)
{
	_Alignas(4) uint8_t content[CONTENT_SIZE] = {(uint8_t)secret->len};
	const size_t len = 1 + secret->len;
	const size_t padded = (len + NTRU_CRC32_SIZE + log->unit - 1) & ~(log->unit - (size_t)1);
	int err = ntru_block_is_stamped(&log->vault, slot) && is_empty(log, slot)
			  ? 0
			  : clear(log, slot);

	if (secret->bytes != NULL) {
		memcpy(content + 1, secret->bytes, secret->len);
	} else if (log->flash.read(log->flash.user, secret->offset, content + 1, secret->len) !=
		   0) {
		err = -EIO;
	}
	ntru_crc32_put(content + len, crc_of(id, content, len));
	err = err != 0 ? err : ntru_flash_write(&log->vault, slot + log->unit, content, padded);
	ntru_wipe(content, sizeof(content));
	return err;
}

/* Returns 0, or -EIO if it cannot tell which slots are in use. */
static int find_both(const struct ntru_log *log, unsigned int id, uint32_t *own, uint32_t *other)
{
	const int err = find(log, id, own);

	return find(log, id ^ NTRU_KEPT_RESUMPTION ^ NTRU_KEPT_SEED, other) == -EIO || err == -EIO
		       ? -EIO
		       : 0;
}

void ntru_vault_sweep(const struct ntru_log *log)
{
	uint32_t slot = 0;
	uint32_t ticket;
	uint32_t seed;

	if (log->vault.size == 0 || find_both(log, NTRU_KEPT_RESUMPTION, &ticket, &seed) != 0) {
		return;
	}
	do {
		if (slot != ticket && slot != seed) {
			(void)destroy(log, slot);
		}
		slot = slot_after(&log->vault, slot);
	} while (slot != 0);
}

/* A power cut can have left a secret before its slot, or one that was never used after it. */
static void sweep_around(const struct ntru_log *log, uint32_t own, uint32_t other)
{
	uint32_t slots[] = {own, own};

	for (unsigned int step = 0; step < 2 * REACH; step++) {
		uint32_t *slot = &slots[step & 1];

		*slot = (step & 1) != 0 ? slot_after(&log->vault, *slot)
					: slot_before(&log->vault, *slot);
		if (*slot != own && *slot != other) {
			(void)destroy(log, *slot);
		}
	}
}

int ntru_vault_save(struct ntru_log *log, unsigned int id, const struct ntru_log_part *secret)
{
	uint8_t place[PLACE_SIZE];
	uint32_t own;
	uint32_t other;

	if (log->vault.size == 0) {
		return secret->len == 0 ? 0 : -ENOTSUP;
	}

	int err = find_both(log, id, &own, &other);
	uint32_t slot = own;

	if (err != 0) {
		return err;
	}
	if (own == NO_SLOT) {
		ntru_vault_sweep(log);
	} else {
		sweep_around(log, own, other);
	}
	/* The entry stays, so that the wear goes on round the ring. */
	if (secret->len == 0) {
		return destroy(log, own) != 0;
	}
	err = -EIO;
	for (unsigned int step = 0; err != 0 && step < REACH; step++) {
		slot = slot_after(&log->vault, slot);
		if (slot != own && slot != other && (err = fill(log, id, slot, secret)) != 0) {
			(void)destroy(log, slot);
		}
	}
	if (err == 0) {
		put_be24(place, slot);
		err = ntru_log_save_parts(
			log, id, &(struct ntru_log_part){.bytes = place, .len = sizeof(place)}, 1);
	}
	return err != 0 ? err : destroy(log, own) != 0;
}
