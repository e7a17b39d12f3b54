/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Each packet is one frame. A line has one peer, so addresses stay empty.
 *
 * A long frame can follow a short one at once, as a key follows an acknowledgement, and a small
 * chip has no RAM for a backlog of that size. So what the backlog cannot take spills into the free
 * end of the frame's own buffer. No byte from the line decodes to more than one, so a spill that
 * starts a whole backlog beyond what the frame has taken is always read before it is overwritten.
 */

#include <errno.h>

#include <zephyr/drivers/uart.h>

#include <ntru/transport_uart.h>

#include "os/transport/uart_overrun.h"

/* Returns where the next byte may spill to, or NULL. */
static uint8_t *spill_room(struct ntru_uart_transport *line)
{
	size_t end = line->spill_end;

	if (line->spill_start == end) {
		end = line->taken + ring_buf_capacity_get(&line->receiver.backlog);
	}
	return end < MIN(line->reader.size, UINT16_MAX) ? &line->reader.buffer[end] : NULL;
}

/* Returns whether it took a byte from the UART. */
static bool collect_byte(const struct device *uart, struct ntru_uart_transport *line)
{
	struct ntru_uart_receiver *receiver = &line->receiver;
	const bool spilling = line->spill_start != line->spill_end;
	const bool fits = !spilling && ring_buf_space_get(&receiver->backlog) > 0;
	uint8_t *room = fits ? NULL : spill_room(line);
	uint8_t byte;

	/* Once the UART has overrun, the sender is known not to wait, and a byte is better counted.
	 */
	if (!fits && room == NULL && !line->has_overrun) {
		uart_irq_rx_disable(uart);
		return false;
	}
	if (uart_fifo_read(uart, &byte, 1) != 1) {
		return false;
	}
	if (fits) {
		ring_buf_put(&receiver->backlog, &byte, 1);
	} else if (room != NULL) {
		*room = byte;
		line->spill_end = (uint16_t)(room + 1 - line->reader.buffer);
		line->spill_start = spilling ? line->spill_start : (uint16_t)(line->spill_end - 1);
	} else {
		atomic_inc(&receiver->lost);
	}
	return true;
}

static void collect(const struct device *uart, void *user)
{
	struct ntru_uart_transport *line = user;

	for (;;) {
		uart_irq_update(uart);
		line->has_overrun |= ntru_uart_count_overrun(uart, &line->receiver);
		if (uart_irq_rx_ready(uart) <= 0 || !collect_byte(uart, line)) {
			break;
		}
	}
	k_sem_give(&line->receiver.arrived);
}

/* Returns the oldest byte that has arrived, or -EAGAIN. The backlog's are older than the spill's.
 */
static int take_byte(struct ntru_uart_transport *line)
{
	const unsigned int key = irq_lock();
	uint8_t byte;
	int result = -EAGAIN;

	if (line->frame_ended) {
		line->frame_ended = false;
		line->taken = 0;
	}
	if (ring_buf_get(&line->receiver.backlog, &byte, 1) == 1) {
		result = byte;
	} else if (line->spill_start != line->spill_end) {
		result = line->reader.buffer[line->spill_start++];
	}
	line->taken += result >= 0 && line->taken < UINT16_MAX;
	irq_unlock(key);
	return result;
}

/* Fails like ntru_uart_receive(), without waiting. */
static int take_frame(struct ntru_uart_transport *line)
{
	for (;;) {
		const int byte = take_byte(line);
		const int len = byte < 0 ? byte : ntru_frame_read(&line->reader, (uint8_t)byte);

		/* A zero ends a frame, whose room is free by the time that the next byte is taken.
		 */
		line->frame_ended = byte == 0;
		if (len != 0) {
			return len;
		}
	}
}

static int line_send(struct ntru_transport *transport, const struct ntru_address *to,
		     const uint8_t *packet, size_t len)
{
	const struct ntru_uart_transport *line =
		CONTAINER_OF(transport, struct ntru_uart_transport, transport);
	const int sent = ntru_uart_send(line->uart, packet, len);

	ARG_UNUSED(to);
	return MIN(sent, 0);
}

static int line_receive(struct ntru_transport *transport, struct ntru_address *from,
			uint8_t **packet, uint32_t timeout_ms)
{
	struct ntru_uart_transport *line =
		CONTAINER_OF(transport, struct ntru_uart_transport, transport);
	const k_timepoint_t deadline =
		sys_timepoint_calc(timeout_ms == NTRU_FOREVER ? K_FOREVER : K_MSEC(timeout_ms));
	int len;

	ARG_UNUSED(from);
	if (k_is_user_context()) {
		return -EPERM;
	}
	do {
		len = take_frame(line);
		uart_irq_rx_enable(line->uart);
	} while (len == -EAGAIN && !sys_timepoint_expired(deadline) &&
		 k_sem_take(&line->receiver.arrived, sys_timepoint_timeout(deadline)) == 0);

	*packet = line->reader.buffer;
	return len;
}

int ntru_uart_transport_init(struct ntru_uart_transport *line, const struct device *uart,
			     size_t mtu, uint8_t *buffer, size_t buffer_size, uint8_t *backlog,
			     size_t backlog_size)
{
	if (line == NULL || buffer == NULL || MIN(mtu, buffer_size) < NTRU_TRANSPORT_MTU_MIN ||
	    mtu > NTRU_FRAME_MESSAGE_MAX) {
		return -EINVAL;
	}
	if (k_is_user_context()) {
		return -EPERM;
	}

	const unsigned int key = irq_lock();

	*line = (struct ntru_uart_transport){
		.transport = {.mtu = mtu, .send = line_send, .receive = line_receive},
		.reader.size = buffer_size,
		.uart = uart,
	};
	line->reader.buffer = buffer;

	int err = ntru_uart_listen(&line->receiver, uart, backlog, backlog_size);

	if (err == 0) {
		err = uart_irq_callback_user_data_set(uart, collect, line);
	}
	irq_unlock(key);
	return err;
}
