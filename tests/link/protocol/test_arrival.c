/* SPDX-License-Identifier: Apache-2.0 */

/* What a gateway tells its application of where a reading came from. */

#include "pair.h"

static const struct ntru_session_arrival *const arrival = &pair.gateway.arrival;

static void report_with_retries(void)
{
	pair.queued++;
	for (int tries = 0; pair_settle(), pair.acknowledged != pair.queued; tries++) {
		assert_true(tries < 3);
		pair.now += pair.wait;
	}
}

static void erase_node(void)
{
	rig.node_flash = 0;
	pair_reset_node();
}

TEST(a_session_keeps_its_name_and_the_next_has_another)
{
	pair_open();

	const struct ntru_session_arrival first = *arrival;

	pair_report();
	assert_int_equal(arrival->session, pair.counters[0]);
	assert_int_equal(arrival->nonce, first.nonce);
	assert_int_equal(arrival->record, first.record + 1);

	pair_reset_node();
	pair_report();
	assert_true(arrival->session > first.session && !arrival->anew);

	/* With both ends erased the counter repeats, and the name does not. */
	pair.counters[0] = 0;
	pair_reset_gateway();
	erase_node();
	pair_report();
	assert_int_equal(arrival->session, first.session);
	assert_int_not_equal(arrival->nonce, first.nonce);
}

TEST(an_erased_node_is_marked_for_one_session)
{
	for (int gateway_was_reset = 0; gateway_was_reset < 2; gateway_was_reset++) {
		pair_open();
		if (gateway_was_reset) {
			pair_reset_gateway();
		}
		erase_node();
		report_with_retries();
		assert_true(arrival->anew);
		pair_report();
		assert_true(arrival->anew);
		pair_reset_node();
		pair_report();
		assert_false(arrival->anew);
	}
}

TEST(the_same_hello_marks_a_node_only_long_after_its_session_opened)
{
	for (int64_t delay = 0; delay <= 60000; delay += 60000) {
		pair_start(RIG_SET, 1);
		pair_poll();

		const struct packet hello = pair_take(&pair.up, TYPE_HELLO);

		assert_int_equal(pair_to_gateway(&hello), 0);
		pair_report();
		pair.now += delay;
		assert_int_equal(pair_to_gateway(&hello), -EALREADY);
		(void)pair_take(&pair.down, TYPE_NOTICE);
		pair_reset_node();
		pair_report();
		assert_int_equal(arrival->anew, delay != 0);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_session_keeps_its_name_and_the_next_has_another),
		cmocka_unit_test(an_erased_node_is_marked_for_one_session),
		cmocka_unit_test(the_same_hello_marks_a_node_only_long_after_its_session_opened),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
