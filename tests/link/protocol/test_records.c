/* SPDX-License-Identifier: Apache-2.0 */

/* A session at work: the window, acknowledgements, notices, rekeying, and a bad line. */

#include "pair.h"

#include "link/common/window.h"

/* The reading that is queued, as the node would send it with this counter. */
static struct packet with_counter(uint32_t counter)
{
	struct ntru_session session = pair.node.state.session;
	struct packet packet = {.len = NTRU_SESSION_OVERHEAD + 4};

	session.sent = counter;
	put_be32(packet.bytes + RECORD_PAYLOAD, pair.queued);
	assert_int_equal(ntru_session_encrypt(&session, TYPE_DATA, RIG_NODE, packet.bytes, 4),
			 packet.len);
	return packet;
}

static bool accepts(uint32_t counter)
{
	const struct packet packet = with_counter(counter);
	const unsigned int before = pair.deliveries;
	const int result = pair_to_gateway(&packet);

	assert_true(result == 0 || result == -EALREADY);
	assert_int_equal(pair.deliveries - before, result == 0);
	pair.down.count = 0;
	return result == 0;
}

/* A session in which the gateway has seen no record. */
static void open_unused(void)
{
	pair_start(RIG_SET, 1);
	pair_poll();

	const struct packet hello = pair_take(&pair.up, TYPE_HELLO);

	assert_int_equal(pair_to_gateway(&hello), 0);

	const struct packet welcome = pair_take(&pair.down, TYPE_WELCOME);

	assert_int_equal(pair_to_node(&welcome), 0);
	pair.queued = 1;
}

TEST(each_new_counter_is_accepted_once)
{
	const uint32_t jumps[] = {31, 32, 33, 63, 64, 65, 1000};
	uint32_t top = 10;

	open_unused();
	assert_true(accepts(0) && !accepts(0));
	assert_true(accepts(3) && accepts(5) && accepts(4));
	assert_true(accepts(10) && accepts(7) && !accepts(10));
	assert_false(accepts(3) || accepts(4) || accepts(5) || accepts(7));
	for (size_t i = 0; i < sizeof(jumps) / sizeof(jumps[0]); i++) {
		const uint32_t last = top;

		top += jumps[i];
		assert_true(accepts(top) && !accepts(top) && !accepts(last));
		for (uint32_t skipped = last + 1; skipped < top; skipped++) {
			assert_int_equal(accepts(skipped), top - skipped < WINDOW_SIZE);
			assert_false(accepts(skipped));
		}
	}
	assert_true(accepts(UINT32_MAX - 1) && !accepts(UINT32_MAX - 1) && !accepts(0));
}

TEST(the_window_agrees_with_a_plain_list)
{
	static bool seen[50000];
	struct ntru_session_window window = {0};
	struct prng prng = {1};
	uint32_t top = 0;

	while (top < sizeof(seen) - 256) {
		uint8_t draw[2];

		prng_fill(&prng, draw, sizeof(draw));

		const uint32_t counter =
			draw[0] < 16 ? top + draw[1] % 80 : top - draw[1] % 80 % (top + 1);

		top = counter > top ? counter : top;
		assert_int_equal(ntru_window_accept(&window, counter),
				 !seen[counter] && top - counter < WINDOW_SIZE);
		seen[counter] = true;
	}
	assert_false(ntru_window_accept(&window, UINT32_MAX));
}

TEST(a_reading_costs_28_bytes_no_ntru_and_no_storage)
{
	pair_open();
	rig.reserve.calls = rig.find.calls = rig.store.calls = rig.random.calls = 0;

	const struct packet record = pair_record();

	assert_int_equal(record.len, 4 + 28);
	assert_int_equal(pair_to_gateway(&record), 0);
	pair_report();
	assert_int_equal(rig.stats.accepted, 3);
	assert_int_equal(rig.operations + rig.random.calls, 0);
	assert_int_equal(rig.reserve.calls + rig.find.calls + rig.store.calls, 0);
}

TEST(after_a_gateway_reset_old_records_are_refused)
{
	struct packet records[10];

	pair_start(RIG_SET, 1);
	pair_settle();
	for (size_t i = 0; i < 10; i++) {
		records[i] = pair_record();
		assert_int_equal(pair_to_gateway(&records[i]), 0);
		pair_settle();
	}
	pair_reset_gateway();
	assert_int_equal(pair_to_gateway(&records[4]), -ENOENT);
	rig_assert_dropped(NTRU_DROP_NO_SESSION);
	pair_report();
	assert_int_equal(pair.events[NTRU_SESSION_UNKNOWN], 1);
	assert_int_equal(pair_to_gateway(&records[4]), -ENOENT);
	assert_int_equal(pair.deliveries, 11);
}

