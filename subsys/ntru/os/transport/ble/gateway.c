/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The gateway is the central and the GATT client. Bluetooth's callbacks note what happened, and the
 * receiving thread decides: whom to connect to, whom to drop, and how fast each connection runs.
 */

#include <errno.h>
#include <string.h>

#include <zephyr/bluetooth/bluetooth.h>
#include <zephyr/sys/byteorder.h>

#include "os/transport/ble/peer.h"

/* Nothing that the thread decides is more urgent than this, unless a callback wakes it. */
#define TICK_MS 250

BUILD_ASSERT(sizeof(bt_addr_le_t) <= SIZEOF_FIELD(struct ntru_address, bytes));

static K_SEM_DEFINE(woken, 0, 1);
K_MSGQ_DEFINE(ntru_ble_callers, sizeof(struct ble_caller), 8, 4);

static struct ntru_ble_gateway_callbacks owner;
static struct ntru_transport gateway_transport;
static bool scanning;

/* The next to be connected to. It keeps its turn while a place is cleared for it. */
static struct ble_caller next;
static bool next_waits;

/* For each place, the node that last had to leave it. */
static struct displaced {
	bt_addr_le_t address;
	int64_t rests_until;
} displaced[CONFIG_NTRU_BLE_PEERS];

static bool read_service_data(struct bt_data *item, void *user)
{
	static const uint8_t start[] = {BLE_SERVICE, BLE_VERSION};
	struct ble_caller *caller = user;

	if (item->type != BT_DATA_SVC_DATA128 || item->data_len != BLE_DATA_SIZE ||
	    memcmp(item->data, start, sizeof(start)) != 0) {
		return true;
	}
	caller->node = sys_get_be32(&item->data[BLE_DATA_NODE]);
	if (k_msgq_put(&ntru_ble_callers, caller, K_NO_WAIT) == 0) {
		k_sem_give(&woken);
	}
	return false;
}

static void heard(const bt_addr_le_t *address, int8_t rssi, uint8_t type,
		  struct net_buf_simple *data)
{
	struct ble_caller caller = {.address = *address};

	if (type == BT_GAP_ADV_TYPE_ADV_IND) {
		bt_data_parse(data, read_service_data, &caller);
	}
}

/* Without a pause: Zephyr's controller lets only such a scan give way to connections. */
static void scan(bool wanted)
{
	const struct bt_le_scan_param how =
		BT_LE_SCAN_PARAM_INIT(BT_LE_SCAN_TYPE_PASSIVE, BT_LE_SCAN_OPT_NONE,
				      BT_GAP_SCAN_FAST_INTERVAL, BT_GAP_SCAN_FAST_INTERVAL);

	if (wanted != scanning) {
		const int err = wanted ? bt_le_scan_start(&how, heard) : bt_le_scan_stop();

		scanning = err == 0 || err == -EALREADY ? wanted : scanning;
	}
}

static struct ble_peer *peer_at(const void *address)
{
	ARRAY_FOR_EACH_PTR(ntru_ble_peers, peer)
	{
		if (peer->conn != NULL &&
		    memcmp(&peer->caller.address, address, sizeof(bt_addr_le_t)) == 0) {
			return peer;
		}
	}
	return NULL;
}

/* A free place, or else the one whose turn began first. */
static struct ble_peer *best_place(void)
{
	struct ble_peer *oldest = &ntru_ble_peers[0];

	ARRAY_FOR_EACH_PTR(ntru_ble_peers, peer)
	{
		if (peer->conn == NULL) {
			return peer;
		}
		oldest = peer->since < oldest->since ? peer : oldest;
	}
	return oldest;
}

/* A node that has just made room advertises the fastest, and would win the next place too. */
static bool may_displace(const struct ble_caller *caller, const struct ble_peer *holder)
{
	const int64_t now = k_uptime_get();

	ARRAY_FOR_EACH_PTR(displaced, each)
	{
		if (now < each->rests_until && bt_addr_le_eq(&each->address, &caller->address)) {
			return false;
		}
	}
	return now - holder->since >= CONFIG_NTRU_BLE_TURN_MS;
}

