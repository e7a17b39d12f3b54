/* SPDX-License-Identifier: Apache-2.0 */

/* A greedy transmitter's account, against a list of all that it sent. */

#include <errno.h>

#include "os/transport/lora/duty.h"
#include "unit.h"

#define MINUTE    INT64_C(60000)
#define HOUR      (60 * MINUTE)
#define ALLOWANCE 36000

static struct ntru_duty duty;
static struct {
	int64_t now;
	int64_t booted;
	uint8_t record[DUTY_RECORD_SIZE];
	int record_len;
	int save_result;
	uint32_t writes;
	int64_t total;
	size_t count;
	struct {
		int64_t start;
		int64_t end;
	} sent[20000];
} world;

static int load(void *user, uint8_t record[DUTY_RECORD_SIZE])
{
	(void)user;
	memcpy(record, world.record, DUTY_RECORD_SIZE);
	return world.record_len;
}

static int save(void *user, const uint8_t record[DUTY_RECORD_SIZE])
{
	(void)user;
	if (world.save_result == 0) {
		memcpy(world.record, record, DUTY_RECORD_SIZE);
		world.record_len = DUTY_RECORD_SIZE;
		world.writes++;
	}
	return world.save_result;
}

static int64_t uptime(void)
{
	return world.now - world.booted;
}

static void boot(void)
{
	world.booted = world.now;
	duty = (struct ntru_duty){.allowance = ALLOWANCE, .load = load, .save = save};
	ntru_duty_start(&duty, 0);
}

static void begin(void)
{
	memset(&world, 0, sizeof(world));
	world.record_len = -ENOENT;
	boot();
}

static bool try_to_send(uint32_t air)
{
	int64_t used = 0;

	if (ntru_duty_wait(&duty, air, uptime()) != 0) {
		ntru_duty_note_wait(&duty, uptime());
		return false;
	}
	ntru_duty_spend(&duty, air, uptime());
	world.sent[world.count].start = world.now;
	world.sent[world.count++].end = world.now += air;
	world.total += air;
	for (size_t i = world.count; i-- > 0 && world.sent[i].end > world.now - HOUR;) {
		used += world.sent[i].end - world.sent[i].start;
	}
	assert_in_range(used, air, ALLOWANCE);
	return true;
}

TEST(no_hour_has_too_much_and_few_have_too_little_however_often_it_resets)
{
	static const int64_t lives[] = {100 * HOUR, 3 * HOUR, 20 * MINUTE};
	struct prng prng = {1};

	for (size_t i = 0; i < 3; i++) {
		begin();
		for (int64_t end = lives[i]; world.now < 48 * HOUR;) {
			if (!try_to_send(100 + prng_below(&prng, 1200))) {
				world.now += prng_below(&prng, 20000);
			}
			if (world.now >= end) {
				boot();
				end = world.now + prng_below(&prng, (uint32_t)(2 * lives[i]));
			}
		}
		assert_in_range(world.total, 48 * ALLOWANCE * 2 / 3, 49 * ALLOWANCE);
		assert_in_range(world.writes, 1, 48 * 36);
	}
}

TEST(a_loop_of_resets_earns_no_air_time)
{
	begin();
	while (world.now < 2 * HOUR) {
		(void)try_to_send(300);
		world.now += 2000;
		boot();
	}
	assert_in_range(world.total, ALLOWANCE / 4, ALLOWANCE);
}

TEST(a_node_that_switches_off_is_credited_with_that_time)
{
	begin();
	for (int i = 0; i < 1000; i++) {
		assert_true(try_to_send(350) && try_to_send(250));
		ntru_duty_leave(&duty, 2 * MINUTE);
		world.now = world.booted + 2 * MINUTE;
		boot();
	}
	assert_int_equal(world.writes, 2000);

	for (int i = 0; i < 1000; i++) {
		while (try_to_send(1250)) {
		}
		ntru_duty_leave(&duty, 2 * MINUTE);
		world.now = world.booted + 2 * MINUTE;
		boot();
	}
}

TEST(a_record_that_cannot_be_read_counts_as_a_spent_hour)
{
	static const int lengths[] = {-EIO, DUTY_RECORD_SIZE - 1, DUTY_RECORD_SIZE};

	for (size_t i = 0; i < 3; i++) {
		begin();
		world.record_len = lengths[i];
		boot();

		const uint32_t wait = ntru_duty_wait(&duty, 200, 0);

		assert_in_range(wait, HOUR, HOUR + 5 * MINUTE);
		world.now = wait - 1;
		assert_false(try_to_send(200));
		world.now = wait;
		assert_true(try_to_send(200));
	}
}

TEST(flash_that_fails_neither_stops_it_nor_lifts_the_limit)
{
	begin();
	world.save_result = -EIO;
	while (try_to_send(1000)) {
	}
	assert_int_equal(world.total, ALLOWANCE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(
			no_hour_has_too_much_and_few_have_too_little_however_often_it_resets),
		cmocka_unit_test(a_loop_of_resets_earns_no_air_time),
		cmocka_unit_test(a_node_that_switches_off_is_credited_with_that_time),
		cmocka_unit_test(a_record_that_cannot_be_read_counts_as_a_spent_hour),
		cmocka_unit_test(flash_that_fails_neither_stops_it_nor_lifts_the_limit),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
