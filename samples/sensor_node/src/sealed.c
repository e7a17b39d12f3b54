/* SPDX-License-Identifier: Apache-2.0 */

/* Sealed mode: each reading is one message, sent once. */

#include "node.h"

static struct ntru_link_identity identity;
static struct ntru_link_sender sender;
static uint8_t payload[SENML_CBOR_MAX];
static uint8_t message[NTRU_LINK_MESSAGE_SIZE_MAX(sizeof(payload))];
static int64_t due;

int uplink_start(const struct ntru_link_identity *provisioned)
{
	identity = *provisioned;

	const int err = ntru_sender_init(&sender, &identity);

	if (err != 0) {
		return stop("counter store", err);
	}
	/* There is no handshake to wait for. */
	ntru_update_confirm();
	due = k_uptime_get();
	return 0;
}

int uplink_send(uint32_t sequence, const struct measurement *measured)
{
	const struct senml_reading reading = {.boot = boot, .sequence = sequence};
	const int payload_len = encode(reading, measured, 0, payload, sizeof(payload));

	if (payload_len < 0) {
		return payload_len;
	}

	const uint64_t began = ntru_thread_cycles();
	const int len =
		ntru_link_send(&ctx, &sender, payload, payload_len, message, sizeof(message));
	const uint32_t sealing = (uint32_t)(ntru_thread_cycles() - began);
	const int sent = len < 0 ? len : ntru_uart_send(LINE, message, len);

	if (sent < 0) {
		return sent;
	}
	report_sent(sealing, sent, ntru_energy_send(&power, sent));
	return 0;
}

void uplink_wait(void)
{
	do {
		const int64_t hungry = k_uptime_get() + ntru_recovery_feed();

		k_sleep(K_TIMEOUT_ABS_MS(MIN(due, hungry)));
	} while (k_uptime_get() < due);
	due += CONFIG_SENSOR_NODE_INTERVAL_MS;
}
