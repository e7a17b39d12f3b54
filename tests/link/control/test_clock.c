/* SPDX-License-Identifier: Apache-2.0 */

#include "device.h"

#include "base/bytes.h"

#define WAITS     (-1)
#define YEAR_2026 INT64_C(1767225600000)

static int64_t steady;

static void pass(int64_t ms)
{
	steady += ms;
	device.now += ms;
}

static void tell_time(uint32_t era, int64_t wall, int64_t trip_ms)
{
	uint8_t time[CONTROL_TIME_SIZE];

	assert_true(device_asks());
	assert_non_null(device_said(CONTROL_TIME));
	memcpy(time, device_said(CONTROL_TIME), CONTROL_STAMP_SIZE);
	pass(trip_ms / 2);
	put_be32(time + 4, era);
	ntru_control_put_ms(time + 8, steady);
	ntru_control_put_ms(time + 16, wall);
	pass(trip_ms / 2);
	device_answer(CONTROL_TIME, time, sizeof(time));
}

static void measure(void)
{
	assert_int_equal(ntru_queue_push(&device.queue, "x", 1, (uint64_t)device.now), 0);
}

/* Of the oldest reading, which goes unless it must wait. */
static int64_t age(void)
{
	struct ntru_reading reading;

	assert_int_equal(ntru_queue_peek(&device.queue, &reading, (uint64_t)device.now), 0);
	if (!ntru_clock_date(&device.node, &reading)) {
		return WAITS;
	}
	assert_int_equal(ntru_queue_remove(&device.queue, reading.boot, reading.sequence), 0);
	return reading.age_ms;
}

/* One reading from before the node has the time, and one from after; then an hour with no power. */
static void begin(int64_t wall)
{
	steady = 5;
	device_start();
	measure();
	pass(1000);
	tell_time(1, wall, 20000);
	measure();
	steady += 3600000;
	device_reset(true);
}

TEST(a_reading_keeps_its_age_through_a_reset_whatever_the_wall_clock_shows)
{
	static const int64_t walls[] = {YEAR_2026, 0, 1, YEAR_2026 * 2};

	for (size_t i = 0; i < 16; i++) {
		begin(walls[i / 4]);
		assert_int_equal(age(), WAITS);
		assert_int_equal(ntru_control_wait_ms(&device.node, device.now, UINT32_MAX), 1);
		pass(1);
		tell_time(1, walls[i % 4], 10);
		assert_int_equal(age(), 3600000 + 21000 + 11);
		assert_int_equal(age(), 3600000 + 11);
	}
}

TEST(a_reading_has_no_age_rather_than_a_wrong_one)
{
	begin(YEAR_2026);
	pass(5000);
	tell_time(2, YEAR_2026, 0);
	assert_int_equal(age(), NTRU_AGE_UNKNOWN);

	begin(YEAR_2026);
	pass(INT64_C(50) * 86400000);
	tell_time(1, YEAR_2026, 0);
	assert_int_equal(age(), NTRU_AGE_UNKNOWN);

	/* A boot that never heard its gateway has no anchor, and holds nothing up. */
	device_start();
	measure();
	device_reset(true);
	assert_int_equal(age(), NTRU_AGE_UNKNOWN);
}

TEST(the_last_six_boots_keep_their_anchors)
{
	device_start();
	for (int boot = 1; boot <= 8; boot++) {
		pass(5000);
		tell_time(1, 0, 0);
		measure();
		if (boot < 8) {
			device_reset(true);
		}
	}
	for (int boot = 1; boot <= 8; boot++) {
		assert_int_equal(age(), boot <= 2 ? NTRU_AGE_UNKNOWN : 5000U * (8 - boot));
	}
	pass(86400000);
	tell_time(1, 0, 0);
	assert_int_equal(device.lengths[NTRU_KEPT_CLOCK], 16);
}

TEST(readings_wait_for_the_time_only_so_long)
{
	int asks = 0;

	begin(YEAR_2026);
	while (age() == WAITS) {
		pass(ntru_control_wait_ms(&device.node, device.now, UINT32_MAX));
		if (device_asks()) {
			asks++;
			device_answer(0, NULL, 0);
		}
	}
	assert_int_equal(device.now, 600000);
	assert_in_range(asks, 2, 41);

	begin(YEAR_2026);
	assert_int_equal(age(), WAITS);
	do {
		pass(1);
	} while (device_asks());
	assert_int_equal(age(), NTRU_AGE_UNKNOWN);
}

TEST(an_answer_that_was_held_back_does_not_set_the_clock)
{
	int64_t wall = 0;

	device_start();
	tell_time(1, YEAR_2026, 62000);
	assert_int_equal(ntru_clock_wall(&device.node, &wall), -EAGAIN);
	pass(15000);
	tell_time(1, YEAR_2026, 100);
	assert_true(ntru_clock_wall(&device.node, &wall) == 0 && wall == YEAR_2026 + 50);
}

TEST(a_node_that_resumes_and_switches_off_spends_nothing_on_the_time)
{
	device_start();
	device_reset(true);
	measure();
	pass(4999);
	assert_int_equal(age(), 4999);
	assert_false(device_asks());
	assert_int_equal(device.saves, 0);
	pass(1);
	assert_true(device_asks());
}

TEST(a_gateway_with_no_host_gives_its_own_steady_clock)
{
	uint8_t answer[CONTROL_PLAIN_ANSWER_MAX];

	begin(0);
	pass(5000);
	assert_true(device_asks());
	assert_int_equal(ntru_control_answer_plainly(device.request, (size_t)device.request_len, 1,
						     steady, answer),
			 sizeof(answer));
	assert_int_equal(ntru_control_answer(&device.node, answer, sizeof(answer)), 0);
	assert_int_equal(age(), 3600000 + 21000 + 5000);
	assert_int_equal(ntru_clock_wall(&device.node, &steady), -EAGAIN);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(
			a_reading_keeps_its_age_through_a_reset_whatever_the_wall_clock_shows),
		cmocka_unit_test(a_reading_has_no_age_rather_than_a_wrong_one),
		cmocka_unit_test(the_last_six_boots_keep_their_anchors),
		cmocka_unit_test(readings_wait_for_the_time_only_so_long),
		cmocka_unit_test(an_answer_that_was_held_back_does_not_set_the_clock),
		cmocka_unit_test(a_node_that_resumes_and_switches_off_spends_nothing_on_the_time),
		cmocka_unit_test(a_gateway_with_no_host_gives_its_own_steady_clock),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
