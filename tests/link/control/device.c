/* SPDX-License-Identifier: Apache-2.0 */

#include "device.h"

struct device device;

static bool has_power(void)
{
	device.is_off |= ++device.steps == device.cut_at;
	return !device.is_off;
}

static int64_t now(void *user)
{
	(void)user;
	return device.now;
}

static int load(void *user, unsigned int id, uint8_t *value, size_t size)
{
	(void)user;
	if (device.lengths[id] == 0 || device.lengths[id] > size) {
		return -ENOENT;
	}
	memcpy(value, device.kept[id], device.lengths[id]);
	return (int)device.lengths[id];
}

static int save(void *user, unsigned int id, const uint8_t *value, size_t len)
{
	(void)user;
	assert_true(len <= NTRU_KEPT_SIZE_MAX);
	if (!has_power()) {
		return -EIO;
	}
	memcpy(device.kept[id], value, len);
	device.lengths[id] = len;
	device.saves++;
	return 0;
}

static int command(void *user, const uint8_t *bytes, size_t len)
{
	(void)user;
	(void)bytes;
	(void)len;
	device.commands += has_power();
	return device.verdict;
}

static int set(void *user, const struct ntru_value *values, size_t count)
{
	(void)user;
	assert_in_range(count, 1, NTRU_COMMAND_VALUES_MAX);
	device.commands += has_power();
	return device.set != NULL ? device.set(values, count) : device.verdict;
}

static void describe(void *user, struct ntru_firmware *firmware)
{
	(void)user;
	firmware->board =
		"a board whose name is longer than the sixty-four bytes that a report has";
	firmware->room = DEVICE_ROOM;
	firmware->is_on_trial = device.is_on_trial;
}

static int write_slot(void *user, uint32_t offset, const uint8_t *data, size_t len, uint32_t *page)
{
	(void)user;
	assert_true(!device.is_on_trial && offset % NTRU_IMAGE_ALIGNMENT == 0);
	assert_true(len > 0 && offset + len <= DEVICE_ROOM);
	for (size_t at = offset; at < offset + len; at++) {
		if (at % DEVICE_PAGE == 0 && has_power()) {
			memset(device.slot + at, 0xff, DEVICE_PAGE);
			memset(device.written + at, false, DEVICE_PAGE);
		}
		/* A cut may tear a piece in the middle. */
		if (at == offset + len / 2 ? !has_power() : device.is_off) {
			return -EIO;
		}
		assert_false(device.written[at]);
		device.written[at] = true;
		device.slot[at] = data[at - offset];
		device.bytes_written++;
		*page = (uint32_t)(at - at % DEVICE_PAGE);
	}
	return 0;
}

static int read_slot(void *user, uint32_t offset, uint8_t *data, size_t len)
{
	(void)user;
	assert_true(offset + len <= DEVICE_ROOM);
	memcpy(data, device.slot + offset, len);
	return 0;
}

static int request_trial(void *user, uint32_t size)
{
	(void)user;
	(void)size;
	device.trials_requested += has_power();
	return device.is_off ? -EIO : 0;
}

static void reset(void *user)
{
	(void)user;
	device.wants_reset = true;
}

void device_reset(bool resumes)
{
	static const struct ntru_image_slot slot = {write_slot, read_slot, request_trial, reset, 0};
	static const struct ntru_control_host control = {
		.describe = describe, .set = set, .slot = &slot};
	static const struct ntru_node_host host = {
		.now = now, .load = load, .save = save, .command = command};

	device.queue = (struct ntru_queue){.flash = device.nor.flash,
					   .node = 7,
					   .boot = device.queue.boot + 1,
					   .data_size = 1};
	device.channel.transport = &device.transport;
	device.node = (struct ntru_node){
		.host = &host,
		.channel = &device.channel,
		.queue = &device.queue,
		.control = {.host = &control, .takes_interval = true},
	};
	device.now = 0;
	device.is_off = false;
	device.wants_reset = false;
	ntru_control_start(&device.node);
	ntru_control_connected(&device.node, resumes);
}

void device_start(void)
{
	memset(&device, 0, sizeof(device));
	memset(device.written, true, sizeof(device.written));
	device.transport.mtu = 512;
	nor_start(&device.nor, 2048, 3, 2, 0xff);
	device_reset(false);
}

bool device_asks(void)
{
	device.request_len =
		ntru_control_request(&device.node, device.request, sizeof(device.request));
	assert_true(device.request_len <= (int)sizeof(device.request));
	return device.request_len > 0;
}

const uint8_t *device_said(enum control_kind kind)
{
	struct packed rest = {device.request + CONTROL_REQUEST_HEAD,
			      (size_t)device.request_len - CONTROL_REQUEST_HEAD};
	struct control_item item;

	while (ntru_control_take_item(&rest, &item)) {
		if (item.kind == kind) {
			return item.value;
		}
	}
	assert_int_equal(rest.len, 0);
	return NULL;
}

void device_answer(int kind, const void *value, size_t len)
{
	uint8_t answer[1100] = {device.request[0]};
	uint8_t *end = answer + CONTROL_ANSWER_HEAD;

	if (kind != 0) {
		memcpy(ntru_control_add_item(&end, (enum control_kind)kind, len), value, len);
	}
	assert_int_equal(ntru_control_answer(&device.node, answer, (size_t)(end - answer)), 0);
}
