/* SPDX-License-Identifier: Apache-2.0 */

/* The node is the peripheral and the GATT server. It notifies, and the gateway writes. */

#include <errno.h>
#include <string.h>

#include <zephyr/bluetooth/hci_types.h>
#include <zephyr/sys/byteorder.h>

#include <ntru/fragment.h>
#include <ntru_compat/bluetooth.h>

#include "os/supervisor.h"
#include "os/transport/ble/ble.h"
#include "os/transport/ble/meter.h"

/* A node that has just lost its gateway calls quickly, and then saves its battery. */
#define EAGER_MS          5000
#define EAGER_INTERVAL_MS 60
#define CALM_INTERVAL_MS  1000
#define RETRY_MS          1000

/* Each item of an advertisement has a length and a type. */
#define FLAGS_SIZE   (2 + 1)
#define SERVICE_SIZE (2 + BLE_DATA_SIZE)

static K_SEM_DEFINE(arrived, 0, 1);
static struct ble_pipe pipe;
static atomic_t started;
static atomic_t changed;
static atomic_t resting;
static atomic_t starved; /* it cannot advertise until a connection is free */

static uint8_t service_data[BLE_DATA_SIZE] = {BLE_SERVICE, BLE_VERSION};

/* Only the system's work queue uses these. */
static int64_t alone_since = -1; /* or -1 with a gateway */
static int64_t full_since = -1;  /* or -1 while a connection is free */

static void drop_stranger(struct bt_conn *conn, void *unused)
{
	struct bt_conn_info info;

	if (bt_conn_get_info(conn, &info) == 0 && info.role == BT_CONN_ROLE_PERIPHERAL &&
	    info.security.level < BT_SECURITY_L3) {
		(void)bt_conn_disconnect(conn, BT_HCI_ERR_REMOTE_LOW_RESOURCES);
	}
}

/* With a gateway it leaves the service out, and advertises only for the application's sake. */
static int start_advertising(bool alone, uint32_t interval_ms)
{
	const char *name = bt_get_name();
	const size_t name_len = strlen(name);
	const size_t shown = MIN(name_len, BT_GAP_ADV_MAX_ADV_DATA_LEN - 2);
	const uint8_t flags = BT_LE_AD_GENERAL | BT_LE_AD_NO_BREDR;
	const struct bt_data data[] = {
		BT_DATA(BT_DATA_FLAGS, &flags, sizeof(flags)),
		BT_DATA(BT_DATA_SVC_DATA128, service_data, sizeof(service_data)),
	};
	const struct bt_data response = BT_DATA(
		shown < name_len ? BT_DATA_NAME_SHORTENED : BT_DATA_NAME_COMPLETE, name, shown);
	const uint32_t interval = interval_ms * 8 / 5;
	const struct bt_le_adv_param how = BT_LE_ADV_PARAM_INIT(
		BT_LE_ADV_OPT_CONN | BT_LE_ADV_OPT_USE_IDENTITY, interval, interval, NULL);

	(void)bt_le_adv_stop();

	const int err = bt_le_adv_start(&how, data, alone ? 2 : 1, &response, 1);

	atomic_set(&starved, err == -ENOMEM);
	ntru_ble_meter_advertising(err == 0 ? interval_ms : 0,
				   FLAGS_SIZE + (alone ? SERVICE_SIZE : 0));
	return err;
}

static void advertise(struct k_work *work)
{
	struct k_work_delayable *self = k_work_delayable_from_work(work);
	const int64_t now = k_uptime_get();
	const bool alone = ntru_ble_pipe_att_mtu(&pipe) == 0;

	if (atomic_get(&resting)) {
		(void)bt_le_adv_stop();
		ntru_ble_meter_advertising(0, 0);
		alone_since = -1;
		full_since = -1;
		return;
	}
	if (!alone || alone_since < 0) {
		alone_since = alone ? now : -1;
	}

	const bool eager = alone && now - alone_since < EAGER_MS;
	const int err = start_advertising(alone, eager ? EAGER_INTERVAL_MS : CALM_INTERVAL_MS);

	if (err == 0 || !alone) {
		full_since = -1;
		if (eager) {
			k_work_schedule(self, K_MSEC(alone_since + EAGER_MS - now));
		}
		return;
	}
	/* Centrals that neither subscribe nor authenticate must not keep the gateway out. */
	if (full_since < 0) {
		full_since = now;
	} else if (now - full_since >= BLE_SETUP_MS) {
		bt_conn_foreach(BT_CONN_TYPE_LE, drop_stranger, NULL);
	}
	k_work_schedule(self, K_MSEC(RETRY_MS));
}

