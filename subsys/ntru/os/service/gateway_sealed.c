/* SPDX-License-Identifier: Apache-2.0 */

/* Sealed mode: the key and the nodes are those of the provisioning record. */

#include <errno.h>

#include "os/service/gateway.h"

static struct ntru_provision_gateway record;
static struct ntru_link_gateway link;

static uint8_t payload[NTRU_SENML_CBOR_MAX];
static uint8_t message[NTRU_LINK_MESSAGE_SIZE_MAX(sizeof(payload))];
static uint8_t backlog[4 * NTRU_FRAME_SIZE(sizeof(message))];
static struct ntru_uart_receiver receiver;
static struct ntru_frame_reader reader = {
	.buffer = message,
	.size = sizeof(message),
	.stats = &ntru_gateway_stats,
};

int ntru_gateway_mode_start(void)
{
	size_t size;
	const uint8_t *data = ntru_provision_partition(&size);
	int err = ntru_provision_gateway_read(ntru_gateway_core.sessions.ctx, &record, data, size);

	if (err != 0) {
		return ntru_gateway_stop("gateway record", err);
	}
	err = ntru_gateway_init(&link, &record, &ntru_gateway_stats);
	if (err != 0) {
		return ntru_gateway_stop("counter store", err);
	}
	err = ntru_uart_listen(&receiver, LINE, backlog, sizeof(backlog));
	if (err != 0) {
		return ntru_gateway_stop("link's UART", err);
	}

	char facts[64];

	ntru_gateway_core.sessions.link = &link;
	ntru_gateway_core.sessions.buffer = payload;
	ntru_gateway_core.sessions.buffer_size = sizeof(payload);
	snprintk(facts, sizeof(facts), "%s, nodes enrolled: %zu",
		 ntru_set_info(record.key.public_key.set)->name, record.node_count);
	ntru_gateway_announce(facts);
	/* There is no handshake to wait for. If this fails, the trial ends in the old image. */
	NTRU_IGNORE(ntru_update_confirm());
	return 0;
}

bool ntru_gateway_serve(uint32_t timeout_ms)
{
	const int received = ntru_uart_receive(&receiver, &reader, K_MSEC(timeout_ms));

	if (received > 0) {
		/* This stores the node's counter, and counts the message as accepted or dropped. */
		(void)ntru_gateway_core_receive(&ntru_gateway_core, NULL, NULL, message, received);
	}
	return received != -EAGAIN;
}

void ntru_gateway_report(void)
{
	ntru_gateway_print_totals(ntru_uart_lost(&receiver));
}

int ntru_gateway_command(uint32_t node, const uint8_t *command, size_t len)
{
	return -ENOENT;
}
