/* SPDX-License-Identifier: Apache-2.0 */

/* The gateway's connection to one node. Only the receiving thread calls these functions. */

#ifndef NTRU_OS_TRANSPORT_BLE_PEER_H_
#define NTRU_OS_TRANSPORT_BLE_PEER_H_

#include "os/transport/ble/ble.h"

/* A node, as it advertised itself. */
struct ble_caller {
	uint32_t node;
	bt_addr_le_t address;
};

enum ble_phase {
	BLE_CONNECTING,
	BLE_SETTING_UP,
	BLE_READY,
	BLE_ENDED,
};

struct ble_peer {
	struct ble_pipe pipe;
	atomic_t phase; /* Bluetooth's callbacks move it on */

	struct bt_conn *conn; /* NULL if this place is free */
	struct ble_caller caller;
	int64_t since;
	bool announced;

	int64_t last_packet;
	int64_t last_request; /* for another pace */
	uint8_t streak;       /* packets with no quiet time between them */

	struct bt_gatt_exchange_params exchange;
	struct bt_gatt_discover_params discovery;
	struct bt_gatt_subscribe_params subscription;
};

extern struct ble_peer ntru_ble_peers[CONFIG_NTRU_BLE_PEERS];

/* Gives `woken` for each packet, and whenever there is something to tend. */
void ntru_ble_peer_init(struct ble_peer *peer, struct k_sem *woken);

int ntru_ble_peer_connect(struct ble_peer *peer, const struct ble_caller *caller);

void ntru_ble_peer_drop(struct ble_peer *peer);

void ntru_ble_peer_note_packet(struct ble_peer *peer);

/* Tells the owner what has changed, sets the pace, and frees the place when its connection is over.
 */
void ntru_ble_peer_tend(struct ble_peer *peer, const struct ntru_ble_gateway_callbacks *owner);

#endif /* NTRU_OS_TRANSPORT_BLE_PEER_H_ */
