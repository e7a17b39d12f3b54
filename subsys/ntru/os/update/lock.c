/* SPDX-License-Identifier: Apache-2.0 */

/* mcumgr has no login of its own. Until someone is let in, it only tells the state of the images.
 */

#include <errno.h>

#include <zephyr/init.h>
#include <zephyr/kernel.h>
#include <zephyr/mgmt/mcumgr/grp/img_mgmt/img_mgmt.h>
#include <zephyr/mgmt/mcumgr/grp/os_mgmt/os_mgmt.h>
#include <zephyr/mgmt/mcumgr/mgmt/callbacks.h>

#ifdef CONFIG_MCUMGR_TRANSPORT_BT
#include <zephyr/bluetooth/conn.h>
#endif

#include "os/button.h"
#include "os/update/say.h"

#define OPEN_MINUTES 10

/* mcumgr is unlocked while this runs. */
static K_TIMER_DEFINE(opening, NULL, NULL);

static void unlock(void)
{
	k_timer_start(&opening, K_MINUTES(OPEN_MINUTES), K_NO_WAIT);
}

#ifdef CONFIG_MCUMGR_TRANSPORT_BT
static void note_paired(struct bt_conn *conn, void *found)
{
	struct bt_conn_info info;

	*(bool *)found |= bt_conn_get_info(conn, &info) == 0 &&
			  info.state == BT_CONN_STATE_CONNECTED &&
			  info.security.level >= BT_SECURITY_L3;
}
#endif

/* No hook tells which transport a command came by, so such a client unlocks them all. */
static bool paired_client_is_here(void)
{
	bool found = false;

#ifdef CONFIG_MCUMGR_TRANSPORT_BT
	bt_conn_foreach(BT_CONN_TYPE_LE, note_paired, &found);
#endif
	return found;
}

static bool is_for_anyone(const struct mgmt_evt_op_cmd_arg *command)
{
	return command->op == MGMT_OP_READ &&
	       ((command->group == MGMT_GROUP_ID_IMAGE && command->id == IMG_MGMT_ID_STATE) ||
		(command->group == MGMT_GROUP_ID_OS && command->id == OS_MGMT_ID_MCUMGR_PARAMS));
}

static enum mgmt_cb_return on_command(uint32_t event, enum mgmt_cb_return previous, int32_t *rc,
				      uint16_t *group, bool *abort_more, void *data, size_t size)
{
	if (is_for_anyone(data) || k_timer_remaining_get(&opening) != 0 ||
	    paired_client_is_here()) {
		return MGMT_CB_OK;
	}

	const int err = ntru_button_watch(unlock);

	if (err == 0) {
		update_say("update: mcumgr is locked; press the button within %d s\n",
			   NTRU_BUTTON_SECONDS);
	}
	*rc = err == -EBUSY ? MGMT_ERR_EBUSY : MGMT_ERR_EACCESSDENIED;
	return MGMT_CB_ERROR_RC;
}

static int hook(void)
{
	static struct mgmt_callback callback = {
		.callback = on_command,
		.event_id = MGMT_EVT_OP_CMD_RECV,
	};

	mgmt_callback_register(&callback);
	return 0;
}

/* Before any transport starts. */
SYS_INIT(hook, POST_KERNEL, 0);

#ifdef CONFIG_NTRU_KEYRING_SHELL

#include "os/shell/keyring_shell.h"

static int unlock_command(const struct shell *sh, size_t argc, char **argv)
{
	if (!ntru_shell_permitted(sh)) {
		return -EACCES;
	}
	unlock();
	shell_print(sh, "mcumgr is unlocked for %d minutes", OPEN_MINUTES);
	return 0;
}

SHELL_SUBCMD_ADD((ntru), unlock, NULL, "Let mcumgr update this device", unlock_command, 1, 0);

#endif /* CONFIG_NTRU_KEYRING_SHELL */
