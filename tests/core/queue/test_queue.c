/* SPDX-License-Identifier: Apache-2.0 */

#include "bench.h"

#include "base/bytes.h"
#include "store/crc32.h"

TEST(a_reading_carries_its_node_boot_sequence_and_age)
{
	const uint64_t late = UINT64_C(10) * 366 * 86400 * 1000;

	start_small();
	assert_empty();
	assert_int_equal(nor.steps, 0);
	assert_int_equal(ntru_queue_push(&queue, NULL, 0, 1000), 0);
	assert_int_equal(ntru_queue_push(&queue, "abc", 3, late), 0);

	assert_int_equal(ntru_queue_peek(&queue, &reading, 3500), 0);
	assert_true(reading.node == NODE && reading.boot == 1 && reading.sequence == 0);
	assert_true(reading.age_ms == 2500 && reading.len == 0);
	assert_int_equal(ntru_queue_peek(&queue, &reading, late), 0);
	assert_int_equal(reading.age_ms, NTRU_AGE_UNKNOWN);
	assert_int_equal(remove_peeked(), 0);
	assert_int_equal(ntru_queue_peek(&queue, &reading, late + 5), 0);
	assert_true(reading.sequence == 1 && reading.age_ms == 5 && reading.len == 3);

	reboot();
	push_all(0, 1);
	assert_int_equal(ntru_queue_peek(&queue, &reading, late + 5), 0);
	assert_true(reading.boot == 1 && reading.sequence == 1);
	assert_int_equal(reading.age_ms, NTRU_AGE_UNKNOWN);
	assert_memory_equal(reading.data, "abc", 3);
	assert_int_equal(remove_peeked(), 0);
	peek();
	assert_true(reading.boot == 2 && reading.sequence == 0 && reading.age_ms == 0);
}

TEST(nothing_is_dropped_up_to_the_bound_wherever_the_ring_stands)
{
	bool tight = false;

	for (uint32_t used = 0; used < 40; used++) {
		start_small();
		for (uint32_t i = 0; i < used; i++) {
			push_all(i, i + 1);
			take_all(i, i + 1);
		}
		assert_int_equal(status().capacity, 8);
		push_all(0, 9);
		assert_int_equal(status().dropped, 0);
		push_all(9, 10);
		tight |= status().dropped > 0;
	}
	assert_true(tight);
}

TEST(beyond_the_bound_the_oldest_are_dropped_and_counted)
{
	start_small();
	for (uint32_t count = 1; count <= 100; count++) {
		push_all(count - 1, count);
		if (count % 7 == 0) {
			reboot();
		}
		assert_int_equal(status().waiting + status().dropped, count);
		assert_in_range(status().waiting, count < 9 ? count : 9, 12);
		assert_int_equal(peek(), status().dropped);
		assert_int_equal(reading.dropped, status().dropped);
	}
	take_all(status().dropped, 100);
	assert_empty();
}

TEST(a_late_acknowledgement_removes_no_other_reading)
{
	start_small();
	push_all(0, 2);
	take_all(0, 1);
	assert_int_equal(remove_peeked(), -ENOENT);
	assert_int_equal(ntru_queue_remove(&queue, 2, 1), -ENOENT);
	assert_int_equal(peek(), 1);
	push_all(2, 13);
	assert_int_equal(remove_peeked(), -ENOENT);
	take_all(4, 13);
}

#define VALUES 64

static struct story {
	uint32_t pushed; /* values for which a push began */
	bool stored[VALUES];
	bool taken[VALUES];
	uint32_t unremoved;
	uint32_t held; /* in RAM, beside the trace of its push */
	uint32_t dropped;
} story;

static bool take_one(void)
{
	const uint32_t value = peek();

	assert_true(value < story.pushed);
	story.taken[value] = true;
	if (remove_peeked() != 0) {
		story.unremoved++;
		return false;
	}
	/* What was removed never comes back, and the order holds. */
	assert_true(status().waiting == 0 || peek() > value);
	return true;
}

/* Goes round the ring twice, with the gateway now there and now away. Stops at a power cut. */
static bool live(uint32_t end)
{
	while (story.pushed < end) {
		const uint32_t value = story.pushed++;

		assert_true(status().dropped >= story.dropped);
		story.dropped = status().dropped;
		if (push(value) != 0) {
			return false;
		}
		story.stored[value] = true;
		while ((value < 6 || value == 26) && status().waiting > 0) {
			if (!take_one()) {
				return false;
			}
		}
	}
	return true;
}

