/* SPDX-License-Identifier: Apache-2.0 */

/* The handshake: its gate, its repeats, its counters, and each way that it can fail. */

#include "pair.h"

static struct packet hello(void)
{
	pair_poll();
	return pair_take(&pair.up, TYPE_HELLO);
}

static struct packet answer(const struct packet *packet, int result, enum message_type type)
{
	assert_int_equal(pair_to_gateway(packet), result);
	return pair_take(&pair.down, type);
}

static void assert_same(const struct packet *a, const struct packet *b)
{
	assert_int_equal(a->len, b->len);
	assert_memory_equal(a->bytes, b->bytes, a->len);
}

/* Lets time pass until the node has nothing left to send. */
static void recover(void)
{
	pair.queued++;
	for (int tries = 0; pair_settle(), pair.acknowledged != pair.queued; tries++) {
		assert_true(tries < 3);
		pair.now += pair.wait;
	}
}

TEST(every_set_opens_a_session)
{
	for (size_t i = 0; ntru_set_at(i) != NULL; i++) {
		pair_start(ntru_set_at(i), i);
		pair_report();
		assert_int_equal(pair.events[NTRU_SESSION_OPENED], 1);
		assert_int_equal(rig.operations, 7);
		assert_all_bytes(rig.stats.dropped, 0, sizeof(rig.stats.dropped));
	}
}

TEST(a_session_is_pending_until_a_record_verifies)
{
	pair_start(RIG_SET, 1);

	const struct packet first = hello();
	const struct packet second = answer(&first, 0, TYPE_WELCOME);

	assert_int_equal(first.len, NTRU_SESSION_HELLO_SIZE(EES443EP1));
	assert_int_equal(second.len, NTRU_SESSION_WELCOME_SIZE(EES443EP1));
	assert_false(ntru_session_node_is_open(&pair.node));
	assert_int_equal(pair_to_node(&second), 0);
	assert_true(ntru_session_node_is_open(&pair.node));
	assert_false(ntru_session_gateway_is_open(&pair.gateway, RIG_NODE));
	assert_int_equal(ntru_session_gateway_push(&pair.gateway, RIG_NODE), -ENOENT);

	/* Forward secrecy: all that led to the keys is gone. */
	assert_all_bytes(pair.node.state.hello + first.len, 0,
			 sizeof(pair.node.state.hello) - first.len);
	assert_all_bytes(pair.node.state.chaining_key, 0, sizeof(pair.node.state.chaining_key));

	pair_settle();
	assert_true(ntru_session_gateway_is_open(&pair.gateway, RIG_NODE));
	assert_memory_equal(pair.opened_with, rig.key.public_key.fingerprint, KEY_ID_SIZE);
	assert_int_equal(pair.deliveries, 0);
}

TEST(a_lost_hello_is_repeated_with_back_off_and_a_new_key_each_eighth_time)
{
	pair_start(RIG_SET, 1);

	struct packet first = hello();
	uint32_t base = NTRU_SESSION_RETRY_MS;
	unsigned int jittered = 0;

	for (int i = 1; i < 80; i++) {
		assert_in_range(pair.wait, base, base + base / 4);
		jittered += pair.wait != base;
		pair.now += pair.wait - 1;
		pair_poll();
		assert_int_equal(pair.up.count, 0);
		pair_wake();

		const struct packet again = pair_take(&pair.up, TYPE_HELLO);

		if (i % 8 == 0) {
			assert_memory_not_equal(again.bytes, first.bytes, again.len);
			first = again;
		}
		assert_same(&again, &first);
		base = 2 * base < NTRU_SESSION_RETRY_MAX_MS ? 2 * base : NTRU_SESSION_RETRY_MAX_MS;
	}
	assert_true(jittered > 0);
	assert_int_equal(rig.operations, 2 * 10);
	assert_int_equal(get_be32(first.bytes + HEADER_COUNTER), 10);
}

