/* SPDX-License-Identifier: Apache-2.0 */

/* The controller does not say when its radio is on, so this counts what it must have done. */

#include "os/transport/ble/meter.h"

#include <zephyr/kernel.h>

#include <ntru/transport_ble.h>
#include <ntru_compat/bluetooth.h>

#include "os/supervisor.h"

/* The mean of the random 0 to 10 ms that the controller adds to an advertising interval. */
#define ADVERTISING_DELAY_US 5000

/* Something that the radio does at regular times. */
struct rhythm {
	uint64_t period_us; /* 0 while it does not */
	uint64_t counted_until_us;
};

static struct k_spinlock lock;
static struct ntru_airtime so_far;
static struct rhythm advertising;
static struct rhythm connection;
static size_t advertised_len;

static uint64_t beats(struct rhythm *rhythm, uint64_t now_us)
{
	if (rhythm->period_us == 0) {
		rhythm->counted_until_us = now_us;
		return 0;
	}

	const uint64_t count = (now_us - rhythm->counted_until_us) / rhythm->period_us;

	rhythm->counted_until_us += count * rhythm->period_us;
	return count;
}

/* Returns the time. */
static uint64_t catch_up(void)
{
	const uint64_t now_us = k_ticks_to_us_floor64(k_uptime_ticks());

	ntru_airtime_ble_advertising(&so_far, beats(&advertising, now_us), advertised_len);
	ntru_airtime_ble_events(&so_far, beats(&connection, now_us));
	return now_us;
}

void ntru_ble_meter_advertising(uint32_t interval_ms, size_t len)
{
	const uint64_t period_us =
		interval_ms == 0 ? 0 : (uint64_t)interval_ms * USEC_PER_MSEC + ADVERTISING_DELAY_US;

	K_SPINLOCK(&lock)
	{
		advertising = (struct rhythm){period_us, catch_up()};
		advertised_len = len;
		/* The first goes out at once. */
		ntru_airtime_ble_advertising(&so_far, period_us != 0, len);
	}
}

void ntru_ble_meter_connection(struct bt_conn *conn)
{
	struct bt_conn_info info;
	uint64_t period_us = 0;

	if (conn != NULL && bt_conn_get_info(conn, &info) == 0) {
		period_us = (uint64_t)ntru_bt_interval_us(&info.le) * (info.le.latency + 1U);
	}
	K_SPINLOCK(&lock)
	{
		connection = (struct rhythm){period_us, catch_up()};
	}
}

size_t ntru_ble_meter_pdu(struct bt_conn *conn, bool sent)
{
#ifdef CONFIG_BT_USER_DATA_LEN_UPDATE
	struct bt_conn_info info;

	if (conn != NULL && bt_conn_get_info(conn, &info) == 0) {
		return sent ? info.le.data_len->tx_max_len : info.le.data_len->rx_max_len;
	}
#endif
	return BT_GAP_DATA_LEN_DEFAULT;
}

void ntru_ble_meter_packet(struct bt_conn *conn, size_t len, bool sent)
{
	const size_t pdu = ntru_ble_meter_pdu(conn, sent);

	K_SPINLOCK(&lock)
	{
		ntru_airtime_ble_packet(&so_far, len, pdu, sent);
	}
}

void ntru_ble_node_airtime(struct ntru_airtime *total)
{
	NTRU_SUPERVISOR_ONLY();
	K_SPINLOCK(&lock)
	{
		(void)catch_up();
		*total = so_far;
	}
}