static void admit(void)
{
	struct ble_peer *place = best_place();

	while (!next_waits && k_msgq_get(&ntru_ble_callers, &next, K_NO_WAIT) == 0) {
		next_waits = (place->conn == NULL || may_displace(&next, place)) &&
			     peer_at(&next.address) == NULL &&
			     (owner.wanted == NULL || owner.wanted(owner.user, next.node));
	}
	if (next_waits && place->conn == NULL) {
		scan(false);
		next_waits = false;
		if (ntru_ble_peer_connect(place, &next) == 0) {
			return;
		}
	} else if (next_waits) {
		displaced[place - ntru_ble_peers] = (struct displaced){
			place->caller.address, k_uptime_get() + CONFIG_NTRU_BLE_TURN_MS};
		ntru_ble_peer_drop(place);
	}
	scan(true);
}

static void manage(void)
{
	bool connecting = false;

	ARRAY_FOR_EACH_PTR(ntru_ble_peers, peer)
	{
		ntru_ble_peer_tend(peer, &owner);
		connecting |= peer->conn != NULL && atomic_get(&peer->phase) == BLE_CONNECTING;
	}
	/* The controller makes one connection at a time, and does not scan meanwhile. */
	if (!connecting) {
		admit();
	}
}

static struct ble_peer *addressed(const struct ntru_address *address)
{
	return address != NULL && address->len == sizeof(bt_addr_le_t) ? peer_at(address->bytes)
								       : NULL;
}

static int gateway_send(struct ntru_transport *transport, const struct ntru_address *to,
			const uint8_t *packet, size_t len)
{
	struct ble_peer *peer = addressed(to);

	if (peer == NULL) {
		return -ENOTCONN;
	}
	ntru_ble_peer_note_packet(peer);
	return ntru_ble_pipe_send(&peer->pipe, packet, len);
}

static int gateway_receive(struct ntru_transport *transport, struct ntru_address *from,
			   uint8_t **packet, uint32_t timeout_ms)
{
	static uint8_t buffer[BLE_PACKET_MAX];
	static size_t turn;
	const k_timepoint_t deadline = ble_deadline(timeout_ms);

	for (bool last = false;; last = sys_timepoint_expired(deadline)) {
		manage();
		for (size_t tried = 0; tried < ARRAY_SIZE(ntru_ble_peers); tried++) {
			struct ble_peer *peer = &ntru_ble_peers[turn];
			const size_t len = ntru_ble_pipe_take(&peer->pipe, buffer);

			turn = (turn + 1) % ARRAY_SIZE(ntru_ble_peers);
			if (len != 0) {
				ntru_ble_peer_note_packet(peer);
				transport->mtu = ntru_ble_pipe_mtu(&peer->pipe);
				from->len = sizeof(bt_addr_le_t);
				memcpy(from->bytes, &peer->caller.address, from->len);
				*packet = buffer;
				return (int)len;
			}
		}
		if (last) {
			return -EAGAIN;
		}

		const k_timepoint_t tick = sys_timepoint_calc(K_MSEC(TICK_MS));

		(void)k_sem_take(&woken, sys_timepoint_timeout(sys_timepoint_cmp(tick, deadline) < 0
								       ? tick
								       : deadline));
	}
}

int ntru_ble_gateway_start(const struct ntru_ble_gateway_callbacks *callbacks,
			   struct ntru_transport **transport)
{
	if (k_is_user_context()) {
		return -EPERM;
	}
	if (transport == NULL) {
		return -EINVAL;
	}
	if (gateway_transport.send != NULL) {
		return -EALREADY;
	}

	const int err = ntru_ble_enable();

	if (err != 0) {
		return err;
	}
	ARRAY_FOR_EACH_PTR(ntru_ble_peers, peer)
	{
		ntru_ble_peer_init(peer, &woken);
	}
	if (callbacks != NULL) {
		owner = *callbacks;
	}
	gateway_transport = (struct ntru_transport){
		.mtu = NTRU_TRANSPORT_MTU_MIN,
		.send = gateway_send,
		.receive = gateway_receive,
	};
	*transport = &gateway_transport;
	return 0;
}

int ntru_ble_gateway_turn_to(const struct ntru_address *address)
{
	if (k_is_user_context()) {
		return -EPERM;
	}

	struct ble_peer *peer = addressed(address);

	if (peer == NULL || ntru_ble_pipe_att_mtu(&peer->pipe) == 0) {
		return -ENOTCONN;
	}
	gateway_transport.mtu = ntru_ble_pipe_mtu(&peer->pipe);
	return 0;
}
