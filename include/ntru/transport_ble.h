/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief A transport over Bluetooth LE: nodes advertise, and a gateway connects to them.
 *
 * Bluetooth's callbacks only queue packets. The channel, the session and so all NTRU work run in
 * the thread that receives, and so do the callbacks of this file. Sending never blocks. Each end
 * serves one thread, and enables Bluetooth if nothing else has. docs/reference/ble.md has the GATT
 * service.
 */

#ifndef NTRU_TRANSPORT_BLE_H_
#define NTRU_TRANSPORT_BLE_H_

#include <stdbool.h>

#include <ntru/check.h>
#include <ntru/energy.h>
#include <ntru/transport.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A value for ntru_channel::retry_ms at both ends, which outlasts a node's sleep. */
#define NTRU_BLE_RETRY_MS (CONFIG_NTRU_BLE_SLEEP_MS + 16 * CONFIG_NTRU_BLE_INTERVAL_MS)

/**
 * @name The node
 *
 * Needs CONFIG_NTRU_BLE_NODE. It owns the device's advertising. Its gateway is the central that
 * subscribes to the link's characteristic; other connections are left to the application.
 */
/** @{ */

/**
 * Start to advertise, and do so again whenever the gateway is lost.
 *
 * The transport's MTU is that of the present connection. Without a gateway, sending fails with
 * -ENOTCONN. When a gateway comes or goes, receiving returns -ENETRESET once, so that a thread
 * that waits in ntru_channel_receive() can look at ntru_ble_node_att_mtu().
 *
 * @param node The id to advertise, by which a gateway knows its own nodes.
 * @return 0, or the error of bt_enable().
 * @retval -EALREADY It was started before.
 */
NTRU_MUST_CHECK int ntru_ble_node_start(uint32_t node, struct ntru_transport **transport);

/** @return The ATT MTU of the connection to the gateway, or 0 if there is none. */
size_t ntru_ble_node_att_mtu(void);

/**
 * End the connection to the gateway, if there is one. Any central can subscribe, so call this when
 * messages go unanswered: it gives the real gateway its chance.
 */
void ntru_ble_node_disconnect(void);

/**
 * End the connection to the gateway and stop advertising, so that the radio is off; or with false,
 * advertise again. Packets that have not left are dropped.
 */
void ntru_ble_node_rest(bool rests);

/**
 * Estimate how long the radio has been on since the start: for advertising, for keeping the
 * gateway's connection, and for packets both ways. See <ntru/energy.h> for what is left out.
 */
void ntru_ble_node_airtime(struct ntru_airtime *total);

/** Estimate the radio's time for sending one message of @p len bytes, and nothing else. */
struct ntru_airtime ntru_ble_node_airtime_of(size_t len);

/** @} */

/**
 * @name The gateway
 *
 * Needs CONFIG_NTRU_BLE_GATEWAY. It owns the device's scanning, and holds up to
 * CONFIG_NTRU_BLE_PEERS connections. More nodes than that take turns.
 */
/** @{ */

/** What a gateway asks and tells. The ids are as advertised, and prove nothing. */
struct ntru_ble_gateway_callbacks {
	/** Whether to connect to @p node: say whether it is enrolled. NULL means all. */
	bool (*wanted)(void *user, uint32_t node);
	/** Packets can now flow. May be NULL. */
	void (*connected)(void *user, uint32_t node, size_t att_mtu);
	/** They no longer can. The gateway reconnects by itself. May be NULL. */
	void (*lost)(void *user, uint32_t node);
	void *user;
};

/**
 * Start to serve nodes. Connections are made while the transport receives, so keep receiving.
 *
 * An address is the node's Bluetooth address, and outlasts a connection. Sending to a node that is
 * not connected fails with -ENOTCONN. The transport's MTU is that of the node that was last heard,
 * which suits an answer; call ntru_ble_gateway_turn_to() before you send to another.
 *
 * @param callbacks Copied. May be NULL.
 * @return 0, or the error of bt_enable().
 * @retval -EALREADY It was started before.
 */
NTRU_MUST_CHECK int ntru_ble_gateway_start(const struct ntru_ble_gateway_callbacks *callbacks,
					   struct ntru_transport **transport);

/** Set the transport's MTU to that of @p address. @retval -ENOTCONN It is not connected. */
NTRU_MUST_CHECK int ntru_ble_gateway_turn_to(const struct ntru_address *address);

/** @} */

#ifdef __cplusplus
}
#endif

#endif /* NTRU_TRANSPORT_BLE_H_ */
