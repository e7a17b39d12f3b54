/* SPDX-License-Identifier: Apache-2.0 */

/* Pairing for mcumgr over BLE: the client must be given a passkey that the console shows. */

#include <zephyr/bluetooth/conn.h>
#include <zephyr/init.h>

#include "os/update/say.h"

/* The stack draws a new one for each attempt. A fixed one would leak a bit with each failure. */
static void show_passkey(struct bt_conn *conn, unsigned int passkey)
{
	update_say("update: passkey %06u\n", passkey);
}

static void cancelled(struct bt_conn *conn)
{
	update_say("update: pairing failed\n");
}

static int offer_pairing(void)
{
	static const struct bt_conn_auth_cb callbacks = {
		.passkey_display = show_passkey,
		.cancel = cancelled,
	};

	return bt_conn_auth_cb_register(&callbacks);
}

SYS_INIT(offer_pairing, APPLICATION, 0);
