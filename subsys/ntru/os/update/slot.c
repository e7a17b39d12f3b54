/* SPDX-License-Identifier: Apache-2.0 */

/* Zephyr's own writer of images cannot go on after a reset, so this one minds the pages itself. */

#include "os/update/slot.h"

#include <errno.h>

#include <zephyr/dfu/flash_img.h>
#include <zephyr/dfu/mcuboot.h>
#include <zephyr/drivers/flash.h>
#include <zephyr/sys/reboot.h>

#include <ntru_compat/flash_map.h>

#include "base/compiler.h"
#include "os/update/say.h"

#define FLASH      PARTITION_DEVICE(slot1_partition)
#define SLOT_START PARTITION_OFFSET(slot1_partition)
#define SLOT_SIZE  PARTITION_SIZE(slot1_partition)

/* Where the image starts in the flash, which depends on how MCUboot swaps. */
static off_t start = -1;

/* In some modes this erases the page before the image, so it must wait until there is no trial. */
static NTRU_NOINLINE int find_start(void)
{
	struct flash_img_context context;
	const int err = start < 0 ? flash_img_init(&context) : 0;

	if (start < 0 && err == 0) {
		start = (off_t)context.stream.offset;
	}
	return err;
}

static int last_page(struct flash_pages_info *page)
{
	return flash_get_page_info_by_offs(FLASH, SLOT_START + SLOT_SIZE - 1, page);
}

/* MCUboot has its trailer at the end, and without a scratch area needs a page to swap with. */
uint32_t ntru_update_slot_room(void)
{
	struct flash_pages_info last;

	if (last_page(&last) != 0) {
		return 0;
	}

	const size_t spare = IS_ENABLED(CONFIG_MCUBOOT_BOOTLOADER_MODE_SWAP_SCRATCH)
				     ? MIN(last.size, KB(4))
				     : 2 * last.size;

	return SLOT_SIZE > spare ? SLOT_SIZE - spare : 0;
}

static int erase_for(off_t first, size_t len, uint32_t *last)
{
	struct flash_pages_info page;
	int err = 0;

	for (off_t at = first; err == 0 && at < first + (off_t)len;) {
		err = flash_get_page_info_by_offs(FLASH, at, &page);
		if (err == 0) {
			err = at == page.start_offset ? flash_flatten(FLASH, at, page.size) : 0;
			at = page.start_offset + (off_t)page.size;
			*last = (uint32_t)(page.start_offset - start);
		}
	}
	return err;
}

static int write_piece(void *user, uint32_t offset, const uint8_t *data, size_t len, uint32_t *page)
{
	/* Some drivers need whole words, and the last piece must fill its write block. */
	uint8_t block[4 * NTRU_IMAGE_ALIGNMENT] __aligned(8);
	int err = find_start();

	if (err == 0) {
		err = erase_for(start + (off_t)offset, len, page);
	}
	for (size_t done = 0; err == 0 && done < len; done += sizeof(block)) {
		const size_t part = MIN(len - done, sizeof(block));

		memset(block, flash_get_parameters(FLASH)->erase_value, sizeof(block));
		memcpy(block, data + done, part);
		err = flash_write(FLASH, start + (off_t)(offset + done), block,
				  ROUND_UP(part, NTRU_IMAGE_ALIGNMENT));
	}
	if (offset == 0) {
		update_say("update: receiving an image\n");
	}
	return err;
}

static int read_back(void *user, uint32_t offset, uint8_t *data, size_t len)
{
	const int err = find_start();

	return err != 0 ? err : flash_read(FLASH, start + (off_t)offset, data, len);
}

static int request_trial(void *user, uint32_t size)
{
	struct flash_pages_info last;
	int err = last_page(&last);

	/* The trailer of an earlier image must go, unless the new one has erased that page. */
	if (err == 0 && last.start_offset >= start + (off_t)size) {
		err = flash_flatten(FLASH, last.start_offset, last.size);
	}
	return err != 0 ? err : boot_request_upgrade(BOOT_UPGRADE_TEST);
}

static void reset(void *user)
{
	update_say("update: resetting, to try the new image\n");
	sys_reboot(SYS_REBOOT_COLD);
}

const struct ntru_image_slot ntru_update_slot = {
	.write = write_piece,
	.read = read_back,
	.request_trial = request_trial,
	.reset = reset,
	.pause_ms = CONFIG_NTRU_UPDATE_LINK_PAUSE_MS,
};