TEST(a_gateway_that_lost_its_counters_replays_no_reading)
{
	pair_start(RIG_SET, 1);
	pair_poll();

	const struct packet hello = pair.up.packets[0];

	pair_settle();

	const struct packet record = pair_record();

	pair_reset_gateway();
	pair.counters[0] = 0;
	assert_int_equal(pair_to_gateway(&hello), 0);
	assert_int_equal(pair_to_gateway(&record), -ENOENT);
	assert_int_equal(pair.deliveries, 0);

	/* Nor is the node stuck, though the gateway has another session under its session's id. */
	for (int tries = 0; pair_settle(), pair.acknowledged == 0; tries++) {
		assert_true(tries < 3);
		pair.now += pair.wait;
	}
}

/* Whatever the gateway says to an altered record, the node must not act on it. */
TEST(an_altered_record_changes_nothing_at_either_end)
{
	pair_open();

	const struct packet record = pair_record();

	for (size_t bit = 0; bit < 8 * record.len; bit++) {
		struct packet bad = record;

		bad.bytes[bit / 8] ^= 1 << bit % 8;
		assert_true(pair_to_gateway(&bad) < 0);
		bad = record;
		bad.len = bit / 8;
		assert_int_equal(pair_to_gateway(&bad), -EBADMSG);
		pair_settle();
	}
	assert_int_equal(pair_to_node(&record), -EBADMSG); /* reflected */
	assert_int_equal(pair_to_gateway(&record), 0);

	const struct packet ack = pair_take(&pair.down, TYPE_ACK);

	for (size_t bit = 0; bit < 8 * ack.len; bit++) {
		struct packet bad = ack;

		bad.bytes[bit / 8] ^= 1 << bit % 8;
		assert_true(pair_to_node(&bad) < 0);
	}
	assert_int_equal(pair.acknowledged, 1);
	assert_int_equal(pair_to_node(&ack), 0);
	assert_int_equal(pair_to_node(&ack), -EALREADY);
	assert_int_equal(pair.acknowledged, 2);
	assert_int_equal(rig.operations, 0);
}

TEST(only_an_authentic_notice_for_the_last_record_counts)
{
	pair_open();

	const struct packet record = pair_record();

	pair_reset_gateway();
	assert_int_equal(pair_to_gateway(&record), -ENOENT);

	const struct packet notice = pair_take(&pair.down, TYPE_NOTICE);

	for (size_t bit = 0; bit < 8 * notice.len; bit++) {
		struct packet bad = notice;

		bad.bytes[bit / 8] ^= 1 << bit % 8;
		assert_true(pair_to_node(&bad) < 0);
	}
	pair_wake();
	assert_int_equal(pair_to_node(&notice), -ENOENT);
	assert_true(ntru_session_node_is_open(&pair.node));
	pair_report();
	assert_int_equal(pair_to_node(&notice), -ENOENT);
	assert_int_equal(pair.events[NTRU_SESSION_UNKNOWN], 1);
}

TEST(a_reading_is_repeated_until_it_is_delivered)
{
	pair_open();
	pair.deliver_error = -EIO;
	pair.queued++;
	/* The first reading has measured a round trip of nothing, so the wait is the shortest. */
	for (uint32_t base = 1000; base < 20000; base *= 2) {
		pair_settle();
		assert_in_range(pair.wait, base, base + base / 4);
		rig_assert_dropped(NTRU_DROP_LOCAL_ERROR);
		pair.now += pair.wait;
	}
	assert_int_equal(pair.acknowledged, 1);
	pair.deliver_error = 0;
	pair_report();
	assert_true(pair.wait > NTRU_SESSION_REKEY_MS / 2);
}

TEST(a_long_absence_of_the_gateway_costs_a_hello_in_80_minutes_at_most)
{
	pair_open();
	pair.queued++;
	for (pair.wait = 0; pair.now < NTRU_SESSION_REKEY_MS / 2; pair.up.count = 0) {
		pair_wake();
	}
	pair_reset_gateway();
	pair.now = pair.node.state.reading_backoff.due;
	pair_report();
	assert_in_range(rig.operations, 7, 7 + 2 * (12 * 60 / 80));
}

