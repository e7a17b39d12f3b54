/* SPDX-License-Identifier: Apache-2.0 */

/* Connect, agree on the MTU, find the characteristic and subscribe. After any failure, hang up. */

#include "os/transport/ble/peer.h"

#include <zephyr/bluetooth/hci_types.h>

/*
 * A sleeping node hears the gateway only once in CONFIG_NTRU_BLE_SLEEP_MS. That does for a reading
 * and its acknowledgement, but a longer exchange keeps the node awake until it is over.
 */
#define BUSY_STREAK 4
#define QUIET_MS    NTRU_BLE_RETRY_MS

#define INTERVAL (CONFIG_NTRU_BLE_INTERVAL_MS * 4 / 5) /* in 1.25 ms */
#define LATENCY  CLAMP(CONFIG_NTRU_BLE_SLEEP_MS / CONFIG_NTRU_BLE_INTERVAL_MS - 1, 0, 499)
#define PATIENCE 6 /* the wakings that a node may miss */
#define TIMEOUT(latency)                                                                           \
	(MAX(1000, PATIENCE * ((latency) + 1) * CONFIG_NTRU_BLE_INTERVAL_MS) / 10) /* in 10 ms */
/* A change of pace waits for the node to wake, and then for a time that both have agreed on. */
#define CHANGE_MS (3 * CONFIG_NTRU_BLE_SLEEP_MS + 16 * CONFIG_NTRU_BLE_INTERVAL_MS)

static const struct bt_le_conn_param awake =
	BT_LE_CONN_PARAM_INIT(INTERVAL, INTERVAL, 0, TIMEOUT(0));
static const struct bt_le_conn_param asleep =
	BT_LE_CONN_PARAM_INIT(INTERVAL, INTERVAL, LATENCY, TIMEOUT(LATENCY));
static const struct bt_uuid_128 characteristic = BT_UUID_INIT_128(BLE_CHARACTERISTIC);

struct ble_peer ntru_ble_peers[CONFIG_NTRU_BLE_PEERS];

/* By address, since a callback can come before bt_conn_le_create() has returned. */
static struct ble_peer *peer_of(const struct bt_conn *conn)
{
	struct bt_conn_info info;

	if (bt_conn_get_info(conn, &info) != 0 || info.role != BT_CONN_ROLE_CENTRAL) {
		return NULL;
	}
	ARRAY_FOR_EACH_PTR(ntru_ble_peers, peer)
	{
		if (peer->pipe.arrived != NULL && atomic_get(&peer->phase) != BLE_ENDED &&
		    bt_addr_le_eq(&peer->caller.address, info.le.dst)) {
			return peer;
		}
	}
	return NULL;
}

static void hang_up_if(bool failed, struct bt_conn *conn)
{
	if (failed) {
		(void)bt_conn_disconnect(conn, BT_HCI_ERR_REMOTE_USER_TERM_CONN);
	}
}

static uint8_t notified(struct bt_conn *conn, struct bt_gatt_subscribe_params *params,
			const void *packet, uint16_t len)
{
	struct ble_peer *peer = CONTAINER_OF(params, struct ble_peer, subscription);

	(void)ntru_ble_pipe_deliver(&peer->pipe, conn, packet, len);
	return BT_GATT_ITER_CONTINUE;
}

static void subscribed(struct bt_conn *conn, uint8_t err, struct bt_gatt_subscribe_params *params)
{
	struct ble_peer *peer = CONTAINER_OF(params, struct ble_peer, subscription);

	hang_up_if(err != 0, conn);
	if (err == 0 && atomic_cas(&peer->phase, BLE_SETTING_UP, BLE_READY)) {
		k_sem_give(peer->pipe.arrived);
	}
}

static uint8_t discovered(struct bt_conn *conn, const struct bt_gatt_attr *attr,
			  struct bt_gatt_discover_params *params)
{
	struct ble_peer *peer = CONTAINER_OF(params, struct ble_peer, discovery);

	if (attr != NULL) {
		const uint16_t value = bt_gatt_attr_value_handle(attr);

		peer->subscription = (struct bt_gatt_subscribe_params){
			.notify = notified,
			.subscribe = subscribed,
			.value_handle = value,
			.ccc_handle = value + 1,
			.value = BT_GATT_CCC_NOTIFY,
		};
		atomic_set_bit(peer->subscription.flags, BT_GATT_SUBSCRIBE_FLAG_VOLATILE);
		/* The node's first packet may overtake its answer. */
		(void)ntru_ble_pipe_open(&peer->pipe, conn);
	}
	hang_up_if(attr == NULL || bt_gatt_subscribe(conn, &peer->subscription) != 0, conn);
	return BT_GATT_ITER_STOP;
}

/* If the exchange failed, the MTU stays at 23, which works too. */
static void exchanged(struct bt_conn *conn, uint8_t err, struct bt_gatt_exchange_params *params)
{
	struct ble_peer *peer = CONTAINER_OF(params, struct ble_peer, exchange);

	peer->discovery = (struct bt_gatt_discover_params){
		.uuid = &characteristic.uuid,
		.func = discovered,
		.start_handle = BT_ATT_FIRST_ATTRIBUTE_HANDLE,
		.end_handle = BT_ATT_LAST_ATTRIBUTE_HANDLE,
		.type = BT_GATT_DISCOVER_CHARACTERISTIC,
	};
	hang_up_if(bt_gatt_discover(conn, &peer->discovery) != 0, conn);
}

