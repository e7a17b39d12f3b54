/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief Frames over a UART.
 *
 * Needs CONFIG_NTRU_UART.
 */

#ifndef NTRU_UART_H_
#define NTRU_UART_H_

#include <stddef.h>
#include <stdint.h>

#include <zephyr/device.h>
#include <zephyr/kernel.h>
#include <zephyr/sys/ring_buffer.h>

#include <ntru/check.h>
#include <ntru/link.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Send a message as one frame, and wait until the UART has taken all of it.
 *
 * @return The number of bytes put on the line, or an error of ntru_frame_write().
 * @retval -ENODEV The UART is not ready.
 */
NTRU_MUST_CHECK int ntru_uart_send(const struct device *uart, const uint8_t *message,
				   size_t message_len);

/** The receiving end of a line, for one thread. The members are private. */
struct ntru_uart_receiver {
	/** @cond INTERNAL */
	struct ring_buf backlog;
	struct k_sem arrived;
	atomic_t lost;
	/** @endcond */
};

/**
 * Start to collect the bytes of @p uart by interrupt. This takes over its interrupt callback.
 *
 * @param backlog Holds what arrives between calls of ntru_uart_receive().
 * @retval -ENODEV The UART is not ready.
 * @retval -ENOSYS Its driver has no interrupts.
 */
NTRU_MUST_CHECK int ntru_uart_listen(struct ntru_uart_receiver *receiver, const struct device *uart,
				     uint8_t *backlog, size_t backlog_size);

/**
 * Wait for the next frame.
 *
 * @return The length of the message in ntru_frame_reader::buffer.
 * @retval -EBADMSG Noise or a bad frame was counted and dropped. Just call again.
 * @retval -EAGAIN  The time is up. A frame that has begun continues in the next call.
 */
NTRU_MUST_CHECK int ntru_uart_receive(struct ntru_uart_receiver *receiver,
				      struct ntru_frame_reader *reader, k_timeout_t timeout);

/**
 * @return How many bytes were lost because the backlog was full, and one more for each overrun of
 *         the UART, which does not tell how many it lost. The count wraps.
 */
uint32_t ntru_uart_lost(const struct ntru_uart_receiver *receiver);

#ifdef __cplusplus
}
#endif

#endif /* NTRU_UART_H_ */
