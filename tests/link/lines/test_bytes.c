/* SPDX-License-Identifier: Apache-2.0 */

/* What the services put on the line, and that the gateway makes the same SenML of it. */

#include "line.h"

#include <stdio.h>

#include "link/common/message.h"

#define SET       NTRU_SET(EES743EP1)
#define TEN_YEARS 5259600 /* minutes */

static struct {
	uint32_t arrived;
	uint32_t deliveries;
	uint32_t fails_at;
	int64_t ages[1000];
	char lines[64][NTRU_SENML_JSON_MAX];
} host;

int ends_output(const struct ntru_gateway_reading *reading)
{
	const int64_t serial = ends_number(reading, "temperature");

	if (++host.deliveries == host.fails_at) {
		return -EIO;
	}
	memcpy(host.lines[(host.deliveries - 1) % 64], reading->json, strlen(reading->json) + 1);
	if (serial >= 0) {
		assert_in_range(serial, 0, host.arrived);
		assert_int_equal(ends_number(reading, "humidity"), 3000 + serial * 7919 % 7000);
		host.ages[serial % 1000] = ends_number(reading, "age");
		host.arrived += serial == host.arrived;
	}
	return 0;
}

static void count_anew(void)
{
	line.up = line.down = (struct line_counts){0};
}

/* Leaves a node whose gateway knows its names. */
static void start(size_t mtu)
{
	memset(&host, 0, sizeof(host));
	line_start(SET, 1, (struct ntru_transport){.mtu = mtu}, 1);
	for (uint32_t serial = 0; serial < 2; serial++) {
		line_measure(serial);
		line_settle(SECOND);
	}
	count_anew();
}

/* As those of CONFIG_NTRU_NODE_COSTS, with long numbers. */
static size_t costs(void *user, uint32_t sequence, struct ntru_value *notes)
{
	(void)user;
	notes[0] = NTRU_NUMBER("cycles", NULL, 20000 + sequence % 100);
	notes[1] = NTRU_FIXED("energy_estimate", "J", 30000 + sequence % 100, -9);
	notes[2] = NTRU_TEXT("cost_source", "counter of instructions");
	return 3;
}

TEST(a_reading_of_two_values_is_at_most_40_bytes)
{
	start(244);
	ends_node->queue.sequence = TEN_YEARS;
	for (uint32_t serial = 2; serial < 300; serial++) {
		ends.annotate = serial < 150 ? NULL : costs;
		count_anew();
		line_measure(serial);
		line_settle(SECOND);
		if (serial != 2 && serial != 150) {
			assert_int_equal(line.up.bytes, serial < 150 ? 31 : 37);
		}
		assert_int_equal(line.down.bytes, 28);
	}
	assert_int_equal(host.deliveries, 300);
}

static void send_every_kind(int round)
{
	static char long_name[150];
	char name[16];

	memset(long_name, 'a' + round % 3, sizeof(long_name) - 1);
	snprintf(name, sizeof(name), "probe%d", round % 9);

	const struct ntru_value values[] = {
		NTRU_NUMBER(name, "count", -7 * round),
		NTRU_NUMBER("f", "/", 0.31F),
		NTRU_NUMBER("d", NULL, 0.1),
		NTRU_FIXED("x", "Cel", 2150, -2),
		NTRU_BOOLEAN("b", round % 2),
		NTRU_TEXT("t", "dr\xc3\xbc"),
		NTRU_BYTES("y", "\0\xff", round % 3),
		NTRU_NUMBER("u", NULL, UINT64_MAX),
		NTRU_NUMBER(long_name, NULL, INT64_MIN),
	};

	assert_int_equal(round % 4 == 3
				 ? ntru_node_core_send(&ends_node->ram.service, values + 8, 1)
				 : ntru_node_core_send(&ends_node->ram.service, values, round % 9),
			 0);
}

/* With more shapes, and longer ones, than the dictionary holds. */
TEST(the_gateway_makes_the_senml_that_a_plain_session_carries)
{
	static char plain[64][NTRU_SENML_JSON_MAX];

	for (int run = 0; run < 4; run++) {
		const bool has_backlog = run >= 2;

		memset(&host, 0, sizeof(host));
		line_start(SET, 1, (struct ntru_transport){.mtu = 512}, 1);
		ends.is_plain = run % 2 == 0;
		ends.annotate = has_backlog ? NULL : costs;
		line.delay_ms = 0;
		line_run(MINUTE);
		for (int round = 0; round < 60; round++) {
			send_every_kind(round % 12);
			line.now += round * round;
			if (round == 30) {
				line_reset_node();
			}
			if (!has_backlog) {
				line_run(MINUTE);
			}
		}
		line_run(MINUTE);
		assert_int_equal(host.deliveries, 60);
		assert_int_equal(line.up.of_type[ends.is_plain ? TYPE_BATCH : TYPE_DATA], 0);
		for (int i = 0; i < 60; i++) {
			if (ends.is_plain) {
				memcpy(plain[i], host.lines[i], sizeof(plain[i]));
			}
			assert_string_equal(host.lines[i], plain[i]);
		}
	}
}

