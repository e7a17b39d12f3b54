/* SPDX-License-Identifier: Apache-2.0 */

/* A node on a UART, which carries any message whole. In sealed mode it does not listen. */

#include "os/service/node.h"

#include <errno.h>

#include <zephyr/logging/log.h>

#include <ntru/transport_uart.h>

LOG_MODULE_DECLARE(ntru_node, CONFIG_NTRU_NODE_LOG_LEVEL);

#define UART DEVICE_DT_GET(DT_CHOSEN(ntru_link_uart))

/* Not every driver lets the last byte leave before it switches off. */
#define LAST_BYTE_MS (1 + 20000 / DT_PROP_OR(DT_CHOSEN(ntru_link_uart), current_speed, 9600))

static void power(bool is_on)
{
	if (NODE_SLEEPS) {
		ntru_node_power_uart(UART, is_on);
	}
}

static int put(struct ntru_transport *transport, const struct ntru_address *to,
	       const uint8_t *packet, size_t len)
{
	power(true);

	const int sent = ntru_uart_send(UART, packet, len);

	if (!NODE_HAS_SESSION) {
		if (NODE_SLEEPS && IS_ENABLED(CONFIG_PM_DEVICE)) {
			k_sleep(K_MSEC(LAST_BYTE_MS));
		}
		power(false);
	}
	return MIN(sent, 0);
}

#ifdef CONFIG_NTRU_NODE_SLEEP
uint32_t ntru_node_line_rest(struct ntru_node *node, bool is_last)
{
	const uint32_t listen_ms = ntru_node_core_listen_ms(node);

	power(listen_ms > 0);
	return listen_ms > 0 ? listen_ms : NTRU_FOREVER;
}
#endif

#ifdef CONFIG_NTRU_NODE_MODE_SESSION

/* The free end of the buffer takes what this cannot. */
static uint8_t backlog[16];
static struct ntru_uart_transport line;

int ntru_node_line_open(struct ntru_node *node, uint8_t buffer[NODE_BUFFER_SIZE])
{
	power(true);

	const int err = ntru_uart_transport_init(&line, UART, NODE_BUFFER_SIZE, buffer,
						 NODE_BUFFER_SIZE, backlog, sizeof(backlog));

	line.transport.send = put;
	node->channel->transport = &line.transport;
	return err == 0 ? 0 : ntru_node_stop("link's UART", err);
}

bool ntru_node_line_is_up(struct ntru_node *node)
{
	static uint32_t reported;
	const uint32_t lost = ntru_uart_lost(&line.receiver);

	if (lost != reported) {
		reported = lost;
		LOG_WRN("line: bytes_lost=%u", lost);
	}
	return true;
}

#else

static int idle(struct ntru_transport *transport, struct ntru_address *from, uint8_t **packet,
		uint32_t timeout_ms)
{
	k_sleep(K_MSEC(timeout_ms));
	return -EAGAIN;
}

int ntru_node_line_open(struct ntru_node *node, uint8_t buffer[NODE_BUFFER_SIZE])
{
	static struct ntru_transport one_way = {
		.mtu = NODE_BUFFER_SIZE, .send = put, .receive = idle};

	node->channel->transport = &one_way;
	return device_is_ready(UART) ? 0 : ntru_node_stop("link's UART", -ENODEV);
}

bool ntru_node_line_is_up(struct ntru_node *node)
{
	return true;
}

#endif /* CONFIG_NTRU_NODE_MODE_SESSION */

uint64_t ntru_node_line_cost(const struct ntru_power_model *power, size_t *len)
{
	*len = NTRU_FRAME_SIZE(*len);
	return ntru_energy_send(power, *len);
}
