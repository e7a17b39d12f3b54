/* SPDX-License-Identifier: Apache-2.0 */

/* What a node reports of the image that it runs. */

#include "os/service/node.h"

#include <ntru/update.h>
#include <ntru_compat/flash_map.h>

#include "os/update/slot.h"

/* Only an application with a VERSION file has one. */
#if __has_include(<zephyr/app_version.h>)
#include <zephyr/app_version.h>
#endif

#define BOARD_LABEL "ntru-board="

BUILD_ASSERT(IN_RANGE(sizeof(CONFIG_NTRU_NODE_BOARD) - 1, 1, NTRU_BOARD_NAME_MAX),
	     "CONFIG_NTRU_NODE_BOARD must have 1 to 64 characters");

/* `ntru update` finds this in an image, and so knows which nodes it is for. */
static const char labelled_board[] = BOARD_LABEL CONFIG_NTRU_NODE_BOARD;

#ifdef CONFIG_NTRU_UPDATE
static int read_running(void *user, uint32_t offset, uint8_t *data, size_t len)
{
	const struct flash_area *area;
	int err = flash_area_open(PARTITION_ID(slot0_partition), &area);

	if (err == 0) {
		err = flash_area_read(area, (off_t)offset, data, len);
		flash_area_close(area);
	}
	return err;
}
#endif

void ntru_node_describe(void *user, struct ntru_firmware *firmware)
{
	firmware->board = labelled_board + sizeof(BOARD_LABEL) - 1;
#ifdef APP_VERSION_MAJOR
	firmware->major = APP_VERSION_MAJOR;
	firmware->minor = APP_VERSION_MINOR;
	firmware->revision = APP_PATCHLEVEL;
	firmware->build = APPVERSION & UINT8_MAX;
#endif
#ifdef CONFIG_NTRU_UPDATE
	firmware->is_on_trial = ntru_update_on_trial();
	if (ntru_image_describe(read_running, NULL, firmware) == 0 &&
	    IS_ENABLED(CONFIG_NTRU_UPDATE_LINK)) {
		firmware->room = ntru_update_slot_room();
	}
#endif
}
