/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Mounts the settings, and mends two states that NVS does not get over. The last entry of an NVS
 * sector is written when the sector is closed. The others grow down from it, and their data up.
 */

#include <string.h>

#include <zephyr/drivers/flash.h>
#include <zephyr/settings/settings.h>
#include <zephyr/sys/util.h>

#include <ntru_compat/flash_map.h>

#include "os/storage/counter_store.h"
#include "os/storage/ecc.h"

#ifdef CONFIG_SETTINGS_NVS
#if DT_HAS_CHOSEN(zephyr_settings_partition)
#define SETTINGS_AREA DT_FIXED_PARTITION_ID(DT_CHOSEN(zephyr_settings_partition))
#else
#define SETTINGS_AREA PARTITION_ID(storage_partition)
#endif

#define NVS_ENTRY_SIZE 8
#define NVS_BLOCK_MAX  32

/* Negative if the flash cannot be read. */
static int bits_written(const struct flash_area *area, size_t at, size_t len)
{
	uint8_t bytes[2 * NVS_BLOCK_MAX];
	int count = flash_area_read(area, at, bytes, len);

	for (size_t i = 0; count >= 0 && i < len; i++) {
		count += POPCOUNT(bytes[i] ^ flash_area_erased_val(area));
	}
	return count;
}

static bool is_blank(const struct flash_area *area, size_t at, size_t len)
{
	return bits_written(area, at, len) == 0;
}

/* NVS takes an empty sector with a flipped bit in its last two entries for the newest. */
static void erase_if_empty(const struct flash_area *area, size_t start, size_t end, size_t entry)
{
	if (bits_written(area, end - 2 * entry, 2 * entry) == 1 && is_blank(area, start, entry)) {
		(void)flash_area_flatten(area, start, end - start);
	}
}

/*
 * If power fails in the write that fills a sector, the data may reach the next free entry. Zephyr
 * 4.0 then fails every mount, with the result 1. With that entry spoilt, the sector counts as full.
 */
static void spoil_if_full(const struct flash_area *area, size_t start, size_t end, size_t entry)
{
	const size_t block = flash_area_align(area);
	uint8_t spoilt[NVS_BLOCK_MAX];
	size_t at = end - entry;

	if (!is_blank(area, at, entry)) {
		return;
	}
	do {
		at -= entry;
	} while (at > start && !is_blank(area, at, entry));
	if (at > start && !is_blank(area, at - block, block)) {
		memset(spoilt, ~flash_area_erased_val(area), sizeof(spoilt));
		(void)flash_area_write(area, at, spoilt, entry);
	}
}

static void mend(void (*sector)(const struct flash_area *, size_t start, size_t end, size_t entry))
{
	const struct flash_area *area;
	struct flash_pages_info page;

	if (flash_area_open(SETTINGS_AREA, &area) != 0 || flash_area_align(area) > NVS_BLOCK_MAX ||
	    flash_get_page_info_by_offs(flash_area_get_device(area), area->fa_off, &page) != 0) {
		return;
	}

	const size_t step = CONFIG_SETTINGS_NVS_SECTOR_SIZE_MULT * page.size;
	const size_t size = MIN(area->fa_size, CONFIG_SETTINGS_NVS_SECTOR_COUNT * step);

	for (size_t start = 0; start + step <= size; start += step) {
		sector(area, start, start + step, MAX(flash_area_align(area), NVS_ENTRY_SIZE));
	}
}

static int mount(void)
{
	mend(erase_if_empty);

	const int result = settings_subsys_init();

	if (result <= 0) {
		return result;
	}
	mend(spoil_if_full);
	return settings_subsys_init();
}
#else
static int mount(void)
{
	return settings_subsys_init();
}
#endif

int ntru_counter_mount(void)
{
	const uint32_t begun = ntru_ecc_begin();
	const int err = mount();

	(void)ntru_ecc_end(begun);
	return err;
}
