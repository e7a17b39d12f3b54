/* SPDX-License-Identifier: Apache-2.0 */

/* Hears from the host, such as `ntru bridge`, that it has stored a reading. */

#include <errno.h>
#include <string.h>

#include <zephyr/drivers/uart.h>
#include <zephyr/sys/byteorder.h>

#include <ntru/keys.h>

#include "os/service/gateway.h"

#define ANSWER     "stored 0x"
#define CRC_AT     (sizeof(ANSWER) - 1)
#define CRC_DIGITS 8

/* Late answers to earlier readings may come first. */
K_MSGQ_DEFINE(ntru_gateway_answers, sizeof(uint32_t), 4, sizeof(uint32_t));

void ntru_gateway_confirm_expect(void)
{
	k_msgq_purge(&ntru_gateway_answers);
}

int ntru_gateway_confirm_await(uint32_t crc)
{
	const k_timepoint_t end = sys_timepoint_calc(K_MSEC(CONFIG_NTRU_GATEWAY_CONFIRM_MS));
	uint32_t answer;

	while (k_msgq_get(&ntru_gateway_answers, &answer, sys_timepoint_timeout(end)) == 0) {
		if (answer == crc) {
			return 0;
		}
	}
	return -ETIMEDOUT;
}

/* Looks at the latest bytes, so that no noise before an answer can hide it. */
static void hear(uint8_t byte)
{
	static char latest[CRC_AT + CRC_DIGITS];
	uint8_t crc[sizeof(uint32_t)];

	memmove(latest, latest + 1, sizeof(latest) - 1);
	latest[sizeof(latest) - 1] = (char)byte;
	if (memcmp(latest, ANSWER, CRC_AT) == 0 &&
	    hex2bin(latest + CRC_AT, CRC_DIGITS, crc, sizeof(crc)) != 0) {
		(void)k_msgq_put(&ntru_gateway_answers, &(uint32_t){sys_get_be32(crc)}, K_NO_WAIT);
	}
}

static void on_interrupt(const struct device *uart, void *user)
{
	uint8_t byte;

	uart_irq_update(uart);
	while (uart_irq_rx_ready(uart) > 0 && uart_fifo_read(uart, &byte, 1) == 1) {
		hear(byte);
		uart_irq_update(uart);
		ntru_gateway_relay_hear(byte);
	}
}

int ntru_gateway_confirm_listen(void)
{
	const int err = uart_irq_callback_set(READINGS, on_interrupt);

	if (err == 0) {
		uart_irq_rx_enable(READINGS);
	}
	return err;
}

static int stored(const struct shell *sh, size_t argc, char **argv)
{
	uint32_t crc;

	if (!ntru_shell_number(sh, argv[1], &crc)) {
		return -EINVAL;
	}
	return k_msgq_put(&ntru_gateway_answers, &crc, K_NO_WAIT);
}

SHELL_CMD_ARG_REGISTER(stored, NULL, "Confirm the reading that was announced: stored CRC", stored,
		       2, 0);
