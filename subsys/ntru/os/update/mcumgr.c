/* SPDX-License-Identifier: Apache-2.0 */

/* mcumgr lets a client confirm an image, before or after it boots. Here only the image may. */

#include <zephyr/dfu/mcuboot.h>
#include <zephyr/drivers/flash.h>
#include <zephyr/init.h>
#include <zephyr/mgmt/mcumgr/grp/img_mgmt/img_mgmt.h>
#include <zephyr/mgmt/mcumgr/mgmt/callbacks.h>

#include <ntru/update.h>
#include <ntru_compat/flash_map.h>

#include "os/update/say.h"

/* The request is in the slot's last page, which holds no part of an image. */
static int withdraw_request(void)
{
	const struct flash_area *slot;
	struct flash_pages_info last;
	int err = flash_area_open(PARTITION_ID(slot1_partition), &slot);

	if (err != 0) {
		return err;
	}
	err = flash_get_page_info_by_offs(flash_area_get_device(slot),
					  slot->fa_off + (off_t)slot->fa_size - 1, &last);
	if (err == 0) {
		err = flash_area_flatten(slot, last.start_offset - slot->fa_off, last.size);
	}
	flash_area_close(slot);
	return err;
}

static enum mgmt_cb_return on_command(uint32_t event, enum mgmt_cb_return previous, int32_t *rc,
				      uint16_t *group, bool *abort_more, void *data, size_t size)
{
	const struct mgmt_evt_op_cmd_arg *command = data;

	if (command->group != MGMT_GROUP_ID_IMAGE) {
		return MGMT_CB_OK;
	}
	if (event == MGMT_EVT_OP_CMD_RECV && command->op == MGMT_OP_WRITE &&
	    ntru_update_on_trial()) {
		*rc = MGMT_ERR_EBADSTATE;
		return MGMT_CB_ERROR_RC;
	}
	/* No hook sees the arguments of a command, so a request to skip the trial is undone. */
	if (event == MGMT_EVT_OP_CMD_DONE && mcuboot_swap_type() == BOOT_SWAP_TYPE_PERM) {
		const bool ok =
			withdraw_request() == 0 && boot_request_upgrade(BOOT_UPGRADE_TEST) == 0;

		update_say("update: %s\n", ok ? "the new image will have a trial all the same"
					      : "cannot write to the flash");
	}
	return MGMT_CB_OK;
}

static int hook(void)
{
	static struct mgmt_callback callback = {
		.callback = on_command,
		.event_id = MGMT_EVT_OP_CMD_RECV | MGMT_EVT_OP_CMD_DONE,
	};

	mgmt_callback_register(&callback);
	return 0;
}

/* Before any transport starts. */
SYS_INIT(hook, POST_KERNEL, 0);
