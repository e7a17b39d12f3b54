/* SPDX-License-Identifier: Apache-2.0 */

#include "os/storage/flash_area.h"

#include <errno.h>

#include <zephyr/drivers/flash.h>
#include <zephyr/kernel.h>

#include "os/storage/ecc.h"
#include "os/storage/overwriters.h"

int ntru_flash_area_read(const void *area, uint32_t offset, uint8_t *data, size_t len)
{
	if (k_is_user_context()) {
		return -EPERM;
	}

	const uint32_t begun = ntru_ecc_begin();
	int err = flash_area_read(area, (off_t)offset, data, len);

	/* The STM32H7's driver also reports what an earlier operation left in its flags. */
	if (err == -EIO && IS_ENABLED(CONFIG_NTRU_FLASH_ECC_IS_EIO)) {
		err = flash_area_read(area, (off_t)offset, data, len);
		err = err == -EIO ? -EBADMSG : err;
	}
	return ntru_ecc_end(begun) ? -EBADMSG : err;
}

static int area_write(const void *area, uint32_t offset, const uint8_t *data, size_t len)
{
	if (k_is_user_context()) {
		return -EPERM;
	}

	/* The STM32's drivers read a word before they write it. */
	const uint32_t begun = ntru_ecc_begin();
	const int err = flash_area_write(area, (off_t)offset, data, len);

	return ntru_ecc_end(begun) ? -EIO : err;
}

static int area_erase(const void *area, uint32_t offset, uint32_t len)
{
	return k_is_user_context() ? -EPERM : flash_area_flatten(area, (off_t)offset, len);
}

static uint32_t area_sector_end(const void *user, uint32_t offset)
{
	const struct flash_area *area = user;
	struct flash_pages_info page;

	if (flash_get_page_info_by_offs(area->fa_dev, area->fa_off + (off_t)offset, &page) != 0) {
		return 0;
	}
	return (uint32_t)(page.start_offset - area->fa_off) + (uint32_t)page.size;
}

#define DEVICE_OF(node) DEVICE_DT_GET(node),
#define DEVICES(driver, compatible)                                                                \
	IF_ENABLED(driver, (DT_FOREACH_STATUS_OKAY(compatible, DEVICE_OF)))

static const struct device *const overwriters[] = {NTRU_FOR_OVERWRITERS(DEVICES) NULL};

static bool overwrites(const struct device *device)
{
	for (size_t i = 0; overwriters[i] != NULL; i++) {
		if (overwriters[i] == device) {
			return true;
		}
	}
	return (flash_params_get_erase_cap(flash_get_parameters(device)) &
		FLASH_ERASE_C_EXPLICIT) == 0;
}

int ntru_flash_describe(struct ntru_flash *flash, const struct flash_area *area)
{
	const uint32_t block = flash_area_align(area);
	const uint32_t size = (uint32_t)area->fa_size;
	struct flash_pages_info first;

	if (block == 0 || NTRU_FLASH_CHUNK % block != 0 ||
	    flash_get_page_info_by_offs(area->fa_dev, area->fa_off, &first) != 0 ||
	    first.start_offset != area->fa_off || area_sector_end(area, size - 1) != size) {
		return -EINVAL;
	}
	*flash = (struct ntru_flash){
		.read = ntru_flash_area_read,
		.write = area_write,
		.erase = area_erase,
		.sector_end = area_sector_end,
		.user = area,
		.size = size,
		.write_block = (uint8_t)block,
		.erased = flash_area_erased_val(area),
		.overwrites = overwrites(area->fa_dev),
	};
	return 0;
}
