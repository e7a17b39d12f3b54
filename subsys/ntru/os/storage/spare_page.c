/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The settings would keep every old secret, so it goes in the page of the key store that waits for
 * the gateway's next key. Every release takes that page for a free one. A slot has a marker, the
 * page's count of erases, the length, the secret and a CRC.
 */

#include "os/storage/spare_page.h"

#include <errno.h>
#include <string.h>

#include "base/bytes.h"
#include "os/storage/flash_area.h"
#include "os/storage/key_store.h"
#include "store/kept.h"

#define SLOT_SIZE 128
#define AT_ERASES 4
#define AT_LEN    6
#define AT_SECRET 8
#define AT_CRC    (SLOT_SIZE - NTRU_CRC32_SIZE)
/* Half of the usual rating. The rest is left for the gateway's keys. */
#define ERASES_MAX 5000

BUILD_ASSERT(AT_SECRET + NTRU_KEPT_SIZE_MAX <= AT_CRC);

static const uint8_t marker[AT_ERASES] = {'N', 'T', 'R', 'V'};

/* Leaves the slot in `slot`. Returns its offset, or -ENOENT. */
static int find(const struct ntru_key_store *store, const struct ntru_flash *flash,
		uint8_t slot[SLOT_SIZE])
{
	for (size_t page = 0; page < store->pages; page++) {
		const size_t end = ntru_stored_is_free(store, page) ? store->page_size : 0;

		for (size_t i = 0; i + SLOT_SIZE <= end; i += SLOT_SIZE) {
			const uint32_t at = (uint32_t)(page * store->page_size + i);

			if (flash->read(flash->user, at, slot, sizeof(marker)) == 0 &&
			    memcmp(slot, marker, sizeof(marker)) == 0 &&
			    flash->read(flash->user, at, slot, SLOT_SIZE) == 0 &&
			    ntru_crc32(0, slot, SLOT_SIZE) == NTRU_CRC32_RESIDUE) {
				return (int)at;
			}
		}
	}
	return -ENOENT;
}

int ntru_spare_load(const struct ntru_key_store *store, uint8_t *secret, size_t size)
{
	uint8_t slot[SLOT_SIZE] __aligned(4) = {0};
	struct ntru_flash flash;
	int result = ntru_flash_describe(&flash, store->area);

	if (result == 0) {
		result = find(store, &flash, slot);
	}
	if (result >= 0) {
		result = slot[AT_LEN] == 0                              ? -ENOENT
			 : slot[AT_LEN] > MIN(size, NTRU_KEPT_SIZE_MAX) ? -ENOBUFS
									: slot[AT_LEN];
	}
	if (result > 0) {
		memcpy(secret, slot + AT_SECRET, (size_t)result);
	}
	ntru_wipe(slot, sizeof(slot));
	return result;
}

static int last_free_page(const struct ntru_key_store *store)
{
	const int err = ntru_stored_erase_older(store, RECORD_GATEWAY_PUBLIC_KEY);

	for (size_t page = store->pages; err == 0 && page-- > 0;) {
		if (ntru_stored_is_free(store, page)) {
			return (int)(page * store->page_size);
		}
	}
	return err != 0 ? err : -ENOSPC;
}

/* Destroys the slot at `old`, if there is one. Returns the offset of a blank slot. */
static int make_room(const struct ntru_key_store *store, const struct ntru_flash *flash, int old,
		     uint16_t *erases)
{
	const int size = (int)store->page_size;
	const int next = old + SLOT_SIZE;

	if (old >= 0 && flash->overwrites && old % size + 2 * SLOT_SIZE <= size &&
	    ntru_flash_is_blank(flash, (uint32_t)next, SLOT_SIZE) &&
	    ntru_flash_scrub(flash, (uint32_t)old, SLOT_SIZE) == 0) {
		return next;
	}

	const int page = old >= 0 ? old - old % size : last_free_page(store);

	++*erases;
	return page >= 0 && ntru_flash_erase(flash, (uint32_t)page, (uint32_t)size) != 0 ? -EIO
											 : page;
}

int ntru_spare_save(const struct ntru_key_store *store, const uint8_t *secret, size_t len)
{
	uint8_t slot[SLOT_SIZE] __aligned(4) = {0};
	struct ntru_flash flash;

	if (len > NTRU_KEPT_SIZE_MAX || ntru_flash_describe(&flash, store->area) != 0) {
		return -EINVAL;
	}

	const int old = find(store, &flash, slot);
	const bool is_empty = old < 0 || slot[AT_LEN] == 0;
	uint16_t erases = old < 0 ? 0 : get_be16(slot + AT_ERASES);
	const size_t taken = erases < ERASES_MAX ? len : 0;
	int result = 0;

	ntru_wipe(slot, sizeof(slot));
	if (taken > 0 || !is_empty) {
		result = make_room(store, &flash, old, &erases);
		memcpy(slot, marker, sizeof(marker));
		put_be16(slot + AT_ERASES, erases);
		slot[AT_LEN] = (uint8_t)taken;
		if (taken > 0) {
			memcpy(slot + AT_SECRET, secret, taken);
		}
		ntru_crc32_put(slot + AT_CRC, ntru_crc32(0, slot, AT_CRC));
		if (result >= 0) {
			result = ntru_flash_write(&flash, (uint32_t)result, slot, sizeof(slot));
		}
		ntru_wipe(slot, sizeof(slot));
	}
	return result == 0 && taken != len ? -ENOSPC : result;
}
