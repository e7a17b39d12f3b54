/* SPDX-License-Identifier: Apache-2.0 */

/* A node on Bluetooth LE. Its session rests while there is no gateway. */

#include "os/service/node.h"

#include <zephyr/logging/log.h>

#include <ntru/node.h>
#include <ntru/transport_ble.h>

LOG_MODULE_DECLARE(ntru_node, CONFIG_NTRU_NODE_LOG_LEVEL);

static size_t att_mtu;
static int64_t changed_at;
static bool has_hung_up; /* so neither the end of the connection nor the next one is news */

int ntru_node_line_open(struct ntru_node *node, uint8_t buffer[NODE_BUFFER_SIZE])
{
	ntru_node_allow_fragments(node->channel, buffer);
	node->channel->retry_ms = NTRU_BLE_RETRY_MS;

	const int err =
		ntru_ble_node_start(node->sender->identity->node, &node->channel->transport);

	return err == 0 ? 0 : ntru_node_stop("Bluetooth controller", err);
}

bool ntru_node_line_is_up(struct ntru_node *node)
{
	const int64_t now = k_uptime_get();
	const size_t mtu = ntru_ble_node_att_mtu();

	if (mtu != att_mtu) {
		att_mtu = mtu;
		changed_at = now;
		node->has_asked = false;
		if (has_hung_up) {
			has_hung_up = mtu == 0;
		} else if (mtu != 0) {
			LOG_INF("radio: connected, ATT MTU %zu", mtu);
		} else {
			LOG_WRN("radio: lost the gateway");
		}
	}
	if (mtu == 0 && now - changed_at >= NTRU_SESSION_REKEY_MS) {
		/* A session that is not polled does not expire, and old keys must not stay. */
		ntru_session_node_reset(node->session);
	} else if (mtu != 0 && ntru_node_core_is_unanswered(node)) {
		/* A gateway that stays silent for this long is somebody else's. */
		ntru_node_core_await(node);
		node->has_asked = false;
		ntru_ble_node_disconnect();
	}
	return mtu != 0;
}

#ifdef CONFIG_NTRU_NODE_BLE_HANG_UP

/* Keeping a connection for about this long costs as much as making a new one. */
#define LINGER_MS 20000
/* For the gateway to hear that the connection has ended. */
#define PARTING_MS (8 * CONFIG_NTRU_BLE_INTERVAL_MS)

uint32_t ntru_node_line_rest(struct ntru_node *node, bool is_last)
{
	static int64_t settled_at = -1; /* or -1 while the line is wanted */
	static int64_t pause_ms = -1;   /* how long it was last not wanted, which may well repeat */
	const int64_t now = k_uptime_get();

	if (ntru_node_core_wants_line(node)) {
		const uint32_t listen_ms = att_mtu != 0 ? ntru_node_core_listen_ms(node) : 0;

		pause_ms = settled_at < 0 ? pause_ms : now - settled_at;
		settled_at = -1;
		ntru_ble_node_rest(false);
		return listen_ms > 0 ? listen_ms : NTRU_FOREVER;
	}
	settled_at = settled_at < 0 ? now : settled_at;

	const bool is_soon = pause_ms >= 0 ? pause_ms < LINGER_MS
					   : IN_RANGE(ntru_node_interval_ms(), 1, LINGER_MS - 1);

	if (!is_last && is_soon && now - settled_at < LINGER_MS) {
		return (uint32_t)(settled_at + LINGER_MS - now);
	}
	has_hung_up |= att_mtu != 0;
	ntru_ble_node_rest(true);
	while (is_last && ntru_ble_node_att_mtu() != 0 && k_uptime_get() - now < PARTING_MS) {
		k_sleep(K_MSEC(CONFIG_NTRU_BLE_INTERVAL_MS / 4));
	}
	return NTRU_FOREVER;
}

#endif /* CONFIG_NTRU_NODE_BLE_HANG_UP */

#ifdef CONFIG_NTRU_NODE_COSTS
uint64_t ntru_node_line_cost(const struct ntru_power_model *power, size_t *len)
{
	struct ntru_airtime time;

	ntru_ble_node_airtime(&time);
	LOG_INF("radio: since boot sent for %llu us and listened for %llu us, an estimated %llu uJ",
		(unsigned long long)time.send_us, (unsigned long long)time.receive_us,
		(unsigned long long)DIV_ROUND_CLOSEST(ntru_energy_radio(power, &time), 1000));
	time = ntru_ble_node_airtime_of(*len);
	return ntru_energy_radio(power, &time);
}
#endif
