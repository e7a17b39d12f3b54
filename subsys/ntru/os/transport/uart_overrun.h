/* SPDX-License-Identifier: Apache-2.0 */

#ifndef NTRU_OS_UART_OVERRUN_H_
#define NTRU_OS_UART_OVERRUN_H_

#include <zephyr/drivers/uart.h>

#include <ntru/zephyr.h>

/* Returns whether there was one. Call it before each read: the STM32's driver clears the flag. */
static inline bool ntru_uart_count_overrun(const struct device *uart,
					   struct ntru_uart_receiver *receiver)
{
	const int errors = uart_err_check(uart);
	const bool overran = errors > 0 && (errors & UART_ERROR_OVERRUN) != 0;

	if (overran) {
		atomic_inc(&receiver->lost);
	}
	return overran;
}

#endif /* NTRU_OS_UART_OVERRUN_H_ */
