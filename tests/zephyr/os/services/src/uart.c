/* SPDX-License-Identifier: Apache-2.0 */

/* Frames over an emulated UART that is wired to itself. */

#include <zephyr/drivers/serial/uart_emul.h>
#include <zephyr/drivers/uart.h>
#include <zephyr/ztest.h>

#include <ntru/transport_uart.h>
#include <ntru/zephyr.h>

static const struct device *const line = DEVICE_DT_GET(DT_NODELABEL(line));
static const uint8_t hello[] = "hello\0there";

static uint8_t backlog[64];
static uint8_t buffer[200];
static struct ntru_uart_receiver receiver;
static struct ntru_link_stats stats;
static struct ntru_frame_reader reader;

static void listen(void *fixture)
{
	stats = (struct ntru_link_stats){0};
	reader = (struct ntru_frame_reader){
		.buffer = buffer, .size = sizeof(buffer), .stats = &stats};
	zassert_ok(ntru_uart_listen(&receiver, line, backlog, sizeof(backlog)));
}

static int receive(void)
{
	return ntru_uart_receive(&receiver, &reader, K_MSEC(50));
}

ZTEST_SUITE(uart, NULL, NULL, listen, NULL, NULL);

ZTEST(uart, test_a_frame_after_noise)
{
	uart_poll_out(line, '?');
	zassert_equal(ntru_uart_send(line, hello, sizeof(hello)), NTRU_FRAME_SIZE(sizeof(hello)));
	zassert_equal(receive(), -EBADMSG);
	zassert_equal(stats.dropped[NTRU_DROP_NOISE], 1);
	zassert_equal(receive(), sizeof(hello));
	zassert_mem_equal(buffer, hello, sizeof(hello));
}

static int put_after_a_timeout(void *user, uint8_t byte)
{
	const int64_t start = k_uptime_get();

	zassert_equal(receive(), -EAGAIN);
	zassert_between_inclusive(k_uptime_get() - start, 50, 70);
	uart_poll_out(line, byte);
	return 0;
}

ZTEST(uart, test_a_frame_continues_after_a_timeout)
{
	zassert_true(ntru_frame_write(hello, sizeof(hello), put_after_a_timeout, NULL) > 0);
	zassert_equal(receive(), sizeof(hello));
}

ZTEST(uart, test_a_full_backlog_loses_one_frame_and_says_so)
{
	static const uint8_t lengthy[sizeof(buffer)];
	const int sent = ntru_uart_send(line, lengthy, sizeof(lengthy));

	k_msleep(10);
	zassert_equal(receive(), -EAGAIN);
	zassert_equal(ntru_uart_lost(&receiver), sent - sizeof(backlog));

	zassert_true(ntru_uart_send(line, hello, sizeof(hello)) > 0);
	zassert_equal(receive(), -EBADMSG);
	zassert_equal(stats.dropped[NTRU_DROP_TRUNCATED], 1);
	zassert_equal(receive(), sizeof(hello));
}

ZTEST(uart, test_an_overrun_is_counted)
{
	uart_emul_set_errors(line, UART_ERROR_OVERRUN);
	zassert_true(ntru_uart_send(line, hello, sizeof(hello)) > 0);
	zassert_equal(receive(), sizeof(hello));
	zassert_equal(ntru_uart_lost(&receiver), 1);
}

static struct ntru_uart_transport wire;

/* After an overrun the transport leaves nothing in the UART, as on a line with no flow control. */
static void start_with_an_overrun(size_t backlog_size)
{
	k_msleep(1); /* The emulator's thread may still be on its way to the last callback. */
	uart_emul_flush_tx_data(line);
	zassert_ok(ntru_uart_transport_init(&wire, line, sizeof(buffer), buffer, sizeof(buffer),
					    backlog, backlog_size));
	uart_emul_set_errors(line, UART_ERROR_OVERRUN);
}

static int send_filled(uint8_t fill, size_t len)
{
	uint8_t message[sizeof(buffer)];

	memset(message, fill, len);

	const int sent = ntru_uart_send(line, message, len);

	k_msleep(1);
	return sent;
}

static void assert_filled(const uint8_t *packet, uint8_t fill, size_t len)
{
	for (size_t i = 0; i < len; i++) {
		zassert_equal(packet[i], fill);
	}
}

static uint8_t *expect_filled(uint8_t fill, size_t len)
{
	uint8_t *packet;

	zassert_equal(wire.transport.receive(&wire.transport, NULL, &packet, 0), len);
	assert_filled(packet, fill, len);
	return packet;
}

ZTEST(uart, test_frames_beyond_the_backlog_wait_beside_the_packet_in_use)
{
	for (size_t size = 1; size <= sizeof(backlog); size += 9) {
		start_with_an_overrun(size);
		send_filled(1, 20);

		const uint8_t *in_use = expect_filled(1, 20);

		send_filled(0, 20);
		send_filled(3, 120);
		assert_filled(in_use, 1, 20);
		expect_filled(0, 20);
		expect_filled(3, 120);
		zassert_equal(ntru_uart_lost(&wire.receiver), 1);
	}
}

ZTEST(uart, test_the_transport_counts_each_byte_that_it_has_no_room_for)
{
	uint8_t *packet;

	start_with_an_overrun(16);

	const int sent = send_filled(1, 100) + send_filled(2, 150);

	zassert_equal(ntru_uart_lost(&wire.receiver), 1 + sent - sizeof(buffer));
	expect_filled(1, 100);
	zassert_equal(wire.transport.receive(&wire.transport, NULL, &packet, 0), -EAGAIN);
	send_filled(3, 20);
	zassert_equal(wire.transport.receive(&wire.transport, NULL, &packet, 0), -EBADMSG);
	expect_filled(3, 20);
}

ZTEST(uart, test_bad_arguments)
{
	zassert_equal(ntru_uart_send(NULL, hello, sizeof(hello)), -ENODEV);
	zassert_equal(ntru_uart_send(line, hello, 0), -EMSGSIZE);
	zassert_equal(ntru_uart_listen(&receiver, NULL, backlog, sizeof(backlog)), -ENODEV);
	zassert_equal(ntru_uart_listen(&receiver, line, backlog, 0), -EINVAL);
	zassert_equal(ntru_uart_receive(&receiver, NULL, K_NO_WAIT), -EINVAL);
}