TEST(a_repeated_hello_gets_the_same_welcome_for_free)
{
	pair_start(RIG_SET, 1);

	const struct packet first = hello();
	const struct packet welcome = answer(&first, 0, TYPE_WELCOME);

	rig.operations = 0;

	const struct packet again = answer(&first, -EALREADY, TYPE_WELCOME);

	assert_same(&again, &welcome);
	assert_int_equal(rig.operations, 0);
	assert_int_equal(rig.store.calls, 1);
	assert_int_equal(pair_to_node(&again), 0);
	assert_int_equal(pair_to_node(&welcome), -ENOENT);
	assert_int_equal(rig.operations, 2);
	pair_report();
}

TEST(a_replayed_hello_costs_nothing_and_disturbs_nothing)
{
	pair_start(RIG_SET, 1);

	const struct packet old = hello();

	assert_int_equal(pair_to_gateway(&old), 0);
	pair_report();
	for (int reset = 0; reset < 2; reset++) {
		rig.operations = rig.store.calls = 0;

		const struct packet notice = answer(&old, -EALREADY, TYPE_NOTICE);

		assert_int_equal(pair_to_node(&notice), -ENOENT);
		pair_report();
		assert_int_equal(rig.operations + rig.store.calls, 0);
		pair_reset_gateway();
		pair_report();
	}
}

TEST(a_forged_hello_costs_nothing_and_disturbs_nothing)
{
	pair_open();

	const struct ntru_session_node live = pair.node;

	pair_reset_node();

	struct packet forged = hello();
	const size_t len = forged.len;

	pair.node = live;
	rig.operations = rig.store.calls = 0;
	for (size_t i = 0; i < len; i++) {
		forged.bytes[i] ^= 1 << i % 8;
		assert_true(pair_to_gateway(&forged) < 0);
		forged.bytes[i] ^= 1 << i % 8;
	}
	for (forged.len = 0; forged.len <= len + 1; forged.len++) {
		assert_true(forged.len == len || pair_to_gateway(&forged) == -EBADMSG);
	}
	assert_int_equal(pair.down.count, 0);
	pair_report();
	assert_int_equal(rig.operations + rig.store.calls, 0);
}

TEST(the_secret_without_the_private_key_opens_nothing)
{
	static struct key thief;

	pair_open();

	const struct ntru_session_node live = pair.node;

	/* The public key is all that a hello needs. */
	pair_make_key(&thief, RIG_SET);
	thief.key.public_key = pair.node_key.key.public_key;
	pair.node.key = &thief.key;
	pair_reset_node();

	const struct packet first = hello();
	const struct packet welcome = answer(&first, 0, TYPE_WELCOME);

	assert_int_equal(pair_to_node(&welcome), -EBADMSG);
	assert_false(ntru_session_node_is_open(&pair.node));
	pair.node = live;
	pair_report();
	assert_int_equal(pair.events[NTRU_SESSION_OPENED], 1);
}

TEST(a_bad_welcome_leaves_the_handshake_waiting)
{
	pair_start(RIG_SET, 1);

	const struct packet first = hello();
	const struct packet welcome = answer(&first, 0, TYPE_WELCOME);

	rig.operations = 0;
	for (size_t i = 0; i < welcome.len; i++) {
		struct packet bad = welcome;

		bad.bytes[i] ^= 1 << i % 8;
		assert_true(pair_to_node(&bad) < 0);
		bad = welcome;
		bad.len = i;
		assert_int_equal(pair_to_node(&bad), -EBADMSG);
	}
	assert_int_equal(rig.operations, 0);

	/* Past the gate: in each ciphertext, and in each tag. */
	const size_t places[] = {HEADER_SIZE, welcome.len - 49, welcome.len - 33, welcome.len - 17};

	for (size_t i = 0; i < 4; i++) {
		struct packet bad = welcome;

		bad.bytes[places[i]] ^= 0x80;
		pair_regate(&bad);
		assert_int_equal(pair_to_node(&bad), -EBADMSG);
	}
	assert_int_equal(pair_to_node(&welcome), 0);
	pair_report();
}