static void audit(void)
{
	uint32_t missing = 0;
	uint32_t torn_and_missing = 0;

	while (status().waiting > 0) {
		assert_true(take_one());
	}
	assert_empty();
	for (uint32_t value = 0; value < story.pushed; value++) {
		missing += story.stored[value] && !story.taken[value];
		torn_and_missing += !story.stored[value] && !story.taken[value];
	}
	/* A cut may leave a trace of its push, or a reading that was taken and not yet removed. */
	assert_in_range(status().dropped, missing,
			missing + torn_and_missing + story.unremoved + story.held);
	assert_true(story.taken[story.pushed - 1] || !story.stored[story.pushed - 1]);
}

static void cut_everywhere(uint32_t page_size, uint16_t pages, uint8_t block, uint8_t erased)
{
	uint32_t cuts = 0;

	for (uint32_t at = 1;; at++) {
		for (unsigned int run = 0; run < 3 * TEARS; run++) {
			start(page_size, pages, block, erased);
			story = (struct story){0};
			nor.prng.state = at;
			nor.cut_at = at;
			nor.tear = run % TEARS;
			if (live(36)) {
				assert_true(story.dropped > 0 && nor.erases[0] > 1);
				print_message("%u cuts in %u steps\n", cuts, nor.steps);
				return;
			}
			assert_true(nor.off);
			cuts++;

			/* Look at once; or live on, into a second cut; or fail with no reset. */
			if (run / TEARS == 2) {
				nor.off = false;
				story.held = queue.held_count;
			} else {
				reboot();
			}
			if (run / TEARS > 0) {
				nor.cut_at = nor.steps + 1 + prng_below(&nor.prng, 20);
				while (!live(story.pushed + 12)) {
					reboot();
				}
				nor.cut_at = 0;
			}
			audit();
		}
	}
}

TEST(power_may_fail_at_every_write_and_erase)
{
	cut_everywhere(128, 4, 2, 0xff);
	cut_everywhere(128, 3, 4, 0x00);
	cut_everywhere(256, 4, 32, 0xff);
}

TEST(one_flipped_bit_costs_at_most_its_own_reading)
{
	for (size_t bit = 0; bit < 8 * 4 * 128; bit++) {
		uint32_t taken = 0;

		start_small();
		push_all(0, 15);
		nor.cells[bit / 8] ^= (uint8_t)(1 << bit % 8);
		if (bit % 2 == 0) {
			reboot();
		}
		for (uint32_t last = 3; ntru_queue_peek(&queue, &reading, 0) == 0; taken++) {
			assert_in_range(peek(), last + 1, 14);
			last = peek();
			assert_int_equal(remove_peeked(), 0);
		}
		assert_in_range(taken, 10, 11);
		assert_in_range(taken + status().dropped, 15, 16);
		assert_empty();
	}
}

TEST(a_decayed_header_and_a_torn_slot_in_one_page_invent_no_reading)
{
	start_small();
	push_all(0, 5);
	nor.cut_at = nor.steps + 2;
	assert_int_equal(push(5), -EIO);
	nor.cells[128] ^= 1;
	reboot();
	take_all(0, 5);
	assert_empty();
	assert_empty();
	push_all(6, 20);
	assert_int_equal(status().waiting + status().dropped, 14);
}

/* Gives a page's header another generation, and the checksum for it. */
static void set_generation(size_t page, uint32_t generation)
{
	uint8_t *header = nor.cells + 128 * page;

	put_be32(header + 12, generation);
	ntru_crc32_put(header + 20, ntru_crc32(0, header, 20));
}

TEST(no_generation_makes_a_push_write_outside_its_page)
{
	for (uint32_t left = 0; left < 3; left++) {
		uint32_t stored = 0;

		start_small();
		push_all(0, 16);
		set_generation(3, UINT32_MAX - left);
		reboot();
		while (push(stored) == 0) {
			stored++;
		}
		assert_int_equal(stored, 4 * left);
		assert_int_equal(push(stored + 1), -EIO);
		take_all(0, stored + 2);
		assert_empty();
	}
}

TEST(no_head_is_sought_past_the_last_generation)
{
	struct ntru_queue_status status;

	start_small();
	push_all(0, 16);
	set_generation(3, UINT32_MAX);
	memset(nor.cells + nor.flash.page_size, 0, 8);
	reboot();
	assert_int_equal(ntru_queue_status(&queue, &status), 0);
	assert_true(status.waiting <= 16);
}

TEST(flash_that_cannot_be_read_is_not_taken_for_empty)
{
	start_small();
	push_all(0, 3);
	reboot();
	nor.off = true;
	assert_int_equal(ntru_queue_peek(&queue, &reading, 0), -EIO);
	assert_int_equal(push(9), -EIO);
	take_all(9, 10);
	nor.off = false;
	take_all(0, 3);
}

