/* SPDX-License-Identifier: Apache-2.0 */

#include <errno.h>

#include <zephyr/drivers/uart.h>

#include <ntru/zephyr.h>

static int put(void *uart, uint8_t byte)
{
	uart_poll_out(uart, byte);
	return 0;
}

int ntru_uart_send(const struct device *uart, const uint8_t *message, size_t message_len)
{
	if (!device_is_ready(uart)) {
		return -ENODEV;
	}
	return ntru_frame_write(message, message_len, put, (void *)uart);
}
