/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief A transport of frames over a UART. Needs CONFIG_NTRU_UART and
 *        CONFIG_UART_INTERRUPT_DRIVEN.
 */

#ifndef NTRU_TRANSPORT_UART_H_
#define NTRU_TRANSPORT_UART_H_

#include <ntru/check.h>
#include <ntru/transport.h>
#include <ntru/zephyr.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A serial line. ntru_uart_transport_init() sets every member. */
struct ntru_uart_transport {
	struct ntru_transport transport; /**< For ntru_channel::transport. */
	struct ntru_uart_receiver receiver;
	struct ntru_frame_reader reader; /**< Set its stats after the init, to count bad frames. */
	const struct device *uart;
	/** @cond INTERNAL */
	uint16_t taken; /* no more of the buffer is in use by the frame at its start */
	uint16_t spill_start;
	uint16_t spill_end;
	bool frame_ended;
	bool has_overrun;
	/** @endcond */
};

/**
 * Start to listen on @p uart. Fails like ntru_uart_listen().
 *
 * @param mtu     The longest packet to send. The other end's buffer must hold it.
 * @param buffer  Holds one packet that arrives, which stays until the next receive. The rest of it
 *                takes what the backlog cannot, at any time, so put nothing else there.
 * @param backlog Holds the bytes that arrive while the thread does something else. When the buffer
 *                is full too, bytes are left in the UART, so that RTS/CTS can hold the sender.
 *                ntru_uart_lost() counts what is lost all the same.
 * @retval -EINVAL The MTU or the buffer is below #NTRU_TRANSPORT_MTU_MIN, or the MTU is above
 *                 #NTRU_FRAME_MESSAGE_MAX.
 */
NTRU_MUST_CHECK int ntru_uart_transport_init(struct ntru_uart_transport *line,
					     const struct device *uart, size_t mtu, uint8_t *buffer,
					     size_t buffer_size, uint8_t *backlog,
					     size_t backlog_size);

#ifdef __cplusplus
}
#endif

#endif /* NTRU_TRANSPORT_UART_H_ */