TEST(other_data_in_the_flash_is_no_reading)
{
	start_small();
	prng_fill(&nor.prng, nor.cells, 4 * 128);
	assert_empty();
	for (uint32_t i = 0; i < 20; i++) {
		push_all(i, i + 1);
		take_all(i, i + 1);
	}
	assert_int_equal(status().dropped, 0);
}

TEST(another_layout_or_version_is_left_alone)
{
	start_small();
	push_all(0, 3);

	const uint32_t steps = nor.steps;

	reboot();
	queue.flash.page_count = 3;
	assert_int_equal(push(9), -ENOTSUP);
	reboot();
	nor.cells[4] = 3;
	ntru_crc32_put(nor.cells + 20, ntru_crc32(0, nor.cells, 20));
	assert_int_equal(push(9), -ENOTSUP);
	assert_int_equal(nor.steps, steps);
}

TEST(unfit_arguments_are_refused)
{
	static const uint32_t unfit[][3] = {
		{128, 2, 2}, {128, 4, 0}, {128, 4, 3}, {256, 4, 64}, {54, 4, 2}};
	const uint8_t longest[NTRU_READING_DATA_MAX] = {[NTRU_READING_DATA_MAX - 1] = 1};

	for (size_t i = 0; i < sizeof(unfit) / sizeof(*unfit); i++) {
		start(unfit[i][0], (uint16_t)unfit[i][1], (uint8_t)unfit[i][2], 0xff);
		assert_int_equal(push(1), -EINVAL);
	}
	start(256, 3, 32, 0xff);
	assert_int_equal(ntru_queue_push(NULL, longest, 1, 0), -EINVAL);
	assert_int_equal(ntru_queue_push(&queue, NULL, 1, 0), -EINVAL);
	assert_int_equal(ntru_queue_peek(&queue, NULL, 0), -EINVAL);
	assert_int_equal(ntru_queue_status(&queue, NULL), -EINVAL);
	assert_int_equal(ntru_queue_push(&queue, longest, 5, 0), -EMSGSIZE);
	queue.sequence = UINT32_MAX;
	assert_int_equal(push(1), -EOVERFLOW);
	reboot();
	queue.data_size = sizeof(longest) + 1;
	assert_int_equal(push(1), -EINVAL);
	assert_int_equal(nor.steps, 0);

	queue.data_size = sizeof(longest);
	assert_int_equal(ntru_queue_push(&queue, longest, sizeof(longest), 0), 0);
	assert_int_equal(ntru_queue_peek(&queue, &reading, 0), 0);
	assert_memory_equal(reading.data, longest, sizeof(longest));
}

/* The STM32F072's row of the table in docs/reference/queue.md. Resets add no erase. */
TEST(wear_is_even_and_one_erase_for_each_page_of_readings)
{
	start(2048, 7, 2, 0xff);
	assert_int_equal(status().capacity, 420);
	for (uint32_t i = 0; i < 20 * 7 * 84; i++) {
		push_all(i, i + 1);
		take_all(i, i + 1);
		if (i % 100 == 0) {
			reboot();
		}
	}
	for (size_t page = 0; page < 7; page++) {
		assert_int_equal(nor.erases[page], 20);
	}
}

/* Made from the tables of docs/reference/queue.md, with zlib's CRC. */
TEST(the_format_is_version_1)
{
	static const uint8_t page[] = {
		0x4e, 0x54, 0x52, 0x51, 0x01, 0x04, 0x02, 0x00, 0x04, 0x00, 0x00, 0x00, 0x00, 0x00,
		0x00, 0x01, 0x00, 0x00, 0x00, 0x00, 0x9d, 0xf8, 0xa0, 0x33, 0x00, 0x00, 0x00, 0x00,
		0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x01, 0x00, 0x00, 0x00, 0x00, 0x01, 0x02,
		0x03, 0x04, 0x05, 0x02, 0x61, 0x62, 0x00, 0x00, 0xe3, 0xc7, 0x00, 0x9f,
	};

	start_small();
	assert_int_equal(ntru_queue_push(&queue, "ab", 2, UINT64_C(0x0102030405)), 0);
	assert_memory_equal(nor.cells, page, sizeof(page));
	assert_all_bytes(nor.cells + sizeof(page), 0xff, 4 * 128 - sizeof(page));
}

