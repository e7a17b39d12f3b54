/* SPDX-License-Identifier: Apache-2.0 */

#include "device.h"

enum {
	DONE,
	UNKNOWN,
	INVALID,
	INTERRUPTED,
	FAILED
};

#define GIVE(token, text) give(token, text, sizeof(text) - 1)

/* A number is its type, its exponent, its name, an empty unit, and its mantissa in zigzag form. */
#define INTERVAL_60 "\0\0interval\0\0\x78\0"
#define VALVE_OPEN  "\3\0valve\0\0\1"

/* Returns the outcome that the node then reports, or -1 if its power has failed. */
static int give(uint8_t token, const char *command, size_t len)
{
	uint8_t value[256] = {0, 0, 0, token};

	memcpy(value + 4, command, len);
	ntru_control_mail(&device.node);
	assert_true(device_asks());
	device_answer(CONTROL_COMMAND, value, 4 + len);
	if (device.is_off) {
		return -1;
	}
	assert_true(device_asks());
	assert_memory_equal(device_said(CONTROL_COMMAND), value, 4);

	const int outcome = device_said(CONTROL_COMMAND)[4];

	device_answer(0, NULL, 0);
	assert_false(device_asks());
	return outcome;
}

TEST(a_command_runs_once_though_it_comes_again_and_the_node_resets)
{
	device_start();
	assert_int_equal(GIVE(1, "\0go"), DONE);
	assert_int_equal(GIVE(1, "\0go"), DONE);
	device_reset(true);
	assert_int_equal(GIVE(1, "\0go"), DONE);
	assert_int_equal(device.commands, 1);
	assert_int_equal(GIVE(2, "\0go"), DONE);
	assert_int_equal(device.commands, 2);
}

TEST(no_power_cut_makes_a_command_run_twice_or_hides_that_it_did_not)
{
	static const int outcomes[] = {DONE, INTERRUPTED, INTERRUPTED};
	static const unsigned int runs[] = {1, 0, 1};

	for (unsigned int step = 0; step < 3; step++) {
		device_start();
		device.cut_at = step + 1;
		assert_int_equal(GIVE(9, "\0go"), -1);
		device_reset(true);
		assert_int_equal(GIVE(9, "\0go"), outcomes[step]);
		assert_int_equal(device.commands, runs[step]);
	}
}

TEST(a_late_answer_cannot_run_an_earlier_command_again)
{
	device_start();
	assert_int_equal(GIVE(1, "\0go"), DONE);
	assert_int_equal(GIVE(2, "\0go"), DONE);
	assert_int_equal(
		ntru_control_answer(&device.node, (const uint8_t *)"\0\x30\7\0\0\0\1\0go", 10),
		-EALREADY);
	assert_int_equal(device.commands, 2);
}

TEST(a_failure_is_reported_and_not_tried_again)
{
	static const int verdicts[] = {0, -ENOTSUP, -ERANGE, 0, -EBUSY};

	device_start();
	for (int outcome = 0; outcome <= FAILED; outcome += outcome == INVALID ? 2 : 1) {
		device.verdict = verdicts[outcome];
		assert_int_equal(GIVE((uint8_t)(outcome + 1), "\1" VALVE_OPEN), outcome);
	}
	assert_int_equal(device_said(CONTROL_COMMAND)[5], EBUSY);
	assert_int_equal(GIVE(10, "\2later form"), UNKNOWN);
	assert_int_equal(GIVE(11, "\1"), INVALID);
	assert_int_equal(GIVE(12, "\1\4\0text\0\0\2no"), INVALID);
	assert_int_equal(device.commands, 4);
}

TEST(the_interval_is_kept_unless_the_rest_of_its_command_is_refused)
{
	device_start();
	device.verdict = -EINVAL;
	assert_int_equal(GIVE(1, "\1" INTERVAL_60 VALVE_OPEN), INVALID);
	assert_int_equal(GIVE(2, "\1\0\0interval\0\0\0\0"), INVALID);
	assert_int_equal(GIVE(3, "\0\1\0\1\x51\x81"), INVALID);
	assert_int_equal(device.node.control.interval_s, 0);
	assert_int_equal(GIVE(4, "\1" INTERVAL_60), DONE);
	device_reset(true);
	assert_int_equal(device.node.control.interval_s, 60);
	assert_int_equal(ntru_control_command(&device.node, (const uint8_t *)"\1\0\1\x51\x80", 5),
			 0);
	assert_int_equal(device.node.control.interval_s, 86400);
	assert_int_equal(device.commands, 1);

	device.node.control.takes_interval = false;
	assert_int_equal(GIVE(5, "\1" INTERVAL_60), INVALID);
	assert_int_equal(device.commands, 2);
}

static int check_values(const struct ntru_value *values, size_t count)
{
	int64_t whole = 0;
	float real = 0;
	bool truth = false;

	assert_int_equal(count, 4);
	assert_true(ntru_value_is(&values[0], "a") && !ntru_value_is(&values[0], "ab"));
	assert_int_equal(ntru_value_get_integer(&values[0], INT64_MIN, INT64_MAX, &whole), -EINVAL);
	assert_true(ntru_value_get_fixed(&values[0], -3, &whole) == 0 && whole == -1250);
	assert_true(ntru_value_get_fixed(&values[0], -1, &whole) == 0 && whole == -13);
	assert_true(ntru_value_get_fixed(&values[0], 0, &whole) == 0 && whole == -1);
	assert_int_equal(ntru_value_get_fixed(&values[0], -30, &whole), -EINVAL);
	assert_true(ntru_value_get_float(&values[0], &real) == 0 && real == -1.25F);
	assert_true(ntru_value_get_integer(&values[1], 0, 3000, &whole) == 0 && whole == 3000);
	assert_int_equal(ntru_value_get_integer(&values[1], 0, 2999, &whole), -EINVAL);
	assert_int_equal(ntru_value_get_boolean(&values[1], &truth), -EINVAL);
	assert_null(ntru_value_get_text(&values[1]));
	assert_true(ntru_value_get_boolean(&values[2], &truth) == 0 && truth);
	assert_int_equal(ntru_value_get_float(&values[2], &real), -EINVAL);
	assert_string_equal(ntru_value_get_text(&values[3]), "eco");
	return 0;
}

TEST(each_kind_of_value_reads_as_its_own_kind_alone)
{
	device_start();
	device.set = check_values;
	assert_int_equal(GIVE(1, "\1"
				 "\0\xfe"
				 "a\0\0\xf9\0"
				 "\0\3b\0\0\6\0" VALVE_OPEN "\4\0mode\0\0\4eco\0"),
			 DONE);
}

TEST(a_node_stops_asking_a_gateway_that_does_not_answer)
{
	int tries = 0;

	device_start();
	while (device_asks()) {
		assert_true(++tries <= 8);
	}
	device.now += 3600000;
	assert_false(device_asks());
	ntru_control_mail(&device.node);
	assert_true(device_asks());
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_command_runs_once_though_it_comes_again_and_the_node_resets),
		cmocka_unit_test(no_power_cut_makes_a_command_run_twice_or_hides_that_it_did_not),
		cmocka_unit_test(a_late_answer_cannot_run_an_earlier_command_again),
		cmocka_unit_test(a_failure_is_reported_and_not_tried_again),
		cmocka_unit_test(the_interval_is_kept_unless_the_rest_of_its_command_is_refused),
		cmocka_unit_test(each_kind_of_value_reads_as_its_own_kind_alone),
		cmocka_unit_test(a_node_stops_asking_a_gateway_that_does_not_answer),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
