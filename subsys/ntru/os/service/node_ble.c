/* SPDX-License-Identifier: Apache-2.0 */

/* A node on Bluetooth LE. Its session rests while there is no gateway. */

#include "os/service/node.h"

#include <zephyr/logging/log.h>

#include <ntru/transport_ble.h>

LOG_MODULE_DECLARE(ntru_node, CONFIG_NTRU_NODE_LOG_LEVEL);

static size_t att_mtu;
static int64_t changed_at;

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
		if (mtu != 0) {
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
