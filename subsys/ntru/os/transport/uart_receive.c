/* SPDX-License-Identifier: Apache-2.0 */

/* The interrupt only moves bytes to the backlog. The caller's thread finds the frames in them. */

#include <errno.h>

#include <zephyr/drivers/uart.h>

#include <ntru/zephyr.h>

#include "os/transport/uart_overrun.h"

static void collect(const struct device *uart, void *user)
{
	struct ntru_uart_receiver *receiver = user;
	uint8_t bytes[16];

	for (;;) {
		uart_irq_update(uart);
		ntru_uart_count_overrun(uart, receiver);
		if (uart_irq_rx_ready(uart) <= 0) {
			break;
		}

		const int count = uart_fifo_read(uart, bytes, sizeof(bytes));

		if (count <= 0) {
			break;
		}

		const uint32_t kept = ring_buf_put(&receiver->backlog, bytes, count);

		atomic_add(&receiver->lost, count - (int)kept);
		k_sem_give(&receiver->arrived);
	}
}

int ntru_uart_listen(struct ntru_uart_receiver *receiver, const struct device *uart,
		     uint8_t *backlog, size_t backlog_size)
{
	if (receiver == NULL || backlog == NULL || backlog_size == 0) {
		return -EINVAL;
	}
	if (k_is_user_context()) {
		return -EPERM;
	}
	if (!device_is_ready(uart)) {
		return -ENODEV;
	}

	uart_irq_rx_disable(uart);
	ring_buf_init(&receiver->backlog, backlog_size, backlog);
	k_sem_init(&receiver->arrived, 0, 1);
	atomic_clear(&receiver->lost);

	const int err = uart_irq_callback_user_data_set(uart, collect, receiver);

	if (err == 0) {
		uart_irq_rx_enable(uart);
	}
	return err;
}

int ntru_uart_receive(struct ntru_uart_receiver *receiver, struct ntru_frame_reader *reader,
		      k_timeout_t timeout)
{
	const k_timepoint_t deadline = sys_timepoint_calc(timeout);
	uint8_t byte;

	if (receiver == NULL || reader == NULL) {
		return -EINVAL;
	}
	if (k_is_user_context()) {
		return -EPERM;
	}

	do {
		while (ring_buf_get(&receiver->backlog, &byte, 1) == 1) {
			const int len = ntru_frame_read(reader, byte);

			if (len != 0) {
				return len;
			}
		}
	} while (!sys_timepoint_expired(deadline) &&
		 k_sem_take(&receiver->arrived, sys_timepoint_timeout(deadline)) == 0);

	return -EAGAIN;
}

uint32_t ntru_uart_lost(const struct ntru_uart_receiver *receiver)
{
	return (uint32_t)atomic_get(&receiver->lost);
}
