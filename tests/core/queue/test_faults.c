/* SPDX-License-Identifier: Apache-2.0 */

/* Worn flash, a count of boots that starts again, and an update with another size of data. */

#include "bench.h"

#include "base/bytes.h"
#include "store/crc32.h"

/* Six pages of four readings, which have all been used once. */
static void start_used(void)
{
	start(128, 6, 2, 0xff);
	for (uint32_t value = 0; value < 24; value++) {
		push_all(value, value + 1);
		take_all(value, value + 1);
	}
}

static void wear_out(uint8_t pages, bool for_writes)
{
	*(for_writes ? &nor.unwritable : &nor.unerasable) = pages;
}

TEST(any_pages_may_be_bad_while_two_are_left)
{
	for (unsigned int run = 0; run < 2 * 64; run++) {
		if ((unsigned int)__builtin_popcount(run / 2) > 4) {
			continue;
		}
		start_used();
		wear_out((uint8_t)(run / 2), run % 2);
		for (uint32_t value = 0; value < 100; value++) {
			push_all(value, value + 1);
			if (value % 7 == 0) {
				reboot();
			}
			take_all(value, value + 1);
			assert_int_equal(status().dropped, 0);
		}
		assert_empty();
	}
}

TEST(a_full_queue_with_bad_pages_keeps_the_newest_and_counts_the_rest)
{
	for (unsigned int run = 0; run < 2 * 64; run++) {
		const unsigned int bad = (unsigned int)__builtin_popcount(run / 2);

		if (bad > 3) {
			continue;
		}
		start_used();
		wear_out((uint8_t)(run / 2), run % 2);
		for (uint32_t value = 0; value < 100; value++) {
			push_all(value, value + 1);
			if (value % 7 == 0) {
				reboot();
			}
			assert_int_equal(status().waiting + status().dropped, value + 1);
			assert_true(status().dropped == 0 || status().waiting > status().capacity);
		}
		assert_int_equal(status().capacity, 4 * (4 - bad));
		take_all(status().dropped, 100);
		assert_empty();
	}
}

TEST(a_power_cut_on_the_way_round_a_bad_page_hides_no_loss)
{
	for (unsigned int run = 0; run < 2 * 2 * TEARS; run++) {
		for (uint32_t at = 1;; at++) {
			uint32_t stored = 0;
			uint32_t taken = 0;

			start_used();
			wear_out(run / 2 % 2 ? 0x0c : 0x04, run % 2);
			nor.cut_at = nor.steps + at;
			nor.tear = run / 4;
			nor.prng.state = at;
			while (stored < 40 && push(stored) == 0) {
				stored++;
			}
			if (stored == 40) {
				break;
			}
			reboot();
			while (ntru_queue_peek(&queue, &reading, 0) == 0) {
				taken += remove_peeked() == 0;
			}
			reboot();
			assert_in_range(taken + status().dropped, stored, stored + 5);
		}
	}
}

TEST(a_stuck_bit_costs_no_reading)
{
	for (uint32_t bit = 0; bit < 8 * 128; bit++) {
		start(128, 6, 2, 0xff);
		nor.stuck_at = 128 + bit / 8;
		nor.stuck_bits = (uint8_t)(1 << bit % 8);
		for (uint32_t value = 0; value < 60; value += 3) {
			push_all(value, value + 3);
			take_all(value, value + 3);
		}
		assert_empty();
		assert_int_equal(status().dropped, 0);
	}
}

TEST(a_page_that_stops_taking_writes_holds_nothing_up)
{
	start(128, 6, 2, 0xff);
	push_all(0, 2);
	nor.unwritable = 1;
	push_all(2, 10);
	take_all(0, 10);
	for (uint32_t value = 10; value < 60; value++) {
		push_all(value, value + 1);
		take_all(value, value + 1);
	}
	assert_int_equal(status().dropped, 0);
}

TEST(a_fault_of_the_whole_flash_spares_the_backlog)
{
	for (unsigned int writes = 0; writes < 2; writes++) {
		start_small();
		push_all(0, 16);
		*(writes ? &nor.ignores_writes : &nor.ignores_erases) = true;
		for (uint32_t value = 16; value < 20; value++) {
			assert_int_equal(push(value), -EIO);
		}
		take_all(4, 20);
		assert_empty();
		assert_int_equal(status().dropped, 4);
	}
}

TEST(a_dead_flash_still_passes_every_reading_on_and_is_left_in_peace)
{
	start_used();
	nor.ignores_writes = true;
	for (uint32_t value = 0; value < 5000; value++) {
		assert_int_equal(ntru_queue_push(&queue, &value, sizeof(value), 100), -EIO);
		assert_int_equal(ntru_queue_peek(&queue, &reading, 130), 0);
		assert_true(reading.sequence == 24 + value && reading.age_ms == 30);
		assert_int_equal(reading.dropped, 0);
		take_all(value, value + 1);
	}
	assert_in_range(nor.erases[0], 2, 25);

	/* Once the flash works again, it is used again. */
	uint32_t refused = 0;

	nor.ignores_writes = false;
	for (; push(refused) != 0; refused++) {
		assert_in_range(refused, 0, 512);
		take_all(refused, refused + 1);
	}
	reboot();
	take_all(refused, refused + 1);
}

static uint32_t kept;
static unsigned int keeps;

static void keep(uint32_t count)
{
	kept = count;
	keeps++;
}

static void reboot_with_count(void)
{
	reboot();
	queue.unrecorded = kept;
	queue.keep_unrecorded = keep;
}