TEST(a_backlog_of_1000_takes_at_most_12_kb_up_and_2_kb_down)
{
	for (int has_resets = 0; has_resets <= 1; has_resets++) {
		int64_t taken[1000];

		start(244);
		ends.annotate = costs;
		for (uint32_t serial = 2; serial < 1002; serial++) {
			if (has_resets) {
				line_reset_node();
			}
			line.now += MINUTE + serial % 7;
			line_measure(serial);
			taken[serial % 1000] = line.now;
		}
		line.delay_ms = 0;
		line_settle(SECOND);
		print_message("%u bytes up in %u packets, %u down\n", line.up.bytes,
			      line.up.packets, line.down.bytes);
		assert_int_equal(host.deliveries, 1002);
		assert_int_equal(host.arrived, 1002);
		assert_in_range(line.up.bytes, 6000, 12000);
		assert_in_range(line.down.bytes, 1, 2000);
		assert_int_equal(line.up.of_type[0], 0);
		for (size_t i = 2; i < 1000; i++) {
			assert_int_equal(host.ages[i], has_resets ? -1 : line.now - taken[i]);
		}
	}
}

TEST(of_a_batch_that_comes_again_only_the_last_reading_does)
{
	start(244);
	for (uint32_t serial = 2; serial < 22; serial++) {
		line_measure(serial);
	}
	host.fails_at = 10;
	line_run(SECOND / 2);
	assert_int_equal(host.arrived, 9);
	assert_int_equal(line.down.packets, 0);
	line.loses_answers = true;
	line_run(2 * SECOND);
	assert_int_equal(host.arrived, 22);
	line.loses_answers = false;
	line_settle(MINUTE);
	assert_int_equal(host.deliveries, 22 + 3);
}

TEST(a_node_that_gathers_sends_every_nth_time_and_across_power_offs)
{
	for (int switches_off = 0; switches_off <= 1; switches_off++) {
		start(244);
		for (uint32_t serial = 2; serial < 52; serial++) {
			if (switches_off) {
				line_reset_node();
			}
			ends_node->ram.service.gather = 10;
			line_measure(serial);
			line_run(MINUTE);
			assert_true(ntru_node_core_is_settled(&ends_node->ram.service));
			assert_int_equal(host.arrived, 2 + (serial - 1) / 10 * 10);
		}
		assert_int_equal(line.up.packets, switches_off ? 10 : 5);
		line_measure(52);
		ntru_node_core_flush(&ends_node->ram.service);
		line_settle(SECOND);
		line_measure(53);
		line_run(MINUTE);
		assert_int_equal(host.arrived, 53);
	}
}

/* For two days and a half. Only the gateway can tell the node how long it has been off. */
TEST(a_node_that_switches_off_is_back_in_160_bytes_and_renews_daily)
{
	start(NTRU_SESSION_WELCOME_SIZE_MAX);
	ends_node->queue.boot = TEN_YEARS;
	for (uint32_t serial = 2; serial < 362; serial++) {
		const uint32_t renewals = ends.events[NTRU_SESSION_RENEWED];
		const uint32_t writes = ends_node->flash.writes;

		line.now += 10 * MINUTE;
		count_anew();
		line_reset_node();
		line_measure(serial);
		line_settle(2 * SECOND);
		assert_int_equal(host.arrived, serial + 1);
		if (renewals == ends.events[NTRU_SESSION_RENEWED]) {
			assert_int_equal(line.up.of_type[TYPE_KEY_ACK] +
						 line.down.of_type[TYPE_RESUMED],
					 87);
			assert_in_range(line.up.bytes + line.down.bytes, 87, 160);
			assert_int_equal(ends_node->flash.writes, writes + 1);
		} else {
			assert_int_equal(serial - 1, 144 * (renewals + 1));
			assert_int_equal(line.up.of_type[TYPE_RENEW] +
						 line.down.of_type[TYPE_RENEWED],
					 2145);
		}
	}
	assert_int_equal(ends.events[NTRU_SESSION_OPENED], 1);
	assert_int_equal(ends.events[NTRU_SESSION_RENEWED], 2);
}

TEST(a_node_follows_its_gateway_to_a_plain_one_and_back)
{
	start(244);
	for (uint32_t serial = 2; serial < 14; serial++) {
		if (serial == 2 || serial == 8) {
			ends.is_plain = serial == 2;
			line_reset_gateway();
		} else if (serial % 2 == 0) {
			line_reset_node();
		}
		line_measure(serial);
		line_settle(5 * SECOND);
		assert_int_equal(host.arrived, serial + 1);
		assert_int_equal(ends_node->flash.lengths[NTRU_KEPT_RESUMPTION] == 0,
				 ends.is_plain);
	}
	assert_int_equal(ends.events[NTRU_SESSION_OPENED], 1 + 3 + 1);
	assert_int_equal(ends.stats.dropped[NTRU_DROP_ALTERED], 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_reading_of_two_values_is_at_most_40_bytes),
		cmocka_unit_test(the_gateway_makes_the_senml_that_a_plain_session_carries),
		cmocka_unit_test(a_backlog_of_1000_takes_at_most_12_kb_up_and_2_kb_down),
		cmocka_unit_test(of_a_batch_that_comes_again_only_the_last_reading_does),
		cmocka_unit_test(a_node_that_gathers_sends_every_nth_time_and_across_power_offs),
		cmocka_unit_test(a_node_that_switches_off_is_back_in_160_bytes_and_renews_daily),
		cmocka_unit_test(a_node_follows_its_gateway_to_a_plain_one_and_back),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
