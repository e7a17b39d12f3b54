/* SPDX-License-Identifier: Apache-2.0 */

/* Sealed mode: the key and the nodes are those of the provisioning record. */

#include <errno.h>

#include "gateway.h"

static struct ntru_provision_gateway record;
static struct ntru_link_gateway gateway;

static uint8_t payload[NTRU_SENML_CBOR_MAX];
static uint8_t message[NTRU_LINK_MESSAGE_SIZE_MAX(sizeof(payload))];
static uint8_t backlog[4 * NTRU_FRAME_SIZE(sizeof(message))];
static struct ntru_uart_receiver receiver;
static struct ntru_frame_reader reader = {
	.buffer = message,
	.size = sizeof(message),
	.stats = &stats,
};

int serve_start(void)
{
	size_t size;
	const uint8_t *data = ntru_provision_partition(&size);
	int err = ntru_provision_gateway_read(&ctx, &record, data, size);

	if (err != 0) {
		return stop("gateway record", err);
	}
	err = ntru_gateway_init(&gateway, &record, &stats);
	if (err != 0) {
		return stop("counter store", err);
	}
	err = ntru_uart_listen(&receiver, LINE, backlog, sizeof(backlog));
	if (err != 0) {
		return stop("link's UART", err);
	}

	char facts[64];

	snprintk(facts, sizeof(facts), "%s, nodes enrolled: %zu",
		 ntru_set_info(record.key.public_key.set)->name, record.node_count);
	readings_announce(facts);
	/* There is no handshake to wait for. */
	ntru_update_confirm();
	return 0;
}

bool serve(uint32_t timeout_ms)
{
	const int received = ntru_uart_receive(&receiver, &reader, K_MSEC(timeout_ms));
	uint32_t node;

	if (received > 0) {
		/* This stores the node's counter, and counts the message as accepted or dropped. */
		const int len = ntru_link_receive(&ctx, &gateway, message, received, &node, payload,
						  sizeof(payload));

		if (len >= 0) {
			(void)readings_print(node, payload, len, "");
		}
	}
	return received != -EAGAIN;
}

void serve_report(void)
{
	print_totals();
}

uint32_t serve_bytes_lost(void)
{
	return ntru_uart_lost(&receiver);
}