TEST(what_ram_cannot_hold_is_counted_through_resets)
{
	start_used();
	reboot_with_count();
	nor.ignores_writes = true;
	assert_int_equal(push(0), -EIO);
	take_all(0, 1);
	assert_int_equal(keeps, 0);

	for (uint32_t value = 0; value < 12; value++) {
		assert_int_equal(push(value), -EIO);
	}
	assert_int_equal(status().dropped, 7);
	take_all(7, 9);
	reboot_with_count();
	assert_int_equal(status().dropped, 10);

	/* The next header takes the count over. */
	nor.ignores_writes = false;
	push_all(0, 1);
	assert_int_equal(kept, 0);
	reboot_with_count();
	assert_int_equal(status().dropped, 10);
}

TEST(held_readings_reach_the_flash_in_order_once_it_works)
{
	start_small();
	push_all(0, 4);
	nor.ignores_writes = true;
	assert_int_equal(push(4), -EIO);
	assert_int_equal(push(5), -EIO);
	nor.ignores_writes = false;
	push_all(6, 7);
	reboot();
	take_all(0, 7);
	assert_empty();
	assert_int_equal(status().dropped, 0);
}

TEST(a_count_of_boots_that_starts_again_gives_no_name_twice)
{
	static const uint32_t counts[][2] = {{1, 1}, {50, 1}, {50, 49}, {UINT32_MAX, UINT32_MAX}};

	for (size_t i = 0; i < 2 * 4; i++) {
		const uint32_t *count = counts[i / 2];
		const bool was_sent = i % 2;

		start_small();
		queue.boot = count[0];
		assert_int_equal(ntru_queue_push(&queue, "old", 3, 1000), 0);
		if (was_sent) {
			assert_int_equal(ntru_queue_remove(&queue, count[0], 0), 0);
		}
		reboot();
		queue.boot = count[1];
		assert_int_equal(ntru_queue_push(&queue, "new", 3, 2000), 0);
		if (!was_sent) {
			assert_int_equal(ntru_queue_peek(&queue, &reading, 5000), 0);
			assert_int_equal(reading.age_ms, NTRU_AGE_UNKNOWN);
			assert_int_equal(remove_peeked(), 0);
		}
		assert_int_equal(ntru_queue_remove(&queue, count[0], 0), -ENOENT);
		assert_int_equal(ntru_queue_peek(&queue, &reading, 5000), 0);
		assert_true(reading.boot == count[0] + 1 && reading.age_ms == 3000);
	}
}

TEST(one_acknowledgement_removes_one_of_two_stored_namesakes)
{
	uint8_t *second = nor.cells + 32 + 24;

	start_small();
	push_all(0, 2);
	put_be32(second + 4, 0);
	ntru_crc32_put(second + 18, ntru_crc32(ntru_crc32(0, nor.cells + 12, 4), second, 18));
	reboot();
	take_all(0, 1);
	assert_int_equal(remove_peeked(), -ENOENT);
	take_all(1, 2);
	assert_int_equal(reading.sequence, 0);
}

TEST(an_update_may_change_the_size_of_the_data)
{
	static const uint8_t sizes[] = {4, 30, 0, 9, 4};
	uint8_t data[30];

	start(128, 8, 2, 0xff);
	for (int i = 0; i < 2 * (int)sizeof(sizes); i++) {
		if (i % 2 == 0) {
			reboot();
			queue.data_size = sizes[i / 2];
		}
		memset(data, i, sizeof(data));
		assert_int_equal(ntru_queue_push(&queue, data, queue.data_size, 0), 0);
	}
	reboot();
	for (int i = 0; i < 2 * (int)sizeof(sizes); i++) {
		assert_int_equal(ntru_queue_peek(&queue, &reading, 0), 0);
		assert_int_equal(reading.len, sizes[i / 2]);
		assert_all_bytes(reading.data, i, reading.len);
		assert_int_equal(remove_peeked(), 0);
	}
	for (uint32_t value = 0; value < 40; value++) {
		push_all(value, value + 1);
		take_all(value, value + 1);
	}
	assert_int_equal(status().dropped, 0);
}

/* Made from the tables of docs/reference/queue.md, with zlib's CRC. */
TEST(a_header_after_a_detour_is_version_2)
{
	static const uint8_t header[] = {
		0x4e, 0x54, 0x52, 0x51, 0x02, 0x04, 0x02, 0x00, 0x04, 0x01, 0x00, 0x03,
		0x00, 0x00, 0x00, 0x03, 0x00, 0x00, 0x00, 0x00, 0x0a, 0xfc, 0xab, 0x98,
	};

	start_small();
	push_all(0, 1);
	nor.unwritable = 3;
	push_all(1, 2);
	assert_memory_equal(nor.cells + 2 * 128, header, sizeof(header));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_pages_may_be_bad_while_two_are_left),
		cmocka_unit_test(a_full_queue_with_bad_pages_keeps_the_newest_and_counts_the_rest),
		cmocka_unit_test(a_power_cut_on_the_way_round_a_bad_page_hides_no_loss),
		cmocka_unit_test(a_stuck_bit_costs_no_reading),
		cmocka_unit_test(a_page_that_stops_taking_writes_holds_nothing_up),
		cmocka_unit_test(a_fault_of_the_whole_flash_spares_the_backlog),
		cmocka_unit_test(a_dead_flash_still_passes_every_reading_on_and_is_left_in_peace),
		cmocka_unit_test(what_ram_cannot_hold_is_counted_through_resets),
		cmocka_unit_test(held_readings_reach_the_flash_in_order_once_it_works),
		cmocka_unit_test(a_count_of_boots_that_starts_again_gives_no_name_twice),
		cmocka_unit_test(one_acknowledgement_removes_one_of_two_stored_namesakes),
		cmocka_unit_test(an_update_may_change_the_size_of_the_data),
		cmocka_unit_test(a_header_after_a_detour_is_version_2),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
