/* SPDX-License-Identifier: Apache-2.0 */

/* The transport at its default settings. Every figure that is checked is the radio model's. */

#include "stations.h"

static struct radio_accounts report(const char *who, size_t i)
{
	const struct radio_accounts it = radio_accounts(radios[i]);

	TC_PRINT("%s: %u frames, %u collided; sent %d ms, %d in the worst hour; listened %d ms\n",
		 who, it.frames, it.collided, (int)(it.sent_us / 1000),
		 (int)(it.worst_hour_us / 1000), (int)it.listened_ms);
	return it;
}

static void assert_up_to_date(size_t nodes)
{
	for (size_t i = 0; i < nodes; i++) {
		zassert_equal(tallies[i].arrived, tallies[i].taken, "node %zu has %u of %u", i,
			      tallies[i].arrived, tallies[i].taken);
	}
}

ZTEST(lora_cores, test_a_node_joins_within_its_allowance_and_then_barely_listens)
{
	stations_begin(1, 10 * MINUTE);
	station_boot(GATEWAY);
	station_boot(0);
	TC_PRINT("joined in %d ms\n", (int)run_until_joined(1, MINUTE));
	k_msleep(5 * MINUTE);

	const struct radio_accounts joined = report("node", 0);

	zassert_between_inclusive(joined.sent_us, 10000000, 14000000);
	const struct radio_accounts gateway = report("gateway", GATEWAY);

	zassert_between_inclusive(gateway.sent_us, 10000000, 14000000);
	k_msleep(10 * HOUR);

	const struct radio_accounts later = report("node, 60 readings later", 0);

	assert_up_to_date(1);
	zassert_between_inclusive(later.frames - joined.frames, 60, 62);
	zassert_true(later.listened_ms - joined.listened_ms < 60 * 400);
}

ZTEST(lora_cores, test_ten_nodes_in_step_join_and_keep_up_through_loss)
{
	stations_begin(2, 10 * MINUTE);
	radio_loss_percent = 10;
	for (size_t i = 0; i <= GATEWAY; i++) {
		station_boot(i);
	}

	const int64_t joining = run_until_joined(ENDS_NODES, 16 * HOUR);
	int64_t slowest = 0;

	k_msleep(HOUR);
	ARRAY_FOR_EACH(tallies, i) {
		tallies[i].slowest_ms = 0;
	}
	k_msleep(40 * HOUR - joining - MINUTE);
	ARRAY_FOR_EACH(tallies, i) {
		slowest = MAX(slowest, tallies[i].slowest_ms);
	}
	TC_PRINT("joined in %d min; then the slowest reading took %d s\n", (int)(joining / MINUTE),
		 (int)(slowest / 1000));
	report("gateway", GATEWAY);
	report("node", 0);
	assert_all_kept_their_allowance();
	assert_up_to_date(ENDS_NODES);
	zassert_true(slowest < 10 * MINUTE);
	zassert_equal(ends.events[NTRU_SESSION_OPENED], ENDS_NODES);
	/* Each has renewed its keys a day after it joined, and needed no second handshake. */
	zassert_equal(ends.events[NTRU_SESSION_RENEWED], ENDS_NODES, "%u renewals",
		      ends.events[NTRU_SESSION_RENEWED]);
}

ZTEST(lora_cores, test_a_node_with_too_much_to_say_keeps_the_limit_and_loses_nothing)
{
	stations_begin(3, 10000);
	station_boot(GATEWAY);
	station_boot(0);
	k_msleep(3 * HOUR);
	tallies[0].interval_ms = 10 * MINUTE;
	k_msleep(3 * HOUR + 5 * MINUTE);

	const struct radio_accounts node = report("node", 0);

	assert_all_kept_their_allowance();
	assert_up_to_date(1);
	zassert_true(node.worst_hour_us > ALLOWANCE_US * 9 / 10);
	zassert_true(node.listened_ms < 10 * MINUTE);
}

