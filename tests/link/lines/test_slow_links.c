/* SPDX-License-Identifier: Apache-2.0 */

/* The services with their default timers, on lines that are slow, lossy or rationed. */

#include "line.h"

#define SET NTRU_SET(EES743EP1)

static uint32_t arrived[ENDS_NODES];

int ends_output(const struct ntru_gateway_reading *reading)
{
	uint32_t *count = &arrived[reading->node - ENDS_NODE];
	const int64_t serial = ends_number(reading, "temperature");

	assert_in_range(serial, 0, *count);
	*count += serial == *count;
	return 0;
}

static void start(size_t nodes, struct ntru_transport like, uint64_t seed)
{
	memset(arrived, 0, sizeof(arrived));
	line_start(SET, nodes, like, seed);
}

static const uint32_t round_trips[] = {5, 100, 1000, 5000, 20000};
static const size_t mtus[] = {20, 244, 512, NTRU_SESSION_WELCOME_SIZE_MAX};

TEST(a_session_opens_delivers_and_resumes_at_any_round_trip_and_20_per_cent_loss)
{
	for (size_t i = 0; i < 5 * 4 * 3; i++) {
		const uint32_t round_trip = round_trips[i % 5];
		const size_t mtu = mtus[i / 5 % 4];

		start(1, (struct ntru_transport){.mtu = mtu}, i);
		line.delay_ms = (round_trip + 1) / 2;
		line.loss = i < 20 ? 0 : 20;
		line_measure(0);
		line_settle(HOUR);
		assert_in_range(line.up.bytes + line.down.bytes, 4200, 20000);
		for (uint32_t serial = 1; serial < 20; serial++) {
			if (serial % 8 == 0) {
				line_reset_node();
			}
			line_measure(serial);
			line_run(MINUTE);
		}
		line_settle(HOUR);
		assert_int_equal(arrived[0], 20);
		assert_int_equal(ends.events[NTRU_SESSION_OPENED], 1);
		assert_in_range(ends.events[NTRU_SESSION_RESUMED], 1, 2);
	}
}

TEST(once_the_round_trip_is_measured_nothing_is_sent_twice)
{
	for (size_t i = 0; i < 5; i++) {
		start(1, (struct ntru_transport){.mtu = 244}, i);
		line.delay_ms = (round_trips[i] + 1) / 2;
		line_measure(0);
		line_settle(HOUR);
		line_run(MINUTE);
		line.up.packets = line.unheard = 0;
		for (uint32_t serial = 1; serial <= 50; serial++) {
			line_measure(serial);
			line_run(MINUTE);
		}
		assert_int_equal(line.up.packets, 50);

		/* The ticket keeps it through a power-off. */
		line_reset_node();
		line_measure(51);
		line_settle(MINUTE);
		assert_int_equal(line.up.packets, 52);
		assert_int_equal(line.unheard, 0);
	}
}

TEST(a_fast_line_repeats_soon_and_may_turn_slow)
{
	start(1, (struct ntru_transport){.mtu = 244}, 1);
	line_measure(0);
	line_settle(SECOND);
	line.is_cut = true;
	line_measure(1);
	line_run(1);
	line.is_cut = false;
	line_settle(1300);

	line.delay_ms = 10 * SECOND;
	for (uint32_t serial = 2; serial < 30; serial++) {
		line.up.packets = 0;
		line_measure(serial);
		line_settle(HOUR);
		line_run(MINUTE);
	}
	assert_int_equal(arrived[0], 30);
	assert_int_equal(line.up.packets, 1);
}

TEST(with_its_gateway_away_a_node_barely_listens_and_finds_it_again_on_any_line)
{
	for (size_t i = 0; i < 2; i++) {
		uint32_t listened = 0;

		start(1, (struct ntru_transport){.mtu = NTRU_SESSION_WELCOME_SIZE_MAX}, i);
		line_measure(0);
		line_settle(MINUTE);
		line.is_cut = true;
		if (i == 1) {
			line_reset_node();
		}
		line_measure(1);
		line_run(2 * HOUR);
		for (int64_t ms = 0; ms < 9 * HOUR; ms += SECOND) {
			listened += ntru_node_core_listen_ms(&ends_node->ram.service) > 0;
			line_run(SECOND);
		}
		print_message("it listens for %u s an hour\n", listened / 9);
		assert_in_range(listened / 9, 1, 45);

		line.is_cut = false;
		line.delay_ms = i == 0 ? 3 : 10 * SECOND;
		line_settle(i == 0 ? 13 * MINUTE : 2 * HOUR);
		assert_int_equal(arrived[0], 2);
	}
}

/* Semtech's formula at SF9 and 125 kHz, with rate 4/5, a header, a CRC and 8 symbols of preamble.
 */
static uint32_t at_sf9(size_t len)
{
	const size_t quarters = 49 + 4 * (8 + 5 * ((8 * len + 8 + 35) / 36));

	return (uint32_t)((quarters * 1024 + 999) / 1000);
}

static const struct ntru_transport radio = {
	.mtu = 250, .round_trip_ms = 3000, .hold_ms = 30 * MINUTE};

TEST(at_sf9_a_node_joins_within_its_allowance)
{
	start(1, radio, 1);
	line.air_ms = at_sf9;
	line_measure(0);
	line_settle(MINUTE);
	print_message("air time: %u ms up, %u ms down\n", line.up.air_ms, line.down.air_ms);
	assert_int_equal(arrived[0], 1);
	assert_in_range(line.up.air_ms, 10000, 14000);
	assert_in_range(line.down.air_ms, 10000, 14000);
}

TEST(at_sf9_ten_nodes_that_start_at_once_join_and_keep_up)
{
	uint32_t serial = 0;

	start(ENDS_NODES, radio, 1);
	line.air_ms = at_sf9;
	for (int hour = 1; hour <= 16; hour++) {
		line.up.air_ms = line.down.air_ms = 0;
		for (int i = 0; i < 6 * ENDS_NODES; i++) {
			ends_node = &ends_nodes[i % ENDS_NODES];
			line_measure(serial);
			serial += i % ENDS_NODES == ENDS_NODES - 1;
			line_run(MINUTE);
		}
		print_message("hour %d: %u joined; air time %u ms up, %u ms down\n", hour,
			      ends.events[NTRU_SESSION_OPENED], line.up.air_ms, line.down.air_ms);
	}
	for (int i = 0; i < ENDS_NODES; i++) {
		assert_int_equal(arrived[i], serial);
	}
	assert_int_equal(ends.events[NTRU_SESSION_OPENED], ENDS_NODES);
	assert_in_range(line.down.air_ms, 1, 15000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(
			a_session_opens_delivers_and_resumes_at_any_round_trip_and_20_per_cent_loss),
		cmocka_unit_test(once_the_round_trip_is_measured_nothing_is_sent_twice),
		cmocka_unit_test(a_fast_line_repeats_soon_and_may_turn_slow),
		cmocka_unit_test(
			with_its_gateway_away_a_node_barely_listens_and_finds_it_again_on_any_line),
		cmocka_unit_test(at_sf9_a_node_joins_within_its_allowance),
		cmocka_unit_test(at_sf9_ten_nodes_that_start_at_once_join_and_keep_up),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
