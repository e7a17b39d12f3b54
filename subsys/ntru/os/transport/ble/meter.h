/* SPDX-License-Identifier: Apache-2.0 */

/* Keeps the total of ntru_ble_node_airtime(). The node tells it of each change. */

#ifndef NTRU_OS_TRANSPORT_BLE_METER_H_
#define NTRU_OS_TRANSPORT_BLE_METER_H_

#include <stdbool.h>

#include <zephyr/bluetooth/conn.h>

/* From now on it advertises `len` bytes at this interval, or with 0 not at all. */
void ntru_ble_meter_advertising(uint32_t interval_ms, size_t len);

/* From now on it keeps this connection, with its present timing, or with NULL none. */
void ntru_ble_meter_connection(struct bt_conn *conn);

void ntru_ble_meter_packet(struct bt_conn *conn, size_t len, bool sent);

/* The link layer's longest payload in one direction. `conn` may be NULL. */
size_t ntru_ble_meter_pdu(struct bt_conn *conn, bool sent);

#endif /* NTRU_OS_TRANSPORT_BLE_METER_H_ */
