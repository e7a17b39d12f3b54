/* SPDX-License-Identifier: Apache-2.0 */

/* No counter is sent twice, and none is accepted twice, whatever resets and failures come. */

#include "rig.h"

static int try_send(void)
{
	uint8_t out[NTRU_LINK_MESSAGE_SIZE_MAX(0)];

	return ntru_link_send(&rig.ctx, &rig.sender, NULL, 0, out, sizeof(out));
}

static struct message with_counter(uint32_t counter)
{
	rig.node_flash = counter - 1;
	rig_boot(1);
	return rig_send();
}

TEST(a_reset_skips_the_rest_of_the_block)
{
	rig_start(RIG_SET, 1);
	for (uint32_t boot = 0; boot < 3; boot++) {
		rig_boot(100);

		const struct message message = rig_send();

		assert_int_equal(rig_counter(&message), 100 * boot + 1);
		assert_int_equal(rig_deliver(&message), 0);
	}
}

TEST(a_block_costs_one_write)
{
	rig_start(RIG_SET, 2);
	rig_boot(4);
	for (uint32_t counter = 1; counter <= 9; counter++) {
		const struct message message = rig_send();

		assert_int_equal(rig_counter(&message), counter);
		assert_int_equal(rig.reserve.calls, (counter + 3) / 4);
	}
}

TEST(counters_end_and_do_not_wrap)
{
	rig_start(RIG_SET, 3);
	rig.node_flash = UINT32_MAX - 2;
	rig_boot(100);
	for (uint32_t left = 2; left-- > 0;) {
		const struct message message = rig_send();

		assert_int_equal(rig_counter(&message), UINT32_MAX - left);
		assert_int_equal(rig_deliver(&message), 0);
	}
	assert_int_equal(try_send(), -EOVERFLOW);
	rig_boot(100);
	assert_int_equal(try_send(), -EOVERFLOW);
}

TEST(nothing_is_sent_until_its_counter_is_stored)
{
	rig_start(RIG_SET, 4);
	rig.reserve.fail_at = 1;
	assert_int_equal(try_send(), -ENOSPC);
	assert_int_equal(rig.operations, 0);
	assert_true(try_send() > 0);
	assert_int_equal(rig.node_flash, 1);
}

TEST(nothing_is_decrypted_until_its_counter_is_stored)
{
	rig_start(RIG_SET, 5);

	const struct message message = rig_send();

	rig.find.fail_at = 1;
	rig.store.fail_at = 1;
	for (int failure = 0; failure < 2; failure++) {
		assert_int_equal(rig_deliver(&message), -ENOSPC);
		rig_assert_dropped(NTRU_DROP_LOCAL_ERROR);
	}
	assert_int_equal(rig.operations, 1);
	assert_int_equal(rig_deliver(&message), 0);
}

/* A gateway has no state but what it stores, so each delivery is like one after a reset. */
TEST(a_replay_costs_no_decryption_and_no_write)
{
	static struct message sent[10];

	rig_start(RIG_SET, 6);
	for (size_t i = 0; i < 10; i++) {
		sent[i] = rig_send();
		assert_int_equal(rig_deliver(&sent[i]), 0);
	}
	for (size_t i = 0; i < 10; i++) {
		assert_int_equal(rig_deliver(&sent[i]), -EALREADY);
		rig_assert_dropped(NTRU_DROP_REPLAYED);
	}
	assert_int_equal(rig.operations, 20);
	assert_int_equal(rig.store.calls, 10);
}

TEST(only_a_higher_counter_is_accepted)
{
	static const struct {
		uint32_t counter;
		bool accepted;
	} steps[] = {
		{3, true},   {5, true},   {4, false},         {10, true},   {7, false},
		{10, false}, {41, true},  {73, true},         {106, true},  {169, true},
		{233, true}, {298, true}, {0x90000000, true}, {299, false},
	};

	rig_start(RIG_SET, 7);

	struct message message = rig_send();

	message.bytes[15] = 0;
	rig_regate(&message);
	assert_int_equal(rig_deliver(&message), -EALREADY);
	for (size_t i = 0; i < sizeof(steps) / sizeof(steps[0]); i++) {
		message = with_counter(steps[i].counter);
		assert_int_equal(rig_deliver(&message), steps[i].accepted ? 0 : -EALREADY);
	}
}

TEST(random_resets_and_failures_repeat_nothing)
{
	uint32_t last = 0;

	rig_start(RIG_SET, 8);
	for (int round = 0; round < 300; round++) {
		const uint32_t event = prng_below(&rig.prng, 4);

		if (event == 0) {
			rig_boot(1 + prng_below(&rig.prng, 5));
		} else if (event == 1) {
			rig.reserve.fail_at = rig.reserve.calls + 1;
			try_send();
			rig.reserve.fail_at = 0;
		} else {
			const struct message message = rig_send();

			assert_in_range(rig_counter(&message), last + 1, rig.node_flash);
			last = rig_counter(&message);
			assert_int_equal(rig_deliver(&message), 0);
			assert_int_equal(rig_deliver(&message), -EALREADY);
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_reset_skips_the_rest_of_the_block),
		cmocka_unit_test(a_block_costs_one_write),
		cmocka_unit_test(counters_end_and_do_not_wrap),
		cmocka_unit_test(nothing_is_sent_until_its_counter_is_stored),
		cmocka_unit_test(nothing_is_decrypted_until_its_counter_is_stored),
		cmocka_unit_test(a_replay_costs_no_decryption_and_no_write),
		cmocka_unit_test(only_a_higher_counter_is_accepted),
		cmocka_unit_test(random_resets_and_failures_repeat_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
