/* SPDX-License-Identifier: Apache-2.0 */

#include "device.h"

#include "base/bytes.h"
#include "store/crc32.h"

#define SIZE (DEVICE_ROOM - 1001)

enum {
	RECEIVING = 1,
	INSTALLED,
	UNFIT,
	FLASH_FAILED,
	DAMAGED
};

static uint8_t image[SIZE];

static void offer(uint32_t token, uint32_t size, uint32_t crc)
{
	uint8_t value[12];

	put_be32(value, token);
	put_be32(value + 4, size);
	put_be32(value + 8, crc);
	device_answer(CONTROL_TRANSFER, value, sizeof(value));
}

static void give_piece(uint32_t offset, size_t len)
{
	uint8_t value[8 + 1024] = {0, 0, 0, 1};

	put_be32(value + 4, offset);
	memcpy(value + 8, image + offset, len);
	device_answer(CONTROL_PIECE, value, 8 + len);
}

/* Plays the gateway until the node resets or ends the transfer. Returns its last phase. */
static int serve(uint32_t crc_error)
{
	ntru_control_mail(&device.node);
	while (!device.is_off && !device.wants_reset) {
		assert_true(device_asks());

		const uint8_t *status = device_said(CONTROL_TRANSFER);
		const uint32_t offset = status != NULL ? get_be32(status + 4) : 0;

		if (status == NULL) {
			offer(1, SIZE, ntru_crc32(0, image, SIZE) ^ crc_error);
		} else if (status[10] != RECEIVING) {
			return status[10];
		} else if (offset == SIZE) {
			device_answer(CONTROL_INSTALL, status, 4);
		} else {
			const size_t wanted = get_be16(status + 8);

			give_piece(offset, wanted < SIZE - offset ? wanted : SIZE - offset);
		}
	}
	return RECEIVING;
}

static void start(size_t mtu)
{
	for (size_t i = 0; i < SIZE; i++) {
		image[i] = (uint8_t)(i * i >> 3);
	}
	device_start();
	device.transport.mtu = mtu;
}

TEST(a_transfer_goes_on_after_a_power_cut_at_any_step)
{
	static const size_t mtus[] = {20, 244, 32000};

	for (size_t i = 0; i < 3; i++) {
		for (unsigned int step = 1;; step++) {
			start(mtus[i]);
			device.cut_at = step;
			serve(0);
			if (!device.is_off) {
				assert_int_equal(device.bytes_written, SIZE);
				assert_in_range(step, 20, 100);
				break;
			}
			device_reset(true);
			serve(0);
			assert_true(device.wants_reset && device.trials_requested > 0);
			assert_memory_equal(device.slot, image, SIZE);
			assert_true(device.bytes_written <= SIZE + 4096 + 1024);
		}
		device_reset(true);
		assert_int_equal(serve(0), INSTALLED);
		assert_int_equal(device.trials_requested, 1);
	}
}

TEST(a_piece_and_its_record_fit_one_packet)
{
	start(244);
	assert_true(device_asks());
	offer(1, SIZE, 0);
	assert_true(device_asks());
	assert_int_equal(get_be16(device_said(CONTROL_TRANSFER) + 8), 192);
}

TEST(an_image_that_the_flash_has_spoilt_is_fetched_once_more_and_never_installed)
{
	start(512);
	assert_int_equal(serve(1), DAMAGED);
	assert_int_equal(device.bytes_written, 2 * SIZE);
	assert_int_equal(device.trials_requested, 0);
}

TEST(nothing_is_written_out_of_order_or_out_of_the_slot_or_during_a_trial)
{
	start(512);
	assert_true(device_asks());
	offer(2, DEVICE_ROOM + 1, 0);
	assert_int_equal(serve(0), UNFIT);
	offer(1, 64, 0);
	for (size_t i = 0; i < 5; i++) {
		static const uint32_t offsets[] = {32, 0, 0, 0, 0};
		static const size_t lengths[] = {32, 96, 31, 0, 64};

		device.is_on_trial = i == 4;
		ntru_control_mail(&device.node);
		assert_true(device_asks());
		give_piece(offsets[i], lengths[i]);
	}
	device.is_on_trial = false;
	ntru_control_mail(&device.node);
	assert_true(device_asks());
	device_answer(CONTROL_INSTALL, "\0\0\0\1", 4);
	assert_int_equal(device.bytes_written + device.trials_requested, 0);
	assert_false(device_asks());
}

TEST(a_slow_link_pauses_between_pieces)
{
	struct ntru_control_host host;
	struct ntru_image_slot slot;

	start(244);
	host = *device.node.control.host;
	slot = *host.slot;
	slot.pause_ms = 9000;
	host.slot = &slot;
	device.node.control.host = &host;
	assert_true(device_asks());
	offer(1, SIZE, 0);
	assert_true(device_asks());
	give_piece(0, 192);
	assert_false(device_asks());
	ntru_control_mail(&device.node);
	assert_true(device_asks());
	assert_int_equal(get_be16(device_said(CONTROL_TRANSFER) + 8), 0);
	device_answer(0, NULL, 0);
	assert_int_equal(ntru_control_wait_ms(&device.node, 0, UINT32_MAX), 9000);
	device.now = 9000;
	assert_true(device_asks());
	assert_int_equal(get_be16(device_said(CONTROL_TRANSFER) + 8), 192);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_transfer_goes_on_after_a_power_cut_at_any_step),
		cmocka_unit_test(a_piece_and_its_record_fit_one_packet),
		cmocka_unit_test(
			an_image_that_the_flash_has_spoilt_is_fetched_once_more_and_never_installed),
		cmocka_unit_test(
			nothing_is_written_out_of_order_or_out_of_the_slot_or_during_a_trial),
		cmocka_unit_test(a_slow_link_pauses_between_pieces),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