TEST(a_late_acknowledgement_counts_only_for_its_own_reading)
{
	struct packet acks[3];

	pair_open();
	pair.queued = 4;
	pair.wait = 0;
	for (size_t i = 0; i < 3; i++) {
		pair_wake();

		const struct packet record = pair_take(&pair.up, TYPE_DATA);

		assert_int_equal(pair_to_gateway(&record), 0);
		acks[i] = pair_take(&pair.down, TYPE_ACK);
	}
	assert_int_equal(pair_to_node(&acks[0]), 0);
	pair_poll();
	assert_int_equal(pair_to_node(&acks[2]), -EALREADY);
	assert_int_equal(pair.acknowledged, 2);

	/* A full queue drops reading 3 while it is in flight. */
	const struct packet third = pair_take(&pair.up, TYPE_DATA);

	assert_int_equal(pair_to_gateway(&third), 0);
	acks[0] = pair_take(&pair.down, TYPE_ACK);
	pair.acknowledged = 3;
	pair_wake();
	assert_int_equal(pair_to_node(&acks[0]), -EALREADY);
	assert_int_equal(pair.acknowledged, 3);
}

TEST(rekeying_by_count)
{
	for (uint32_t limit = 1; limit < 6; limit += 4) {
		pair_start(RIG_SET, 1);
		pair.node.rekey_records = limit + 1;
		for (int i = 0; i < 20; i++) {
			pair.now += 60000;
			pair_report();
			assert_in_range(pair.node.state.session.sent, 1, limit + 1);
		}
		assert_true(pair.events[NTRU_SESSION_OPENED] > 20 / (limit + 1));
		assert_int_equal(pair.events[NTRU_SESSION_EXPIRED], 0);
	}
}

TEST(rekeying_by_age)
{
	pair_open();
	for (unsigned int day = 1; day < 60; day++) { /* past 2^32 ms */
		const struct ntru_session old = pair.node.state.session;

		assert_int_equal(pair.wait, NTRU_SESSION_REKEY_MS);
		pair.now += pair.wait;
		pair_settle();
		assert_int_equal(pair.events[NTRU_SESSION_OPENED], 1 + day);
		assert_memory_not_equal(pair.slots[0].live.receive_key, old.send_key, 32);
	}
}

static void lose_hellos(void)
{
	pair_poll();
	for (size_t left = pair.up.count; left > 0; left--) {
		const struct packet packet = pair_take(&pair.up, pair.up.packets[0].bytes[1]);

		if (packet.bytes[HEADER_TYPE] != TYPE_HELLO) {
			assert_int_equal(pair_to_gateway(&packet), 0);

			const struct packet ack = pair_take(&pair.down, TYPE_ACK);

			assert_int_equal(pair_to_node(&ack), 0);
		}
	}
}

TEST(the_old_session_serves_until_twice_its_limit)
{
	pair_open();
	pair.node.rekey_records = 5;
	for (pair.queued = 2; pair.queued < 20; pair.queued++) {
		lose_hellos();
	}
	assert_int_equal(pair.acknowledged, 10);
	assert_int_equal(pair.events[NTRU_SESSION_EXPIRED], 1);

	pair_open();
	pair.now += 2 * NTRU_SESSION_REKEY_MS - 1;
	pair.queued++;
	lose_hellos();
	assert_int_equal(pair.acknowledged, 2);
	assert_int_equal(pair.wait, 1);
	pair_wake();
	assert_all_bytes(&pair.node.state.session, 0, sizeof(pair.node.state.session));
	assert_false(ntru_session_gateway_is_open(&pair.gateway, RIG_NODE));
	ntru_session_gateway_expire(&pair.gateway);
	assert_all_bytes(&pair.slots[0].live, 0, sizeof(pair.slots[0].live));
}

TEST(record_counters_do_not_wrap)
{
	pair_open();
	pair.node.rekey_records = UINT32_MAX;
	pair.node.state.session.sent = UINT32_MAX - 2;
	pair_report();
	assert_int_equal(pair.events[NTRU_SESSION_OPENED], 2);

	pair.slots[0].live.sent = UINT32_MAX - 2;
	for (int i = 0; i < 3; i++) {
		pair_report();
	}
	assert_int_equal(pair.events[NTRU_SESSION_UNKNOWN], 1);

	struct ntru_session spent = {.sent = UINT32_MAX};

	assert_int_equal(ntru_session_encrypt(&spent, TYPE_DATA, 1, pair.record, 0), -EOVERFLOW);
}