static void disconnected(struct bt_conn *conn, uint8_t reason)
{
	struct ble_peer *peer = peer_of(conn);

	if (peer != NULL) {
		(void)ntru_ble_pipe_close(&peer->pipe, conn);
		atomic_set(&peer->phase, BLE_ENDED);
		k_sem_give(peer->pipe.arrived);
	}
}

static void connected(struct bt_conn *conn, uint8_t err)
{
	struct ble_peer *peer = peer_of(conn);

	if (peer == NULL || err != 0) {
		disconnected(conn, err);
		return;
	}
	atomic_set(&peer->phase, BLE_SETTING_UP);
	k_sem_give(peer->pipe.arrived);
	peer->exchange = (struct bt_gatt_exchange_params){.func = exchanged};
	if (bt_gatt_exchange_mtu(conn, &peer->exchange) != 0) {
		exchanged(conn, BT_ATT_ERR_UNLIKELY, &peer->exchange);
	}
}

/* All nodes share one interval, so that their turns on the air never collide. */
static bool asked_for_timing(struct bt_conn *conn, struct bt_le_conn_param *wish)
{
	return peer_of(conn) == NULL;
}

BT_CONN_CB_DEFINE(ntru_gateway_callbacks) = {
	.connected = connected,
	.disconnected = disconnected,
	.le_param_req = asked_for_timing,
};

static int write_packet(struct ble_pipe *pipe, const uint8_t *packet, uint16_t len)
{
	const struct ble_peer *peer = CONTAINER_OF(pipe, struct ble_peer, pipe);

	return bt_gatt_write_without_response_cb(pipe->conn, peer->subscription.value_handle,
						 packet, len, false, ntru_ble_pipe_sent, pipe);
}

void ntru_ble_peer_init(struct ble_peer *peer, struct k_sem *woken)
{
	atomic_set(&peer->phase, BLE_ENDED);
	peer->pipe.put = write_packet;
	peer->pipe.arrived = woken;
	ntru_ble_pipe_init(&peer->pipe);
}

int ntru_ble_peer_connect(struct ble_peer *peer, const struct ble_caller *caller)
{
	peer->caller = *caller;
	peer->since = k_uptime_get();
	atomic_set(&peer->phase, BLE_CONNECTING);

	const int err =
		bt_conn_le_create(&caller->address, BT_CONN_LE_CREATE_CONN, &awake, &peer->conn);

	if (err != 0) {
		atomic_set(&peer->phase, BLE_ENDED);
	}
	return err;
}

void ntru_ble_peer_drop(struct ble_peer *peer)
{
	hang_up_if(atomic_get(&peer->phase) != BLE_ENDED, peer->conn);
}

void ntru_ble_peer_note_packet(struct ble_peer *peer)
{
	const int64_t now = k_uptime_get();

	peer->streak = now - peer->last_packet < QUIET_MS ? MIN(peer->streak + 1, BUSY_STREAK) : 1;
	peer->last_packet = now;
}

static void set_pace(struct ble_peer *peer)
{
	const int64_t now = k_uptime_get();
	const bool quiet = now - peer->last_packet >= QUIET_MS;
	const struct bt_le_conn_param *pace = quiet ? &asleep : &awake;
	struct bt_conn_info info;

	if ((quiet || peer->streak == BUSY_STREAK) && now - peer->last_request >= CHANGE_MS &&
	    bt_conn_get_info(peer->conn, &info) == 0 && info.le.latency != pace->latency) {
		peer->last_request = now;
		(void)bt_conn_le_param_update(peer->conn, pace);
	}
}

void ntru_ble_peer_tend(struct ble_peer *peer, const struct ntru_ble_gateway_callbacks *owner)
{
	const atomic_val_t phase = atomic_get(&peer->phase);

	if (peer->conn == NULL) {
		return;
	}
	if (phase == BLE_ENDED) {
		/* What it sent last is still to be taken, under its own address. */
		if (!ring_buf_is_empty(&peer->pipe.in.ring)) {
			return;
		}
		bt_conn_unref(peer->conn);
		peer->conn = NULL;
		if (peer->announced && owner->lost != NULL) {
			owner->lost(owner->user, peer->caller.node);
		}
		peer->announced = false;
	} else if (phase != BLE_READY) {
		hang_up_if(k_uptime_get() - peer->since >= BLE_SETUP_MS, peer->conn);
	} else if (peer->announced) {
		set_pace(peer);
	} else {
		peer->announced = true;
		peer->last_packet = k_uptime_get();
		peer->last_request = peer->last_packet - CHANGE_MS;
		if (owner->connected != NULL) {
			owner->connected(owner->user, peer->caller.node,
					 ntru_ble_pipe_att_mtu(&peer->pipe));
		}
	}
}
