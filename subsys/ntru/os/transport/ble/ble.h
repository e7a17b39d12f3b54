/* SPDX-License-Identifier: Apache-2.0 */

/* What the two ends of the Bluetooth transport share: the GATT service, and a connection's queues.
 */

#ifndef NTRU_OS_TRANSPORT_BLE_H_
#define NTRU_OS_TRANSPORT_BLE_H_

#include <zephyr/bluetooth/conn.h>
#include <zephyr/bluetooth/gatt.h>
#include <zephyr/bluetooth/uuid.h>
#include <zephyr/kernel.h>
#include <zephyr/sys/ring_buffer.h>

#include <ntru/session.h>
#include <ntru/transport_ble.h>

#define BLE_UUID(n)        BT_UUID_128_ENCODE(0x6e747275, n, 0x4c1b, 0x9d3e, 0x5a0c7f82b641ULL)
#define BLE_SERVICE        BLE_UUID(0x0001)
#define BLE_CHARACTERISTIC BLE_UUID(0x0002)

/* The service data of an advertisement: the UUID, a version, and the node's id. */
#define BLE_VERSION      1
#define BLE_DATA_VERSION BT_UUID_SIZE_128
#define BLE_DATA_NODE    (BLE_DATA_VERSION + 1)
#define BLE_DATA_SIZE    (BLE_DATA_NODE + 4)

#define BLE_ATT_HEADER_SIZE 3
#define BLE_PACKET_MAX      BT_ATT_MAX_ATTRIBUTE_LEN

/* How long a connection may take to be set up, before it has to make room. */
#define BLE_SETUP_MS 10000

/* A whole burst: the longest message, 8 bytes more for each of 64 fragments, and one packet. */
#define BLE_QUEUE_SIZE (NTRU_SESSION_WELCOME_SIZE_MAX + 64 * 8 + BLE_PACKET_MAX)

/* Packets, each after its length. */
struct ble_queue {
	struct ring_buf ring;
	uint8_t bytes[BLE_QUEUE_SIZE];
};

/* The packets of one connection. Any thread may call the functions below, but no interrupt. */
struct ble_pipe {
	/* Hands a packet to the stack, with ntru_ble_pipe_sent() and this pipe as its callback. */
	int (*put)(struct ble_pipe *pipe, const uint8_t *packet, uint16_t len);
	struct k_sem *arrived;

	struct k_mutex lock;
	struct bt_conn *conn; /* NULL while closed */
	atomic_t in_flight;
	struct k_work_delayable pump;
	struct ble_queue in;
	struct ble_queue out;
};

int ntru_ble_enable(void);

/* Set `put` and `arrived` first. */
void ntru_ble_pipe_init(struct ble_pipe *pipe);

/* Returns false if it is open already. */
bool ntru_ble_pipe_open(struct ble_pipe *pipe, struct bt_conn *conn);

/* Returns whether it was open on `conn`. What has arrived can still be taken. */
bool ntru_ble_pipe_close(struct ble_pipe *pipe, const struct bt_conn *conn);

/* A new reference to the connection, or NULL. */
struct bt_conn *ntru_ble_pipe_connection(struct ble_pipe *pipe);

/* 0 while closed. */
size_t ntru_ble_pipe_att_mtu(struct ble_pipe *pipe);

/* The longest packet, or while closed the least that any connection takes. */
size_t ntru_ble_pipe_mtu(struct ble_pipe *pipe);

/* Returns 0, -ENOTCONN, -EMSGSIZE or -ENOBUFS. */
int ntru_ble_pipe_send(struct ble_pipe *pipe, const uint8_t *packet, size_t len);

void ntru_ble_pipe_sent(struct bt_conn *conn, void *user);

/* Drops a packet that is not from the pipe's connection, or that there is no room for. */
bool ntru_ble_pipe_deliver(struct ble_pipe *pipe, const struct bt_conn *conn, const void *packet,
			   size_t len);

/* Returns the length of the oldest packet that has arrived, or 0. */
size_t ntru_ble_pipe_take(struct ble_pipe *pipe, uint8_t packet[BLE_PACKET_MAX]);

static inline k_timepoint_t ble_deadline(uint32_t timeout_ms)
{
	return sys_timepoint_calc(timeout_ms == NTRU_FOREVER ? K_FOREVER : K_MSEC(timeout_ms));
}

#endif /* NTRU_OS_TRANSPORT_BLE_H_ */