TEST(a_bad_hello_that_passes_the_gate_costs_one_decryption_once)
{
	const size_t c = NTRU_CIPHERTEXT_SIZE(EES443EP1);
	const size_t places[] = {0, c, c + 3, c + 100, 2 * c + 5};

	for (size_t i = 0; i < 5; i++) {
		pair_start(RIG_SET, 1);

		struct packet bad = hello();

		bad.bytes[HEADER_SIZE + places[i]] ^= 0x80;
		pair_regate(&bad);
		rig.operations = 0;
		answer(&bad, -EBADMSG, TYPE_NOTICE);
		rig_assert_dropped(NTRU_DROP_UNDECRYPTABLE);
		answer(&bad, -EALREADY, TYPE_NOTICE);
		assert_int_equal(rig.operations, 1);

		bad.bytes[HEADER_COUNTER] = 1;
		bad.len--;
		pair_regate(&bad);
		assert_int_equal(pair_to_gateway(&bad), -EBADMSG);
		assert_int_equal(rig.operations, 1);
	}
}

TEST(handshakes_that_overtake_each_other)
{
	pair_start(RIG_SET, 1);

	const struct packet old = hello();
	const struct packet old_welcome = answer(&old, 0, TYPE_WELCOME);

	pair_reset_node();

	const struct packet fresh = hello();
	const struct packet welcome = answer(&fresh, 0, TYPE_WELCOME);
	const struct packet notice = answer(&old, -EALREADY, TYPE_NOTICE);

	assert_int_equal(pair_to_node(&old_welcome), -ENOENT);
	assert_int_equal(pair_to_node(&notice), -ENOENT);
	assert_int_equal(pair_to_node(&welcome), 0);
	pair_report();
}

TEST(a_gateway_reset_in_mid_handshake_brings_a_new_hello)
{
	pair_start(RIG_SET, 1);

	const struct packet first = hello();

	answer(&first, 0, TYPE_WELCOME);
	pair_reset_gateway();
	recover();
	assert_int_equal(pair.events[NTRU_SESSION_STALE], 1);
	assert_int_equal(pair.counters[0], 2);
}

TEST(a_node_with_no_clock_reconnects_at_the_first_try)
{
	pair_open();
	pair.now = 1000000;
	pair_report();
	pair.now = 0;
	pair_reset_node();
	pair_report();
	assert_int_equal(rig.operations, 7);
	assert_all_bytes(rig.stats.dropped, 0, sizeof(rig.stats.dropped));
}

TEST(no_key_and_counter_repeat_over_three_boots)
{
	struct ntru_session sessions[3];

	pair_start(RIG_SET, 1);
	rig_boot(16);
	for (uint32_t boot = 0; boot < 3; boot++) {
		rig.prng.state = 7; /* not even if both ends draw the same random bytes */
		pair_report();
		assert_int_equal(pair.counters[0], 16 * boot + 1);
		sessions[boot] = pair.node.state.session;
		assert_memory_not_equal(sessions[boot].send_key, sessions[boot].receive_key, 32);
		for (uint32_t i = 0; i < boot; i++) {
			assert_memory_not_equal(sessions[i].send_key, sessions[boot].send_key, 32);
		}
		pair_reset_node();
	}
}

TEST(two_below_the_limit_there_are_two_handshakes)
{
	pair_start(RIG_SET, 1);
	rig.node_flash = UINT32_MAX - 2;
	for (int i = 0; i < 2; i++) {
		pair_reset_node();
		pair_report();
	}
	assert_int_equal(pair.counters[0], UINT32_MAX);
	pair_reset_node();
	assert_int_equal(ntru_session_node_poll(&pair.node, &pair.wait), -EOVERFLOW);
	assert_int_equal(pair.up.count, 0);
	assert_true(pair.wait >= NTRU_SESSION_RETRY_MS);
}

TEST(a_node_that_lost_its_counters_skips_past_the_gateways)
{
	for (uint32_t spent = 5; spent < 100; spent += 50) {
		pair_start(RIG_SET, 1);
		rig_boot(16);
		pair.counters[0] = spent;
		recover();
		assert_int_equal(pair.counters[0], spent + 1);
		assert_true(rig.node_flash > spent);
	}
}

TEST(two_sessions_with_one_id_are_told_apart)
{
	pair_open();
	rig.node_flash = 0x10000;
	pair_reset_node();
	pair_report();
	assert_int_equal(pair.counters[0], 0x10001);
	assert_all_bytes(rig.stats.dropped, 0, sizeof(rig.stats.dropped));
}

