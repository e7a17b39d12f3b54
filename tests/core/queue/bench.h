/* SPDX-License-Identifier: Apache-2.0 */

/* One queue on a modelled flash. Each reading is a number of four bytes. */

#ifndef TESTS_QUEUE_BENCH_H_
#define TESTS_QUEUE_BENCH_H_

#include "nor.h"

#define NODE 7

static struct nor nor;
static struct ntru_queue queue;
static struct ntru_reading reading;

static inline void reboot(void)
{
	nor.off = false;
	nor.cut_at = 0;
	queue = (struct ntru_queue){
		.flash = nor.flash, .node = NODE, .boot = queue.boot + 1, .data_size = 4};
}

static inline void start(uint32_t page_size, uint16_t pages, uint8_t write_block, uint8_t erased)
{
	nor_start(&nor, page_size, pages, write_block, erased);
	queue.boot = 0;
	reboot();
}

/* Four pages of four readings. */
static inline void start_small(void)
{
	start(128, 4, 2, 0xff);
}

static inline struct ntru_queue_status status(void)
{
	struct ntru_queue_status found;

	assert_int_equal(ntru_queue_status(&queue, &found), 0);
	return found;
}

static inline int push(uint32_t value)
{
	return ntru_queue_push(&queue, &value, sizeof(value), 0);
}

static inline void push_all(uint32_t first, uint32_t end)
{
	for (uint32_t value = first; value < end; value++) {
		assert_int_equal(push(value), 0);
	}
}

static inline uint32_t peek(void)
{
	uint32_t value;

	assert_int_equal(ntru_queue_peek(&queue, &reading, 0), 0);
	assert_int_equal(reading.len, sizeof(value));
	memcpy(&value, reading.data, sizeof(value));
	return value;
}

static inline int remove_peeked(void)
{
	return ntru_queue_remove(&queue, reading.boot, reading.sequence);
}

static inline void take_all(uint32_t first, uint32_t end)
{
	for (uint32_t value = first; value < end; value++) {
		assert_int_equal(peek(), value);
		assert_int_equal(remove_peeked(), 0);
	}
}

static inline void assert_empty(void)
{
	assert_int_equal(ntru_queue_peek(&queue, &reading, 0), -ENOENT);
	assert_int_equal(status().waiting, 0);
}

#endif /* TESTS_QUEUE_BENCH_H_ */
