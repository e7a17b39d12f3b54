/* SPDX-License-Identifier: Apache-2.0 */

/* The queue in a partition of Zephyr's flash simulator. tests/core/queue has its logic. */

#include <zephyr/ztest.h>

#include <ntru/queue_flash.h>
#include <ntru_compat/flash_map.h>

#define QUEUE_AREA PARTITION_ID(ntru_queue_partition)

static struct ntru_queue queue;

static void erase(void *fixture)
{
	const struct flash_area *area;

	zassert_ok(flash_area_open(QUEUE_AREA, &area));
	zassert_ok(flash_area_flatten(area, 0, area->fa_size));
}

/* The simulator keeps its flash in a file, which an earlier run may have left. */
static int start_blank(void)
{
	erase(NULL);
	return 0;
}

SYS_INIT(start_blank, APPLICATION, 0);

ZTEST_SUITE(queue, NULL, NULL, erase, erase, NULL);

ZTEST(queue, test_readings_and_drops_survive_a_reset)
{
	struct ntru_queue_status status;
	struct ntru_reading reading;

	zassert_ok(ntru_queue_open(&queue, QUEUE_AREA, 7, 1, sizeof(uint32_t)));
	for (uint32_t value = 0; value < 1000; value++) {
		zassert_ok(ntru_queue_push(&queue, &value, sizeof(value), 0));
	}

	zassert_ok(ntru_queue_open(&queue, QUEUE_AREA, 7, 2, sizeof(uint32_t)));
	zassert_ok(ntru_queue_status(&queue, &status));
	zassert_equal(status.capacity, (4096 - 32) / 23);
	zassert_true(status.waiting > status.capacity && status.dropped > 0);
	for (uint32_t value = status.dropped; value < 1000; value++) {
		zassert_ok(ntru_queue_peek(&queue, &reading, 0));
		zassert_mem_equal(reading.data, &value, sizeof(value));
		zassert_ok(ntru_queue_remove(&queue, 1, value));
	}
	zassert_equal(ntru_queue_peek(&queue, &reading, 0), -ENOENT);
}

ZTEST(queue, test_unfit_partitions)
{
	static const uint8_t unfit[] = {PARTITION_ID(short_partition),
					PARTITION_ID(ragged_partition),
					PARTITION_ID(askew_partition)};

	ARRAY_FOR_EACH(unfit, i) {
		zassert_equal(ntru_queue_open(&queue, unfit[i], 7, 1, 4), -EINVAL);
		zassert_equal(ntru_queue_push(&queue, "1", 1, 0), -EINVAL);
	}
	zassert_equal(ntru_queue_open(&queue, QUEUE_AREA, 7, 1, 256 + 4), -EINVAL);
	zassert_equal(ntru_queue_open(&queue, 200, 7, 1, 4), -ENOENT);
}
