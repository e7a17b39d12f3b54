/* SPDX-License-Identifier: Apache-2.0 */

/* Serves the Bluetooth nodes, in a thread of its own beside that of the UART. */

#include <ntru/transport_ble.h>

#include "os/service/gateway.h"

/* Two of each for a node: see <ntru/fragment.h>. */
#define SLOTS (2 * CONFIG_NTRU_BLE_PEERS)

static uint8_t incoming[SLOTS][NTRU_SESSION_WELCOME_SIZE_MAX];
static uint8_t outgoing[SLOTS][NTRU_SESSION_WELCOME_SIZE_MAX];
static struct ntru_reassembly reassemblies[SLOTS];
static struct ntru_dispatch dispatches[SLOTS];

static struct ntru_channel channel = {
	.gateway = true,
	.now = ntru_gateway_now_32,
	.secret = ntru_gateway_secret,
	.reassemblies = reassemblies,
	.reassembly_count = SLOTS,
	.dispatches = dispatches,
	.dispatch_count = SLOTS,
	.retry_ms = NTRU_BLE_RETRY_MS,
};

static bool is_enrolled(void *user, uint32_t node)
{
	return ntru_gateway_secret(user, node, NULL) == 0;
}

/* With the lock, so as not to break into the output of a shell command. */
static void tell(void *user, uint32_t node, size_t att_mtu)
{
	struct ntru_keyring *ring = user;

	k_mutex_lock(&ring->lock, K_FOREVER);
	if (att_mtu != 0) {
		say("node %u: connected, ATT MTU %zu\n", node, att_mtu);
	} else {
		say("node %u: connection lost\n", node);
	}
	k_mutex_unlock(&ring->lock);
}

static void lost(void *user, uint32_t node)
{
	tell(user, node, 0);
}

static bool serve_radio(uint32_t timeout_ms)
{
	return ntru_gateway_serve_channel(&channel, timeout_ms);
}

static void run(void *a, void *b, void *c)
{
	ntru_gateway_serve_forever(serve_radio);
}

/* NOLINTNEXTLINE(misc-misplaced-const): in Zephyr's macro. */
K_THREAD_DEFINE(ntru_gateway_radio, CONFIG_MAIN_STACK_SIZE, run, NULL, NULL, NULL,
		CONFIG_MAIN_THREAD_PRIORITY, 0, SYS_FOREVER_MS);

int ntru_gateway_ble_start(struct ntru_keyring *ring)
{
	const struct ntru_ble_gateway_callbacks callbacks = {
		.wanted = is_enrolled,
		.connected = tell,
		.lost = lost,
		.user = ring,
	};

	for (size_t i = 0; i < SLOTS; i++) {
		reassemblies[i].buffer = incoming[i];
		reassemblies[i].size = sizeof(incoming[i]);
		dispatches[i].buffer = outgoing[i];
		dispatches[i].size = sizeof(outgoing[i]);
	}
	channel.user = ring;

	const int err = ntru_ble_gateway_start(&callbacks, &channel.transport);

	if (err != 0) {
		return ntru_gateway_stop("Bluetooth controller", err);
	}
	k_thread_start(ntru_gateway_radio);
	return 0;
}
