/* SPDX-License-Identifier: Apache-2.0 */

/* Two emulated UARTs, wired to each other. */

#include <zephyr/drivers/serial/uart_emul.h>
#include <zephyr/drivers/uart.h>

#include <ntru/transport_uart.h>

#include "exchange.h"

static const struct device *const uarts[] = {DEVICE_DT_GET(DT_NODELABEL(node_line)),
					     DEVICE_DT_GET(DT_NODELABEL(gateway_line))};
static struct ntru_uart_transport lines[2];
static uint8_t buffers[2][NTRU_SESSION_WELCOME_SIZE_MAX];
static uint8_t backlogs[2][50]; /* far shorter than a handshake */
static struct ntru_link_stats stats;
static uint32_t bytes;
static uint32_t damage_every;

static void wire(const struct device *uart, size_t size, void *other)
{
	uint8_t byte;

	while (uart_emul_get_tx_data(uart, &byte, 1) == 1) {
		if (damage_every != 0 && ++bytes % damage_every == 0) {
			byte ^= 0x10;
		}
		uart_emul_put_rx_data(other, &byte, 1);
	}
}

static void connect(size_t mtu, uint32_t damage)
{
	damage_every = damage;
	stats = (struct ntru_link_stats){0};
	for (size_t i = 0; i < 2; i++) {
		uart_emul_flush_rx_data(uarts[i]);
		uart_emul_callback_tx_data_ready_set(uarts[i], wire, (void *)uarts[1 - i]);
		zassert_ok(ntru_uart_transport_init(&lines[i], uarts[i], mtu, buffers[i], mtu,
						    backlogs[i], sizeof(backlogs[i])));
		lines[i].reader.stats = &stats;
	}
}

ZTEST_SUITE(uart, NULL, NULL, NULL, NULL, NULL);

ZTEST(uart, test_a_session_in_whole_frames)
{
	connect(sizeof(buffers[0]), 0);
	assert_times_out(&lines[0].transport);
	assert_carries_a_session(&lines[0].transport, &lines[1].transport);
	zassert_equal(ends_node->ram.channel.stats.refused + gateway_channel.stats.refused, 0);
}

/* No whole handshake message would ever get through this line. */
ZTEST(uart, test_a_session_in_fragments_on_a_noisy_line)
{
	connect(64, 331);
	assert_carries_a_session(&lines[0].transport, &lines[1].transport);
	zassert_true(stats.dropped[NTRU_DROP_CHECKSUM] > 0);
}

ZTEST(uart, test_unfit_arguments)
{
	struct ntru_uart_transport line;
	uint8_t *buffer = buffers[0];
	uint8_t *backlog = backlogs[0];

	zassert_equal(ntru_uart_transport_init(&line, uarts[0], 19, buffer, 20, backlog, 8),
		      -EINVAL);
	zassert_equal(ntru_uart_transport_init(&line, uarts[0], 20, buffer, 19, backlog, 8),
		      -EINVAL);
	zassert_equal(ntru_uart_transport_init(&line, uarts[0], 32001, buffer, 20, backlog, 8),
		      -EINVAL);
	zassert_equal(ntru_uart_transport_init(&line, uarts[0], 20, buffer, 20, NULL, 8), -EINVAL);
	zassert_equal(ntru_uart_transport_init(&line, NULL, 20, buffer, 20, backlog, 8), -ENODEV);
}
