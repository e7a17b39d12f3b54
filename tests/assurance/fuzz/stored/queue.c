/* SPDX-License-Identifier: Apache-2.0 */

/* The queue, on flash that holds anything. nor.c fails any write out of bounds, or made twice. */

#include "../../../core/queue/nor.h"
#include "../fuzz.h"

#include "base/bytes.h"
#include "store/crc32.h"
#include "store/queue_page.h"

#define PAGE      128
#define DATA_SIZE 4
#define FIRST     0x600df00d
#define BOOT      0xb007b007

/* In a page's header; see docs/reference/queue.md. */
#define AT_GENERATION 12
#define AT_CRC        20
#define AT_SLOTS      32

static struct nor nor;

static struct ntru_queue boot(void)
{
	return (struct ntru_queue){.flash = nor.flash, .boot = BOOT, .data_size = DATA_SIZE};
}

/* Returns the size of the flash. */
static size_t start(uint8_t shape)
{
	nor_start(&nor, PAGE, 3 + shape % 3, 1 << shape / 3 % 6, shape / 18 % 2 ? 0 : 0xff);
	return (size_t)PAGE * nor.flash.page_count;
}

static void mend_slots(uint8_t *page)
{
	struct ntru_queue queue = boot();

	assert_int_equal(ntru_queue_measure(&queue), 0);
	for (size_t i = 0; i < queue.slots; i++) {
		uint8_t *slot = page + AT_SLOTS + i * queue.slot_size;
		const size_t len = queue.slot_size - nor.flash.write_block - NTRU_CRC32_SIZE;

		if (!all_are(slot, nor.flash.erased, len)) {
			ntru_crc32_put(
				slot + len,
				ntru_crc32(ntru_crc32(0, page + AT_GENERATION, 4), slot, len));
		}
	}
}

static struct ntru_queue_status status_of(struct ntru_queue *queue)
{
	struct ntru_queue_status status;

	assert_int_equal(ntru_queue_status(queue, &status), 0);
	return status;
}

/* Takes out all that waits, at least as many as the status says. Returns whether one is `wanted`.
 */
static bool drain(struct ntru_queue *queue, uint32_t wanted)
{
	const uint32_t promised = status_of(queue).waiting;
	uint32_t taken = 0;
	bool found = false;

	for (;; taken++) {
		struct ntru_reading reading = {.len = UNTOUCHED};
		const int err = ntru_queue_peek(queue, &reading, 0);

		assert_int_equal(err, status_of(queue).waiting > 0 ? 0 : -ENOENT);
		if (err != 0) {
			assert_true(taken >= promised);
			return found;
		}
		assert_in_range(reading.len, 0, NTRU_READING_DATA_MAX);
		assert_int_equal(ntru_queue_remove(queue, reading.boot, reading.sequence), 0);
		found |= same_bytes(reading.data, reading.len, &wanted, sizeof(wanted));
	}
}

static void flash(struct input *in)
{
	const size_t size = start(take8(in));
	const uint8_t mended_headers = take8(in);
	const uint8_t mended_slots = take8(in);
	const uint8_t pushes = take8(in) % 16;
	const struct input image = take_bytes(in, size);
	struct ntru_queue queue = boot();
	struct ntru_queue_status before;

	memcpy(nor.cells, image.bytes, image.len);
	for (size_t i = 0; i < nor.flash.page_count; i++) {
		uint8_t *page = nor.cells + i * PAGE;

		if (mended_headers >> i & 1) {
			ntru_crc32_put(page + AT_CRC, ntru_crc32(0, page, AT_CRC));
		}
		if (mended_slots >> i & 1) {
			mend_slots(page);
		}
	}

	int err = ntru_queue_status(&queue, &before);

	if (err != 0) {
		assert_int_equal(err, -ENOTSUP);
		assert_int_equal(ntru_queue_push(&queue, "", 0, 0), -ENOTSUP);
		assert_int_equal(nor.steps, 0);
		return;
	}

	uint32_t pushed = 0;

	/* Flash that contradicts itself may refuse a reading. */
	while (pushed < pushes && err == 0) {
		const uint32_t number = FIRST + pushed + 1;

		err = ntru_queue_push(&queue, &number, sizeof(number), 0);
		assert_true(err == 0 || err == -EIO);
		pushed += err == 0;
	}

	/* The next boot counts the same, and finds the newest reading. */
	const struct ntru_queue_status after = status_of(&queue);

	queue = boot();
	/* A refused reading waited in RAM. */
	assert_int_equal(status_of(&queue).waiting + (err != 0), after.waiting);
	assert_int_equal(status_of(&queue).dropped, after.dropped);
	assert_true(drain(&queue, FIRST + pushed) || pushed == 0 || err != 0);
}

static void flash_seeds(void)
{
	for (uint8_t shape = 0; shape < 36; shape += 5) {
		const size_t size = start(shape);
		struct ntru_queue queue = boot();

		for (uint32_t i = 0; i < shape; i++) {
			assert_int_equal(ntru_queue_push(&queue, &i, i % 5, i), 0);
			NTRU_IGNORE(ntru_queue_remove(&queue, BOOT, i / 2));
		}
		SEED(nor.cells, size, shape, 0xff, 0xff, 5);
	}
}

TARGET(flash_seeds, flash)