static K_WORK_DELAYABLE_DEFINE(advertiser, advertise);

static void reconsider(void)
{
	if (atomic_get(&started)) {
		k_work_reschedule(&advertiser, K_NO_WAIT);
	}
}

static void gateway_changed(struct bt_conn *conn)
{
	ntru_ble_meter_connection(conn);
	atomic_set(&changed, true);
	k_sem_give(&arrived);
	reconsider();
}

static ssize_t subscribed(struct bt_conn *conn, const struct bt_gatt_attr *attr, uint16_t value)
{
	if (!atomic_get(&started) || atomic_get(&resting)) {
		return BT_GATT_ERR(BT_ATT_ERR_WRITE_REQ_REJECTED);
	}
	if ((value & BT_GATT_CCC_NOTIFY) == 0) {
		if (ntru_ble_pipe_close(&pipe, conn)) {
			gateway_changed(NULL);
		}
	} else if (ntru_ble_pipe_open(&pipe, conn)) {
		gateway_changed(conn);
	} else if (conn != pipe.conn) {
		return BT_GATT_ERR(BT_ATT_ERR_WRITE_REQ_REJECTED);
	}
	return sizeof(value);
}

static ssize_t written(struct bt_conn *conn, const struct bt_gatt_attr *attr, const void *packet,
		       uint16_t len, uint16_t offset, uint8_t flags)
{
	if (offset != 0 || conn != pipe.conn) {
		return BT_GATT_ERR(BT_ATT_ERR_WRITE_NOT_PERMITTED);
	}
	ntru_ble_meter_packet(conn, len, false);
	return ntru_ble_pipe_deliver(&pipe, conn, packet, len)
		       ? len
		       : BT_GATT_ERR(BT_ATT_ERR_INSUFFICIENT_RESOURCES);
}

static struct bt_gatt_ccc_managed_user_data subscription =
	BT_GATT_CCC_MANAGED_USER_DATA_INIT(NULL, subscribed, NULL);

BT_GATT_SERVICE_DEFINE(ntru_link_service, BT_GATT_PRIMARY_SERVICE(BT_UUID_DECLARE_128(BLE_SERVICE)),
		       BT_GATT_CHARACTERISTIC(BT_UUID_DECLARE_128(BLE_CHARACTERISTIC),
					      BT_GATT_CHRC_WRITE_WITHOUT_RESP | BT_GATT_CHRC_NOTIFY,
					      BT_GATT_PERM_WRITE, NULL, written, NULL),
		       BT_GATT_CCC_MANAGED(&subscription, BT_GATT_PERM_READ | BT_GATT_PERM_WRITE));

static int notify(struct ble_pipe *own, const uint8_t *packet, uint16_t len)
{
	struct bt_gatt_notify_params params = {
		.attr = &ntru_link_service.attrs[2],
		.data = packet,
		.len = len,
		.func = ntru_ble_pipe_sent,
		.user_data = own,
	};
	const int err = bt_gatt_notify_cb(own->conn, &params);

	if (err == 0) {
		ntru_ble_meter_packet(own->conn, len, true);
	}
	return err;
}

/* A connection ends the advertising. */
static void connected(struct bt_conn *conn, uint8_t err)
{
	struct bt_conn_info info;

	if (bt_conn_get_info(conn, &info) == 0 && info.role == BT_CONN_ROLE_PERIPHERAL) {
		reconsider();
	}
}

static void disconnected(struct bt_conn *conn, uint8_t reason)
{
	if (atomic_get(&started) && ntru_ble_pipe_close(&pipe, conn)) {
		gateway_changed(NULL);
	}
}