TEST(a_gateway_that_keeps_no_session_cannot_make_a_node_spin)
{
	pair_start(RIG_SET, 1);
	pair.gateway.expiry_ms = 1;
	pair.queued = 1;
	while (pair.now < 3600000) {
		pair_poll();
		pair.now += pair.up.count > 0 ? 1 : pair.wait;
		while (pair.up.count > 0) {
			const struct packet up = pair_take(&pair.up, pair.up.packets[0].bytes[1]);

			pair_to_gateway(&up);
			pair_to_node(&pair.down.packets[--pair.down.count]);
		}
	}
	assert_in_range(pair.events[NTRU_SESSION_OPENED], 10, 16);
}

TEST(a_full_table_drops_the_longest_silent_node)
{
	static struct ntru_session_node nodes[3];

	pair_start(RIG_SET, 1);
	for (uint32_t i = 0; i < 3; i++) {
		rig.identity.node = RIG_NODE + i;
		pair.now++;
		pair_reset_node();
		pair_report();
		nodes[i] = pair.node;
	}
	for (uint32_t i = 3; i-- > 0;) {
		assert_int_equal(ntru_session_gateway_is_open(&pair.gateway, RIG_NODE + i), i > 0);
		rig.identity.node = RIG_NODE + i;
		pair.node = nodes[i];
		pair.now++;
		pair_report();
	}
	assert_int_equal(pair.events[NTRU_SESSION_UNKNOWN], 1);
	assert_false(ntru_session_gateway_is_open(&pair.gateway, RIG_NODE + 2));
}

/* Each packet is lost, delivered, or delivered and kept to come again at any later time. */
TEST(loss_duplication_and_reordering)
{
	static struct packet held[2][16];
	struct prng prng = {3};

	pair_start(RIG_SET, 1);
	pair.node.rekey_records = 40;
	pair.queued = 300;
	pair.commanded = 30;
	for (int step = 0; pair.acknowledged < pair.queued || pair.done < pair.commanded; step++) {
		uint8_t draw[4];

		assert_true(step < 100000);
		prng_fill(&prng, draw, sizeof(draw));
		pair_poll();

		const bool up = pair.down.count == 0 || (pair.up.count > pair.down.count);
		struct line *line = up ? &pair.up : &pair.down;
		struct packet *old = &held[up][draw[1] % 16];
		struct packet packet = *old;

		if (line->count == 0) {
			pair.now += pair.wait;
			continue;
		}
		if (draw[0] >= 32) {
			packet = pair_take(line, line->packets[0].bytes[HEADER_TYPE]);
			*old = packet;
		}
		if (draw[2] >= 77) {
			up ? pair_to_gateway(&packet) : pair_to_node(&packet);
		}
		if (draw[3] == 0) {
			draw[1] % 2 ? pair_reset_gateway() : pair_reset_node();
		}
	}
	assert_true(rig.stats.dropped[NTRU_DROP_REPLAYED] > 10);
	assert_true(pair.events[NTRU_SESSION_OPENED] > 10);
	assert_int_equal(rig.stats.dropped[NTRU_DROP_ALTERED], 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_new_counter_is_accepted_once),
		cmocka_unit_test(the_window_agrees_with_a_plain_list),
		cmocka_unit_test(a_reading_costs_28_bytes_no_ntru_and_no_storage),
		cmocka_unit_test(after_a_gateway_reset_old_records_are_refused),
		cmocka_unit_test(a_gateway_that_lost_its_counters_replays_no_reading),
		cmocka_unit_test(an_altered_record_changes_nothing_at_either_end),
		cmocka_unit_test(only_an_authentic_notice_for_the_last_record_counts),
		cmocka_unit_test(a_reading_is_repeated_until_it_is_delivered),
		cmocka_unit_test(a_long_absence_of_the_gateway_costs_a_hello_in_80_minutes_at_most),
		cmocka_unit_test(a_late_acknowledgement_counts_only_for_its_own_reading),
		cmocka_unit_test(rekeying_by_count),
		cmocka_unit_test(rekeying_by_age),
		cmocka_unit_test(the_old_session_serves_until_twice_its_limit),
		cmocka_unit_test(record_counters_do_not_wrap),
		cmocka_unit_test(a_gateway_that_keeps_no_session_cannot_make_a_node_spin),
		cmocka_unit_test(a_full_table_drops_the_longest_silent_node),
		cmocka_unit_test(loss_duplication_and_reordering),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