ZTEST(lora_cores, test_resets_earn_neither_end_more_air_time)
{
	/* Each reset of the gateway costs both ends a handshake. */
	stations_begin(4, 10 * MINUTE);
	for (int i = 0; i < 24; i++) {
		station_boot(GATEWAY);
		station_boot(0);
		k_msleep(i % 3 == 0 ? 20000 : 20 * MINUTE);
	}
	k_msleep(tallies[0].next_at - ends_now() + 3 * HOUR + 2 * MINUTE);

	const int64_t up_us = report("node", 0).sent_us;
	const int64_t down_us = report("gateway", GATEWAY).sent_us;

	/* Few hellos are sent in vain. */
	zassert_true(down_us > ALLOWANCE_US && up_us < 2 * down_us);
	assert_all_kept_their_allowance();
	assert_up_to_date(1);
}

/* Each boot has one reading, and has power as with ntru_node_finish(K_MINUTES(1)). */
static void switch_off_between_readings(int64_t period_ms, int64_t for_ms)
{
	for (const int64_t end = ends_now() + for_ms; ends_now() < end;) {
		const int64_t next_boot = ends_now() + period_ms;

		tallies[0].next_at = ends_now();
		station_boot(0);
		for (int64_t on_ms = 0; on_ms < MIN(MINUTE, period_ms); on_ms += 1000) {
			k_msleep(1000);
			if (ntru_node_core_is_settled(&ends_nodes[0].ram.service)) {
				break;
			}
		}
		station_leave(0, next_boot);
		k_sleep(K_TIMEOUT_ABS_MS(next_boot));
	}
}

ZTEST(lora_cores, test_a_node_that_switches_off_keeps_the_limit_and_gets_its_air_time_back)
{
	stations_begin(8, HOUR);
	station_boot(GATEWAY);
	switch_off_between_readings(10 * MINUTE, 26 * HOUR);
	assert_up_to_date(1);
	zassert_true(report("node", 0).sent_us > 2 * ALLOWANCE_US);
	zassert_equal(ends.events[NTRU_SESSION_OPENED], 1);
	zassert_equal(ends.events[NTRU_SESSION_RENEWED], 1);

	/* Too often for its allowance. */
	switch_off_between_readings(20000, 2 * HOUR);
	zassert_true(report("node", 0).worst_hour_us > ALLOWANCE_US * 3 / 4);
	switch_off_between_readings(10 * MINUTE, 3 * HOUR);
	assert_up_to_date(1);
	assert_all_kept_their_allowance();
}

ZTEST(lora_cores, test_a_node_without_a_gateway_spares_its_battery_and_finds_one_later)
{
	stations_begin(5, 10 * MINUTE);
	station_boot(0);
	k_msleep(10 * HOUR);

	const struct radio_accounts node = report("node", 0);

	zassert_true(node.sent_us < 10 * ALLOWANCE_US / 4);
	zassert_true(node.listened_ms < 10 * HOUR / 20);
	station_boot(GATEWAY);
	k_msleep(15 * MINUTE);
	assert_up_to_date(1);
}

ZTEST(lora_cores, test_other_peoples_frames_do_no_harm)
{
	struct lora_modem_config config = {.frequency = CONFIG_NTRU_LORA_FREQUENCY,
					   .bandwidth = BW_125_KHZ,
					   .datarate = SF_9,
					   .coding_rate = CR_4_5,
					   .preamble_len = 8,
					   .tx = true};
	uint8_t frame[255];

	/* LoRaWAN's longest frame at this rate, and its shortest. */
	zassert_equal(radio_air_us(&config, 128), 676864);
	zassert_equal(radio_air_us(&config, 13), 164864);

	stations_begin(6, 10 * MINUTE);
	station_boot(GATEWAY);
	station_boot(0);
	for (int i = 0; i < 512; i++) {
		zassert_ok(ends_ctx.random(ends_ctx.random_user, frame, sizeof(frame)));
		frame[0] = (uint8_t)(i / 2);
		config.iq_inverted = i % 2;
		zassert_ok(lora_config(radios[1], &config));
		zassert_ok(lora_send(radios[1], frame, i % 7 == 0 ? 1 : 1 + frame[254] % 255));
		k_msleep(20000);
	}
	k_msleep(tallies[0].next_at - ends_now() + MINUTE);
	assert_up_to_date(1);
	zassert_equal(ends.sessions, 1);
}

ZTEST_SUITE(lora_cores, NULL, NULL, NULL, NULL, NULL);