static void retimed(struct bt_conn *conn, uint16_t interval, uint16_t latency, uint16_t timeout)
{
	if (conn == pipe.conn) {
		ntru_ble_meter_connection(conn);
	}
}

/* Stopping to advertise frees a connection too, and that must not start it over. */
static void recycled(void)
{
	if (atomic_clear(&starved)) {
		reconsider();
	}
}

BT_CONN_CB_DEFINE(ntru_node_callbacks) = {
	.connected = connected,
	.disconnected = disconnected,
	.recycled = recycled,
	.le_param_updated = retimed,
};

static int node_send(struct ntru_transport *transport, const struct ntru_address *to,
		     const uint8_t *packet, size_t len)
{
	return ntru_ble_pipe_send(&pipe, packet, len);
}

static int node_receive(struct ntru_transport *transport, struct ntru_address *from,
			uint8_t **packet, uint32_t timeout_ms)
{
	static uint8_t buffer[BLE_PACKET_MAX];
	const k_timepoint_t deadline = ble_deadline(timeout_ms);

	do {
		const bool news = atomic_clear(&changed);

		transport->mtu = ntru_ble_pipe_mtu(&pipe);
		if (news) {
			return -ENETRESET;
		}

		const size_t len = ntru_ble_pipe_take(&pipe, buffer);

		if (len != 0) {
			*packet = buffer;
			return (int)len;
		}
	} while (k_sem_take(&arrived, sys_timepoint_timeout(deadline)) == 0);
	return -EAGAIN;
}

static struct ntru_transport node_transport = {
	.mtu = NTRU_TRANSPORT_MTU_MIN,
	.send = node_send,
	.receive = node_receive,
};

int ntru_ble_node_start(uint32_t node, struct ntru_transport **transport)
{
	if (k_is_user_context()) {
		return -EPERM;
	}
	if (transport == NULL) {
		return -EINVAL;
	}
	if (atomic_get(&started)) {
		return -EALREADY;
	}

	const int err = ntru_ble_enable();

	if (err != 0) {
		return err;
	}
	pipe.put = notify;
	pipe.arrived = &arrived;
	ntru_ble_pipe_init(&pipe);
	sys_put_be32(node, &service_data[BLE_DATA_NODE]);
	atomic_set(&started, true);
	reconsider();
	*transport = &node_transport;
	return 0;
}

size_t ntru_ble_node_att_mtu(void)
{
	NTRU_SUPERVISOR_ONLY();
	return atomic_get(&started) ? ntru_ble_pipe_att_mtu(&pipe) : 0;
}

void ntru_ble_node_disconnect(void)
{
	NTRU_SUPERVISOR_ONLY();

	struct bt_conn *conn = atomic_get(&started) ? ntru_ble_pipe_connection(&pipe) : NULL;

	if (conn != NULL) {
		(void)bt_conn_disconnect(conn, BT_HCI_ERR_REMOTE_USER_TERM_CONN);
		bt_conn_unref(conn);
	}
}

void ntru_ble_node_rest(bool rests)
{
	NTRU_SUPERVISOR_ONLY();
	if (atomic_set(&resting, rests) == rests) {
		return;
	}
	if (rests) {
		ntru_ble_node_disconnect();
	}
	reconsider();
}

struct ntru_airtime ntru_ble_node_airtime_of(size_t len)
{
	NTRU_SUPERVISOR_ONLY();

	struct ntru_airtime time = {0};
	struct bt_conn *conn = atomic_get(&started) ? ntru_ble_pipe_connection(&pipe) : NULL;
	const size_t pdu = ntru_ble_meter_pdu(conn, true);
	const size_t mtu = node_transport.mtu;

	if (len <= mtu) {
		ntru_airtime_ble_packet(&time, len, pdu, true);
	} else {
		const size_t piece = MIN(mtu, NTRU_FRAGMENT_PACKET_MAX) - NTRU_FRAGMENT_OVERHEAD;

		for (size_t at = 0; at < len; at += piece) {
			ntru_airtime_ble_packet(
				&time, MIN(piece, len - at) + NTRU_FRAGMENT_OVERHEAD, pdu, true);
		}
	}
	if (conn != NULL) {
		bt_conn_unref(conn);
	}
	return time;
}
