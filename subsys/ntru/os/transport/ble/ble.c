/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Each connection has a queue each way, so neither a slow peer nor a flooding one holds up the
 * others. The system's work queue feeds the stack, a few packets at a time.
 */

#include "os/transport/ble/ble.h"

#include <errno.h>

#include <zephyr/bluetooth/bluetooth.h>
#include <zephyr/settings/settings.h>
#include <zephyr/sys/byteorder.h>

/* One connection's share of the stack's buffers. docs/reference/ble.md says how many to give it. */
#define WINDOW      3
#define LENGTH_SIZE 2
#define BUSY_WAIT   K_MSEC(CONFIG_NTRU_BLE_INTERVAL_MS)

int ntru_ble_enable(void)
{
	const int err = bt_enable(NULL);

	if (err == 0 && IS_ENABLED(CONFIG_BT_SETTINGS)) {
		return settings_load_subtree("bt");
	}
	return err == -EALREADY ? 0 : err;
}

static bool push(struct ble_queue *queue, const uint8_t *packet, size_t len)
{
	uint8_t length[LENGTH_SIZE];

	if (ring_buf_space_get(&queue->ring) < sizeof(length) + len) {
		return false;
	}
	sys_put_be16((uint16_t)len, length);
	ring_buf_put(&queue->ring, length, sizeof(length));
	ring_buf_put(&queue->ring, packet, len);
	return true;
}

/* The length of the first packet, or 0. */
static uint16_t first_length(struct ble_queue *queue)
{
	uint8_t length[LENGTH_SIZE] = {0};

	ring_buf_peek(&queue->ring, length, sizeof(length));
	return sys_get_be16(length);
}

static void pump(struct k_work *work)
{
	static uint8_t entry[LENGTH_SIZE + BLE_PACKET_MAX]; /* only this thread uses it */
	struct ble_pipe *pipe =
		CONTAINER_OF(k_work_delayable_from_work(work), struct ble_pipe, pump);
	uint16_t len;

	k_mutex_lock(&pipe->lock, K_FOREVER);
	while (atomic_get(&pipe->in_flight) < WINDOW && (len = first_length(&pipe->out)) != 0) {
		ring_buf_peek(&pipe->out.ring, entry, LENGTH_SIZE + len);
		atomic_inc(&pipe->in_flight);

		/* In this thread the stack does not wait for a buffer. */
		const int err = pipe->put(pipe, entry + LENGTH_SIZE, len);

		if (err != 0) {
			atomic_dec(&pipe->in_flight);
		}
		if (err == -ENOMEM) {
			k_work_schedule(&pipe->pump, BUSY_WAIT);
			break;
		}
		ring_buf_get(&pipe->out.ring, NULL, LENGTH_SIZE + len);
	}
	k_mutex_unlock(&pipe->lock);
}

void ntru_ble_pipe_sent(struct bt_conn *conn, void *user)
{
	struct ble_pipe *pipe = user;

	if (conn == pipe->conn) {
		atomic_dec(&pipe->in_flight);
		k_work_reschedule(&pipe->pump, K_NO_WAIT);
	}
}

void ntru_ble_pipe_init(struct ble_pipe *pipe)
{
	k_mutex_init(&pipe->lock);
	k_work_init_delayable(&pipe->pump, pump);
	ring_buf_init(&pipe->in.ring, sizeof(pipe->in.bytes), pipe->in.bytes);
	ring_buf_init(&pipe->out.ring, sizeof(pipe->out.bytes), pipe->out.bytes);
}

bool ntru_ble_pipe_open(struct ble_pipe *pipe, struct bt_conn *conn)
{
	k_mutex_lock(&pipe->lock, K_FOREVER);

	const bool closed = pipe->conn == NULL;

	if (closed) {
		pipe->conn = bt_conn_ref(conn);
		atomic_clear(&pipe->in_flight);
	}
	k_mutex_unlock(&pipe->lock);
	return closed;
}

bool ntru_ble_pipe_close(struct ble_pipe *pipe, const struct bt_conn *conn)
{
	k_mutex_lock(&pipe->lock, K_FOREVER);

	const bool own = conn != NULL && pipe->conn == conn;

	if (own) {
		bt_conn_unref(pipe->conn);
		pipe->conn = NULL;
		ring_buf_reset(&pipe->out.ring);
	}
	k_mutex_unlock(&pipe->lock);
	return own;
}

struct bt_conn *ntru_ble_pipe_connection(struct ble_pipe *pipe)
{
	k_mutex_lock(&pipe->lock, K_FOREVER);

	struct bt_conn *conn = pipe->conn == NULL ? NULL : bt_conn_ref(pipe->conn);

	k_mutex_unlock(&pipe->lock);
	return conn;
}

size_t ntru_ble_pipe_att_mtu(struct ble_pipe *pipe)
{
	k_mutex_lock(&pipe->lock, K_FOREVER);

	const size_t mtu = pipe->conn == NULL ? 0 : bt_gatt_get_mtu(pipe->conn);

	k_mutex_unlock(&pipe->lock);
	return mtu;
}

size_t ntru_ble_pipe_mtu(struct ble_pipe *pipe)
{
	const int room = (int)ntru_ble_pipe_att_mtu(pipe) - BLE_ATT_HEADER_SIZE;

	/* An ATT MTU of 517 has room for 514 bytes, but no attribute is that long. */
	return CLAMP(room, NTRU_TRANSPORT_MTU_MIN, BLE_PACKET_MAX);
}

int ntru_ble_pipe_send(struct ble_pipe *pipe, const uint8_t *packet, size_t len)
{
	int err = 0;

	k_mutex_lock(&pipe->lock, K_FOREVER);
	if (pipe->conn == NULL) {
		err = -ENOTCONN;
	} else if (len == 0 || len > ntru_ble_pipe_mtu(pipe)) {
		err = -EMSGSIZE;
	} else if (!push(&pipe->out, packet, len)) {
		err = -ENOBUFS;
	}
	k_mutex_unlock(&pipe->lock);
	if (err == 0) {
		k_work_schedule(&pipe->pump, K_NO_WAIT);
	}
	return err;
}

bool ntru_ble_pipe_deliver(struct ble_pipe *pipe, const struct bt_conn *conn, const void *packet,
			   size_t len)
{
	k_mutex_lock(&pipe->lock, K_FOREVER);

	const bool kept = conn == pipe->conn && IN_RANGE(len, 1, BLE_PACKET_MAX) &&
			  push(&pipe->in, packet, len);

	k_mutex_unlock(&pipe->lock);
	if (kept) {
		k_sem_give(pipe->arrived);
	}
	return kept;
}

size_t ntru_ble_pipe_take(struct ble_pipe *pipe, uint8_t packet[BLE_PACKET_MAX])
{
	k_mutex_lock(&pipe->lock, K_FOREVER);

	const size_t len = first_length(&pipe->in);

	if (len != 0) {
		ring_buf_get(&pipe->in.ring, NULL, LENGTH_SIZE);
		ring_buf_get(&pipe->in.ring, packet, len);
	}
	k_mutex_unlock(&pipe->lock);
	return len;
}
