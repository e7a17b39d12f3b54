/* SPDX-License-Identifier: Apache-2.0 */

/* Whatever bit of a handshake or a session flips, at either end, readings flow again in hours. */

#include "pair.h"

#define HOUR_MS 3600000

static struct rig rig_before;
static struct pair pair_before;

static void remember(void)
{
	rig_before = rig;
	pair_before = pair;
}

static void flip(void *bytes, size_t at, unsigned int bit)
{
	rig = rig_before;
	pair = pair_before;
	((uint8_t *)bytes)[at] ^= (uint8_t)(1U << bit);
}

static void assert_recovers(void)
{
	const int64_t start = pair.now;

	pair.queued = pair.acknowledged + 1;
	for (pair_settle(); pair.acknowledged != pair.queued; pair_settle()) {
		assert_true(pair.wait > 0 && pair.now - start < 2 * HOUR_MS);
		pair.now += pair.wait;
	}
}

/* One bit in each `step` bytes of a member. */
static void flip_each(void *member, size_t size, size_t step)
{
	for (size_t at = 0; at < size; at += step) {
		flip(member, at, 7 - at / 8 % 8);
		assert_recovers();
	}
}

#define FLIP_EACH(member, step) flip_each(&(member), sizeof(member), step)

static struct packet lose_a_hello(void)
{
	pair_start(RIG_SET, 1);
	pair_poll();
	return pair_take(&pair.up, TYPE_HELLO);
}

TEST(in_a_hello_or_its_secrets)
{
	const struct packet hello = lose_a_hello();

	remember();
	flip_each(pair.node.state.hello, HEADER_SIZE, 3);
	flip_each(pair.node.state.hello + HEADER_SIZE, hello.len + 64 - HEADER_SIZE, 161);
	FLIP_EACH(pair.node.state.hash, 32);
	FLIP_EACH(pair.node.state.chaining_key, 32);
	FLIP_EACH(pair.node.state.hello_backoff.due, 1);
}

TEST(in_a_hello_before_it_got_its_gate)
{
	const size_t len = lose_a_hello().len;

	remember();
	for (size_t at = HEADER_KEY_ID; at < len; at += 400) {
		flip(pair.node.state.hello, at, 0);
		assert_int_equal(ntru_link_gate_write(rig.secret, pair.node.state.hello, len), 0);
		assert_recovers();
	}
}

TEST(in_the_welcome_that_the_gateway_keeps)
{
	const struct packet hello = lose_a_hello();

	assert_int_equal(pair_to_gateway(&hello), 0);

	const size_t len = pair_take(&pair.down, TYPE_WELCOME).len;

	remember();
	for (size_t at = 0; at < 2 * len; at += 401) {
		flip(pair.replies[0].message, at % len, 0);
		if (at >= len) {
			assert_int_equal(
				ntru_link_gate_write(rig.secret, pair.replies[0].message, len), 0);
		}
		assert_recovers();
	}
	FLIP_EACH(pair.slots[0].pending.send_key, 32);
	FLIP_EACH(pair.slots[0].pending.receive_key, 32);
}

TEST(in_an_open_session)
{
	struct ntru_session *const ends[] = {&pair.node.state.session, &pair.slots[0].live};

	pair_open();
	pair_record();
	remember();
	for (size_t i = 0; i < 2; i++) {
		FLIP_EACH(ends[i]->send_key, 32);
		FLIP_EACH(ends[i]->receive_key, 32);
		FLIP_EACH(ends[i]->window.next, 1);
		FLIP_EACH(ends[i]->sent, 3);
		FLIP_EACH(ends[i]->id, 2);
	}
	FLIP_EACH(pair.node.state.session.born, 1);
	FLIP_EACH(pair.node.state.reading_backoff.due, 1);
	FLIP_EACH(pair.node.state.reading_first, 3);
}

TEST(short_waits_bring_no_more_key_generations)
{
	pair_start(RIG_SET, 1);
	pair.node.retry_ms = pair.node.retry_max_ms = 1000;
	for (const int64_t end = pair.now + HOUR_MS; pair.now < end;) {
		pair_wake();
		pair_take(&pair.up, TYPE_HELLO);
	}
	assert_int_equal(rig.operations, 2 * 8);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(in_a_hello_or_its_secrets),
		cmocka_unit_test(in_a_hello_before_it_got_its_gate),
		cmocka_unit_test(in_the_welcome_that_the_gateway_keeps),
		cmocka_unit_test(in_an_open_session),
		cmocka_unit_test(short_waits_bring_no_more_key_generations),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
