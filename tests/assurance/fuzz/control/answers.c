/* SPDX-License-Identifier: Apache-2.0 */

/* What a node makes of any answers, a gateway of any request, and a node of any image's header. */

#include "../fuzz.h"

#include "../../../link/control/device.h"

enum step {
	ANSWER,
	RESET,
	MEASURE,
	WAIT,
	STEPS,
};

static int read_values(const struct ntru_value *values, size_t count)
{
	for (const struct ntru_value *value = values; value < values + count; value++) {
		const char *text = ntru_value_get_text(value);
		int64_t whole = 0;
		int64_t fixed = 0;
		float real = 0;
		bool truth = false;

		assert_true(text == NULL || strlen(text) <= value->len);
		if (ntru_value_get_integer(value, INT64_MIN, INT64_MAX, &whole) == 0) {
			assert_true(ntru_value_get_fixed(value, 0, &fixed) == 0 && fixed == whole);
		}
		if (ntru_value_get_fixed(value, -2, &fixed) == 0) {
			assert_int_equal(ntru_value_get_float(value, &real), 0);
			assert_int_equal(ntru_value_get_boolean(value, &truth), -EINVAL);
		}
	}
	return 0;
}

static void answer(struct input *in)
{
	const struct input items = take_bytes(in, take8(in));
	uint8_t *bytes = exact(1 + items.len);

	ntru_control_mail(&device.node);
	assert_true(device_asks());
	assert_null(device_said(CONTROL_INSTALL));
	bytes[0] = device.request[0];
	memcpy(bytes + 1, items.bytes, items.len);
	assert_int_equal(ntru_control_answer(&device.node, bytes, 1 + items.len), 0);

	const unsigned int steps = device.steps;

	assert_int_equal(ntru_control_answer(&device.node, bytes, 1 + items.len), -EALREADY);
	assert_int_equal(device.steps, steps);
	assert_true(device.node.control.interval_s <= 86400);
}

/* The device itself checks that its slot is written in order, within bounds, and after an erase. */
static void answers(struct input *in)
{
	struct ntru_reading reading;

	device_start();
	device.set = read_values;
	for (int steps = 0; in->len > 0 && steps < 32; steps++) {
		const enum step step = take8(in) % STEPS;

		if (step == ANSWER) {
			answer(in);
		} else if (step == MEASURE) {
			assert_int_equal(ntru_queue_push(&device.queue, "x", 1, device.now), 0);
		} else if (step == WAIT) {
			device.now += take32(in);
		}
		if (step == RESET || device.wants_reset) {
			device_reset(true);
		}
		if (ntru_queue_peek(&device.queue, &reading, device.now) == 0) {
			assert_true(ntru_clock_date(&device.node, &reading) || device.now < 600000);
		}
	}
}

static void request(struct input *in)
{
	uint8_t *reply = exact(CONTROL_PLAIN_ANSWER_MAX);
	const int len =
		ntru_control_answer_plainly(exact_copy(in->bytes, in->len), in->len, 1, 2, reply);

	assert_true(len == -EBADMSG || (len > 0 && reply[0] == in->bytes[0]));
}

static int read_image(void *user, uint32_t offset, uint8_t *data, size_t len)
{
	const struct input *image = user;

	if (offset > image->len || len > image->len - offset) {
		return -EIO;
	}
	memcpy(data, image->bytes + offset, len);
	return 0;
}

static void header(struct input *in)
{
	struct ntru_firmware firmware = {0};

	if (ntru_image_describe(read_image, in, &firmware) != 0) {
		assert_true(all_are(firmware.hash, 0, sizeof(firmware.hash)));
	}
}

static void answer_seeds(void)
{
	static const uint8_t time[] = {ANSWER, 26, 0x10, 24, [11] = 1, [19] = 9, [27] = 9};

	SEED("", 0, ANSWER, 22, 0x30, 20, 0, 0, 0, 1, 1, 0, 0xfe, 'a', 0, 0, 9, 0, 4, 0, 'b', 0, 0,
	     2, 'x', 0);
	SEED("", 0, ANSWER, 12, 0x30, 10, 0, 0, 0, 2, 0, 1, 0, 0, 0, 60, ANSWER, 2, 0x20, 0);
	SEED(time, sizeof(time), MEASURE, ANSWER, 26, 0x10, 24, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0,
	     0, 0, 0, 5, 0, 0, 0, 0, 0, 0, 0, 5, RESET);
	/* An image of one zero byte, with its CRC: the offer, the piece, and the word to install.
	 */
	SEED("", 0, ANSWER, 14, 0x40, 12, 0, 0, 0, 1, 0, 0, 0, 1, 0xd2, 0x02, 0xef, 0x8d, ANSWER,
	     11, 0x50, 9, 0, 0, 0, 1, 0, 0, 0, 0, 0, ANSWER, 6, 0x60, 4, 0, 0, 0, 1);
}

static void request_seeds(void)
{
	SEED("", 0, 1, 0, 0, 0, 0, 0x30, 1, 0, 0x10, 4, 1, 2, 3, 4);
}

static void header_seeds(void)
{
	static const uint8_t image[] = {0x3d, 0xb8, 0xf3, 0x96, [8] = 28, [28] = 0x07,
					0x69, 20,   0,    1,    0,        0,
					0,    0x10, 0,    8,    0,        [47] = 1};

	SEED(image + 1, sizeof(image) - 1, image[0]);
}

TARGET(answer_seeds, answers)
TARGET(request_seeds, request)
TARGET(header_seeds, header)