/* As release 0d64fdb left it: after a round of the ring, a torn push, a reset and one removal. */
TEST(a_stored_queue_of_version_1_opens_whole)
{
	static const char stored[] =
		"\x4e\x54\x52\x51\x01\x04\x02\x00\x03\x00\x00\x00\x00\x00\x00\x04"
		"\x00\x00\x00\x08\x50\x16\x03\x81\x00\x00\x00\x00\x00\x00\x00\x00"
		"\x00\x00\x00\x02\x00\x00\x00\x00\x00\x00\x00\x2a\xf8\x04\x0b\x00"
		"\x00\x00\xf4\xd1\x4a\x59\xff\xff\x00\x00\x00\x02\x00\x00\x00\x01"
		"\x00\x00\x00\x2e\xe0\x04\x0c\x00\x00\x00\x68\x92\xd9\x1e\xff\xff"
		"\x00\x00\x00\x02\x00\x00\x00\x02\x00\x00\x00\x32\xc8\x04\x0d\x00"
		"\x00\x00\xed\xe2\x06\x74\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff"
		"\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff"
		"\x4e\x54\x52\x51\x01\x04\x02\x00\x03\x00\x00\x00\x00\x00\x00\x02"
		"\x00\x00\x00\x00\xc2\x6b\x98\x00\x00\x00\x00\x00\x00\x00\x00\x00"
		"\x00\x00\x00\x01\x00\x00\x00\x04\x00\x00\x00\x0f\xa0\x04\x04\x00"
		"\x00\x00\xeb\x4f\x09\x40\xff\xff\x00\x00\x00\x01\x00\x00\x00\x05"
		"\x00\x00\x00\x13\x88\x04\x05\x00\x00\x00\xaf\x86\xba\x72\xff\xff"
		"\x00\x00\x00\x01\x00\x00\x00\x06\x00\x00\x00\x17\x70\x04\x06\x00"
		"\x00\x00\x27\xf0\x63\xf4\xff\xff\x00\x00\x00\x01\x00\x00\x00\x07"
		"\x00\x00\x00\x1b\x58\x04\x07\x00\x00\x00\xad\xa5\x0e\xa1\xff\xff"
		"\x4e\x54\x52\x51\x01\x04\x02\x00\x03\x00\x00\x00\x00\x00\x00\x03"
		"\x00\x00\x00\x04\x6b\x86\x95\x3a\x00\x00\x00\x00\x00\x00\x00\x00"
		"\x00\x00\x00\x01\x00\x00\x00\x08\x00\x00\x00\x1f\x40\x04\x08\x00"
		"\x00\x00\x80\x65\xbd\xa6\x00\x00\x00\x00\x00\x01\x00\x00\x00\x09"
		"\x00\x00\x00\x23\x28\x04\x09\x00\x00\x00\x34\x9f\xeb\x54\xff\xff"
		"\x00\x00\x00\x01\x00\x00\x00\x0a\x00\x00\x00\x27\x10\x04\x0a\x00"
		"\x00\x00\x08\xf7\xda\xc3\xff\xff\x00\x00\x00\x01\x00\x00\xff\xff"
		"\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";

	start(128, 3, 2, 0xff);
	memcpy(nor.cells, stored, 3 * 128);
	queue.boot = 3;
	assert_true(status().waiting == 5 && status().dropped == 9);
	push_all(14, 15);
	take_all(9, 15);
	assert_empty();
	assert_int_equal(status().dropped, 9);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_reading_carries_its_node_boot_sequence_and_age),
		cmocka_unit_test(nothing_is_dropped_up_to_the_bound_wherever_the_ring_stands),
		cmocka_unit_test(beyond_the_bound_the_oldest_are_dropped_and_counted),
		cmocka_unit_test(a_late_acknowledgement_removes_no_other_reading),
		cmocka_unit_test(power_may_fail_at_every_write_and_erase),
		cmocka_unit_test(one_flipped_bit_costs_at_most_its_own_reading),
		cmocka_unit_test(a_decayed_header_and_a_torn_slot_in_one_page_invent_no_reading),
		cmocka_unit_test(no_generation_makes_a_push_write_outside_its_page),
		cmocka_unit_test(no_head_is_sought_past_the_last_generation),
		cmocka_unit_test(flash_that_cannot_be_read_is_not_taken_for_empty),
		cmocka_unit_test(other_data_in_the_flash_is_no_reading),
		cmocka_unit_test(another_layout_or_version_is_left_alone),
		cmocka_unit_test(unfit_arguments_are_refused),
		cmocka_unit_test(wear_is_even_and_one_erase_for_each_page_of_readings),
		cmocka_unit_test(the_format_is_version_1),
		cmocka_unit_test(a_stored_queue_of_version_1_opens_whole),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
