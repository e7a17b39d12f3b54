/* SPDX-License-Identifier: Apache-2.0 */

/* A UART carries any message whole, so the channel needs no room for fragments. */

#include <ntru/transport_uart.h>

#include "line.h"
#include "node.h"

/* The free end of the inbox takes what this cannot. */
static uint8_t backlog[16];
static struct ntru_uart_transport line;

int line_start(struct ntru_channel *channel, const struct ntru_link_identity *identity,
	       uint8_t inbox[NTRU_SESSION_WELCOME_SIZE_MAX])
{
	const int err =
		ntru_uart_transport_init(&line, LINE, NTRU_SESSION_WELCOME_SIZE_MAX, inbox,
					 NTRU_SESSION_WELCOME_SIZE_MAX, backlog, sizeof(backlog));

	channel->transport = &line.transport;
	return err == 0 ? 0 : stop("link's UART", err);
}

bool line_is_up(struct ntru_session_node *session)
{
	static uint32_t reported;
	const uint32_t lost = ntru_uart_lost(&line.receiver);

	if (lost != reported) {
		reported = lost;
		printk("line: bytes_lost=%u\n", lost);
	}
	return true;
}

void line_awaits_answer(bool awaits)
{
}

void line_report(uint32_t cycles, size_t len)
{
	report_sent(cycles, NTRU_FRAME_SIZE(len), ntru_energy_send(&power, NTRU_FRAME_SIZE(len)));
}
