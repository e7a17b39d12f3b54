/* SPDX-License-Identifier: Apache-2.0 */

/* Prints on the console, from a thread. With a shell there, printk() would break into its lines. */

#ifndef NTRU_OS_UPDATE_SAY_H_
#define NTRU_OS_UPDATE_SAY_H_

#ifdef CONFIG_SHELL_BACKEND_SERIAL
#include <zephyr/shell/shell_uart.h>
#define update_say(...)                                                                            \
	(shell_ready(shell_backend_uart_get_ptr())                                                 \
		 ? shell_fprintf(shell_backend_uart_get_ptr(), SHELL_NORMAL, __VA_ARGS__)          \
		 : printk(__VA_ARGS__))
#else
#include <zephyr/sys/printk.h>
#define update_say(...) printk(__VA_ARGS__)
#endif

#endif /* NTRU_OS_UPDATE_SAY_H_ */