TEST(a_node_that_is_enrolled_with_another_key_is_told)
{
	pair_start(RIG_SET, 1);
	pair_make_key(&pair.node_key, RIG_SET);
	pair_settle();
	assert_int_equal(pair.events[NTRU_SESSION_KEY_MISMATCH], 1);
	rig_assert_dropped(NTRU_DROP_UNDECRYPTABLE);

	pair_start(RIG_SET, 1);
	pair.enrolled_key_len = 0;
	pair_settle();
	assert_int_equal(pair.events[NTRU_SESSION_KEY_MISMATCH], 1);
	rig_assert_dropped(NTRU_DROP_UNKNOWN_KEY);
	assert_int_equal(rig.store.calls, 0);
}

TEST(any_one_failure_of_a_back_end_only_delays)
{
	struct fault *const faults[] = {&rig.random, &rig.symmetric, &rig.reserve, &rig.find,
					&rig.store};
	static struct rig fresh_rig;
	static struct pair fresh_pair;

	pair_start(RIG_SET, 1);
	fresh_rig = rig;
	fresh_pair = pair;
	for (size_t i = 0; i < 5; i++) {
		unsigned int nth = 0;

		do {
			rig = fresh_rig;
			pair = fresh_pair;
			*faults[i] = (struct fault){.fail_at = ++nth};
			recover();
		} while (faults[i]->calls >= nth);
		assert_true(nth > 1);
	}
}

TEST(what_is_missing_is_refused)
{
	static struct key other;
	uint8_t byte = 0;

	pair_start(RIG_SET, 1);
	assert_int_equal(ntru_session_node_poll(NULL, &pair.wait), -EINVAL);
	assert_int_equal(ntru_session_node_poll(&pair.node, NULL), -EINVAL);
	assert_int_equal(ntru_session_node_receive(&pair.node, NULL, 0), -EINVAL);
	assert_int_equal(ntru_session_gateway_receive(NULL, &byte, 1), -EINVAL);
	assert_int_equal(ntru_session_gateway_receive(&pair.gateway, NULL, 0), -EINVAL);
	pair.gateway.buffer_size--;
	assert_int_equal(ntru_session_gateway_receive(&pair.gateway, &byte, 1), -EINVAL);
	pair_make_key(&other, NTRU_SET(EES401EP2));
	pair.node.key = &other.key;
	assert_int_equal(ntru_session_node_poll(&pair.node, &pair.wait), -EINVAL);
	assert_string_equal(ntru_session_event_name(NTRU_SESSION_KEY_MISMATCH), "key_mismatch");
	assert_null(ntru_session_event_name(NTRU_SESSION_RENEWED + 1));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_set_opens_a_session),
		cmocka_unit_test(a_session_is_pending_until_a_record_verifies),
		cmocka_unit_test(
			a_lost_hello_is_repeated_with_back_off_and_a_new_key_each_eighth_time),
		cmocka_unit_test(a_repeated_hello_gets_the_same_welcome_for_free),
		cmocka_unit_test(a_replayed_hello_costs_nothing_and_disturbs_nothing),
		cmocka_unit_test(a_forged_hello_costs_nothing_and_disturbs_nothing),
		cmocka_unit_test(the_secret_without_the_private_key_opens_nothing),
		cmocka_unit_test(a_bad_welcome_leaves_the_handshake_waiting),
		cmocka_unit_test(a_bad_hello_that_passes_the_gate_costs_one_decryption_once),
		cmocka_unit_test(handshakes_that_overtake_each_other),
		cmocka_unit_test(a_gateway_reset_in_mid_handshake_brings_a_new_hello),
		cmocka_unit_test(a_node_with_no_clock_reconnects_at_the_first_try),
		cmocka_unit_test(no_key_and_counter_repeat_over_three_boots),
		cmocka_unit_test(two_below_the_limit_there_are_two_handshakes),
		cmocka_unit_test(a_node_that_lost_its_counters_skips_past_the_gateways),
		cmocka_unit_test(two_sessions_with_one_id_are_told_apart),
		cmocka_unit_test(a_node_that_is_enrolled_with_another_key_is_told),
		cmocka_unit_test(any_one_failure_of_a_back_end_only_delays),
		cmocka_unit_test(what_is_missing_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
