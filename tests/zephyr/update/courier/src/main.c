/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The Bluetooth adapter of an mcumgr client: it carries raw SMP packets between the second UART
 * and a node's GATT service. A line on the console tells it to connect, pair or subscribe.
 */

#include <stdlib.h>
#include <string.h>

#include <zephyr/bluetooth/bluetooth.h>
#include <zephyr/bluetooth/conn.h>
#include <zephyr/bluetooth/gatt.h>
#include <zephyr/console/console.h>
#include <zephyr/drivers/uart.h>
#include <zephyr/kernel.h>
#include <zephyr/mgmt/mcumgr/transport/smp_bt.h>
#include <zephyr/sys/byteorder.h>

#define SMP_HEADER_SIZE 8
#define ATT_HEADER_SIZE 3

static const struct device *const port = DEVICE_DT_GET(DT_CHOSEN(ntru_link_uart));
K_MSGQ_DEFINE(from_port, 1, 4096, 1);

static struct bt_conn *node;
static struct bt_gatt_subscribe_params subscription;

static uint8_t discovered(struct bt_conn *conn, const struct bt_gatt_attr *attr,
			  struct bt_gatt_discover_params *params)
{
	if (attr != NULL) {
		subscription.value_handle = bt_gatt_attr_value_handle(attr);
		subscription.ccc_handle = subscription.value_handle + 1;
		printk("found mcumgr\n");
	}
	return BT_GATT_ITER_STOP;
}

static void connected(struct bt_conn *conn, uint8_t err)
{
	static const struct bt_uuid_128 uuid = BT_UUID_INIT_128(SMP_BT_CHR_UUID_VAL);
	static struct bt_gatt_discover_params search;

	search = (struct bt_gatt_discover_params){
		.uuid = &uuid.uuid,
		.func = discovered,
		.start_handle = BT_ATT_FIRST_ATTRIBUTE_HANDLE,
		.end_handle = BT_ATT_LAST_ATTRIBUTE_HANDLE,
		.type = BT_GATT_DISCOVER_CHARACTERISTIC,
	};
	if (err == 0) {
		bt_gatt_discover(conn, &search);
	}
}

static void disconnected(struct bt_conn *conn, uint8_t reason)
{
	printk("disconnected: reason %u\n", reason);
	bt_conn_unref(node);
	node = NULL;
}

static void secured(struct bt_conn *conn, bt_security_t level, enum bt_security_err err)
{
	printk("security: level %d, error %d\n", level, err);
}

BT_CONN_CB_DEFINE(callbacks) = {
	.connected = connected,
	.disconnected = disconnected,
	.security_changed = secured,
};

static void heard(const bt_addr_le_t *address, int8_t rssi, uint8_t type, struct net_buf_simple *ad)
{
	if (type == BT_GAP_ADV_TYPE_ADV_IND && bt_le_scan_stop() == 0) {
		bt_conn_le_create(address, BT_CONN_LE_CREATE_CONN, BT_LE_CONN_PARAM(24, 24, 0, 200),
				  &node);
	}
}

static uint8_t notified(struct bt_conn *conn, struct bt_gatt_subscribe_params *params,
			const void *data, uint16_t len)
{
	for (size_t i = 0; i < len; i++) {
		uart_poll_out(port, ((const uint8_t *)data)[i]);
	}
	return BT_GATT_ITER_CONTINUE;
}

static void subscribed(struct bt_conn *conn, uint8_t err, struct bt_gatt_subscribe_params *params)
{
	printk("subscribe: ATT error %u\n", err);
}

static void written(struct bt_conn *conn, uint8_t err, struct bt_gatt_write_params *params)
{
	printk("write: ATT error %u\n", err);
}

/* With a response, unlike the packets from the port, so that a refusal is seen. */
static int ask_for_reset(void)
{
	static const uint8_t request[] = {0x02, 0, 0, 1, 0, 0, 0, 0x05, 0xa0};
	static struct bt_gatt_write_params write;

	write = (struct bt_gatt_write_params){
		.func = written,
		.handle = subscription.value_handle,
		.data = request,
		.length = sizeof(request),
	};
	return bt_gatt_write(node, &write);
}

static void passkey_wanted(struct bt_conn *conn)
{
	printk("passkey?\n");
}

static void cancelled(struct bt_conn *conn)
{
	printk("pairing cancelled\n");
}

static int obey(const char *line)
{
	static const struct bt_conn_auth_cb keyboard = {
		.passkey_entry = passkey_wanted,
		.cancel = cancelled,
	};

	if (strcmp(line, "connect") == 0) {
		return bt_le_scan_start(BT_LE_SCAN_PASSIVE_CONTINUOUS, heard);
	}
	if (node == NULL) {
		return -ENOTCONN;
	}
	if (strcmp(line, "disconnect") == 0) {
		return bt_conn_disconnect(node, BT_HCI_ERR_REMOTE_USER_TERM_CONN);
	}
	if (strcmp(line, "reset") == 0) {
		return ask_for_reset();
	}
	if (strcmp(line, "subscribe") == 0) {
		subscription.notify = notified;
		subscription.subscribe = subscribed;
		subscription.value = BT_GATT_CCC_NOTIFY;
		atomic_set_bit(subscription.flags, BT_GATT_SUBSCRIBE_FLAG_VOLATILE);
		return bt_gatt_subscribe(node, &subscription);
	}
	if (strcmp(line, "just works") == 0) {
		return bt_conn_set_security(node, BT_SECURITY_L2);
	}
	if (strcmp(line, "pair") == 0) {
		bt_conn_auth_cb_register(&keyboard);
		return bt_conn_set_security(node, BT_SECURITY_L4);
	}
	return bt_conn_auth_passkey_entry(node, strtoul(line, NULL, 10));
}

static void port_interrupt(const struct device *uart, void *user)
{
	uint8_t byte;

	uart_irq_update(uart);
	while (uart_irq_rx_ready(uart) && uart_fifo_read(uart, &byte, 1) == 1) {
		k_msgq_put(&from_port, &byte, K_NO_WAIT);
		uart_irq_update(uart);
	}
}

static void carry(void *unused1, void *unused2, void *unused3)
{
	static uint8_t packet[SMP_HEADER_SIZE + UINT16_MAX];

	for (;;) {
		size_t len = SMP_HEADER_SIZE;

		for (size_t i = 0; i < len; i++) {
			k_msgq_get(&from_port, &packet[i], K_FOREVER);
			len += i == SMP_HEADER_SIZE - 1 ? sys_get_be16(&packet[2]) : 0;
		}
		for (size_t at = 0, part; at < len && node != NULL; at += part) {
			part = MIN(len - at, (size_t)bt_gatt_get_mtu(node) - ATT_HEADER_SIZE);
			bt_gatt_write_without_response(node, subscription.value_handle, &packet[at],
						       part, false);
		}
	}
}

/* NOLINTNEXTLINE(misc-misplaced-const): in Zephyr's macro. */
K_THREAD_DEFINE(carrier, 2048, carry, NULL, NULL, NULL, 1, 0, 0);

int main(void)
{
	uart_irq_callback_set(port, port_interrupt);
	uart_irq_rx_enable(port);
	console_getline_init();
	printk("ready: %d\n", bt_enable(NULL));
	for (;;) {
		const int err = obey(console_getline());

		if (err != 0) {
			printk("failed: %d\n", err);
		}
	}
}
