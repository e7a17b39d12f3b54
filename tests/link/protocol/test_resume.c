/* SPDX-License-Identifier: Apache-2.0 */

/* Extended sessions: tickets, renewals, short records and requests. */

#include "pair.h"

#define EVENTS(name) pair.events[NTRU_SESSION_##name]

static void open_extended(void)
{
	pair_start(RIG_SET, 1);
	pair_extend();
	pair_report();
	rig.operations = 0;
}

static struct packet request_after_a_reset(void)
{
	pair_reset_node();
	pair_poll();
	return pair_take(&pair.up, TYPE_RESUME);
}

static struct packet answer_to(const struct packet *request)
{
	assert_int_equal(pair_to_gateway(request), 0);
	return pair_take(&pair.down, TYPE_RESUMED);
}

TEST(a_resumption_costs_no_ntru_and_one_write)
{
	open_extended();

	const unsigned int stores = rig.store.calls + rig.reserve.calls;

	for (unsigned int boots = 1; boots <= 300; boots++) {
		pair_reset_node();
		pair_report();
		assert_int_equal(pair.ticket_writes, 1 + boots);
		assert_true(pair.gateway.arrival.batch && !pair.gateway.arrival.anew);
	}
	assert_int_equal(EVENTS(RESUMED), 300);
	assert_int_equal(rig.operations, 0);
	assert_int_equal(rig.store.calls + rig.reserve.calls, stores);
}

TEST(each_end_works_with_one_that_has_no_extended_sessions)
{
	for (int plain_node = 0; plain_node <= 1; plain_node++) {
		pair_start(RIG_SET, 1);
		pair_extend();
		*(plain_node ? &pair.node.extended : &pair.gateway.extended) = false;
		pair.asked = pair.commanded = 1;
		pair.has_mail = true;
		pair_report();
		pair_reset_node();
		pair_report();
		assert_int_equal(EVENTS(OPENED), 2);
		assert_int_equal(pair.done, 1);
		assert_int_equal(pair.ticket_writes + pair.answered + pair.mails, 0);
		assert_all_bytes(pair.node.state.ticket, 0, TICKET_SECRET_SIZE);
		assert_all_bytes(pair.slots[0].ticket.secret, 0, TICKET_SECRET_SIZE);
		assert_all_bytes((const uint8_t *)rig.stats.dropped, 0, sizeof(rig.stats.dropped));
	}
}

TEST(a_node_that_goes_back_to_plain_sessions_leaves_no_ticket)
{
	open_extended();
	pair.node.extended = false;
	pair_reset_node();
	pair_report();
	assert_int_equal(EVENTS(OPENED), 2);
	assert_all_bytes(pair.slots[0].ticket.secret, 0, TICKET_SECRET_SIZE);
}

TEST(an_altered_request_or_answer_changes_nothing)
{
	open_extended();

	const struct packet request = request_after_a_reset();
	const struct ntru_session_slot before = pair.slots[0];

	for (size_t bit = 0; bit < 8 * request.len; bit++) {
		struct packet bad = request;

		bad.bytes[bit / 8] ^= 1 << bit % 8;
		assert_true(pair_to_gateway(&bad) < 0);
		assert_true(pair.down.count == 0 || bit / 8 < HEADER_COUNTER);
		pair.down.count = 0;
		/* Nor does the enrolment secret stand in for the ticket. */
		if (bit / 8 >= RESUME_NONCE && bit / 8 < RESUME_SIZE - GATE_SIZE) {
			pair_regate(&bad);
			assert_true(pair_to_gateway(&bad) < 0);
			(void)pair_take(&pair.down, TYPE_NOTICE);
		}
		assert_memory_equal(&pair.slots[0], &before, sizeof(before));
	}

	const struct packet answer = answer_to(&request);

	for (size_t bit = 0; bit < 8 * answer.len; bit++) {
		struct packet bad = answer;

		bad.bytes[bit / 8] ^= 1 << bit % 8;
		assert_true(pair_to_node(&bad) < 0);
	}
	assert_int_equal(pair.ticket_writes, 1);
	assert_int_equal(pair_to_node(&answer), 0);
	assert_int_equal(pair_to_node(&answer), -ENOENT);
	pair_report();
}

TEST(any_answer_to_a_repeated_request_opens_the_same_session)
{
	for (int taken = 0; taken < 3; taken++) {
		struct packet answers[3];

		open_extended();

		const struct packet request = request_after_a_reset();

		for (int i = 0; i < 3; i++) {
			answers[i] = answer_to(&request);
		}
		assert_int_equal(pair_to_node(&answers[taken]), 0);
		pair_report();
		assert_int_equal(pair_to_gateway(&request), -EALREADY);
		pair_report();
		assert_int_equal(EVENTS(RESUMED), 1);
	}
}

TEST(power_may_fail_after_any_message)
{
	open_extended();
	for (int round = 0; round < 40; round++) {
		const int reached = round * 7 % 5;
		struct packet packet = request_after_a_reset();

		if (reached > 0) {
			packet = answer_to(&packet);
		}
		if (reached > 1) {
			assert_int_equal(pair_to_node(&packet), 0);
		}
		if (reached > 2) {
			pair_poll();
			packet = pair_take(&pair.up, TYPE_ACK);
		}
		if (reached > 3) {
			assert_int_equal(pair_to_gateway(&packet), 0);
		}
		pair.down.count = 0;
	}
	pair_reset_node();
	pair_report();
	assert_int_equal(rig.operations, 0);
}

/* The old ticket would open it. */
TEST(no_session_is_resumed_unless_the_ticket_is_replaced)
{
	open_extended();

	const struct packet request = request_after_a_reset();
	const struct packet answer = answer_to(&request);

	pair.ticket_error = -EIO;
	assert_int_equal(pair_to_node(&answer), -EIO);
	assert_false(ntru_session_node_is_open(&pair.node));
	pair_poll();
	pair.now += pair.wait;
	pair_report();
	assert_int_equal(EVENTS(OPENED), 2);
	assert_int_equal(EVENTS(RESUMED), 0);
}

TEST(a_node_that_was_restored_shakes_hands_and_is_seen_to_be_anew)
{
	uint8_t image[NTRU_SESSION_TICKET_SIZE];

	open_extended();
	memcpy(image, pair.ticket, sizeof(image));
	pair_reset_node();
	pair_report();
	memcpy(pair.ticket, image, sizeof(image));
	pair_reset_node();
	pair_report();
	assert_int_equal(EVENTS(OPENED), 2);
	assert_true(pair.gateway.arrival.anew);

	/* A gateway that has only been reset sees nothing of the kind. */
	pair_reset_gateway();
	pair_reset_node();
	pair_report();
	assert_int_equal(EVENTS(OPENED), 3);
	assert_false(pair.gateway.arrival.anew);
}

TEST(a_ticket_ends_with_a_revocation_or_with_the_gateways_key)
{
	static struct key other;

	open_extended();

	const struct packet request = request_after_a_reset();

	pair.revoked = true;
	assert_int_equal(pair_to_gateway(&request), -EACCES);
	pair_settle();
	assert_int_equal(EVENTS(REVOKED), 1);

	pair.revoked = false;
	pair_make_key(&other, RIG_SET);
	rig.gateway.keys = &other.key;
	pair_reset_node();
	pair_settle();
	assert_int_equal(EVENTS(KEY_UNKNOWN), 1);
	assert_int_equal(EVENTS(RESUMED), 0);
}

TEST(a_new_key_brings_a_full_handshake_even_across_a_power_cut)
{
	static struct key other;
	static struct ntru_private_key keys[2];

	open_extended();
	pair_make_key(&other, RIG_SET);
	keys[0] = other.key;
	keys[1] = rig.key;
	rig.gateway.keys = keys;
	rig.gateway.key_count = 2;

	struct packet packet = request_after_a_reset();

	packet = answer_to(&packet);
	assert_int_equal(pair_to_node(&packet), 0);
	pair_poll();
	packet = pair_take(&pair.up, TYPE_ACK);
	assert_int_equal(pair_to_gateway(&packet), 0);
	packet = pair_take(&pair.down, TYPE_KEY);
	assert_int_equal(pair_to_node(&packet), 0);
	pair.up.count = pair.down.count = 0;
	pair_reset_node();
	pair_report();
	assert_int_equal(EVENTS(OPENED), 2);
	assert_memory_equal(pair.opened_with, other.key.public_key.fingerprint, KEY_ID_SIZE);
}

TEST(a_renewal_has_a_fresh_key_and_falls_back_to_a_handshake)
{
	open_extended();
	pair.now += NTRU_SESSION_REKEY_MS;
	pair_report();
	assert_int_equal(EVENTS(RENEWED), 1);
	assert_int_equal(rig.operations, 3); /* a key, an encryption and a decryption */

	pair.now += NTRU_SESSION_REKEY_MS;
	pair_reset_gateway();
	pair_settle();
	assert_int_equal(EVENTS(OPENED), 2);

	/* Longer than any session lives. */
	pair.now += 10 * (int64_t)NTRU_SESSION_EXPIRY_MS;
	ntru_session_gateway_expire(&pair.gateway);
	pair_reset_node();
	pair_report();
	assert_int_equal(EVENTS(OPENED), 2);
	assert_int_equal(EVENTS(RENEWED), 2);
}

static struct packet next_batch(void)
{
	pair_wake();
	return pair_take(&pair.up, TYPE_BATCH);
}

TEST(short_records_keep_count_and_an_overtaken_batch_is_dropped)
{
	open_extended();
	for (int i = 0; i < 600; i++) {
		pair_report();
	}
	pair.queued++;
	pair.wait = 0;

	const struct packet first = next_batch();
	const struct packet second = next_batch();

	assert_int_equal(first.len, SHORT_OVERHEAD + 4);
	assert_int_equal(pair_to_gateway(&second), 0);
	assert_int_equal(pair_to_gateway(&first), -EALREADY);
	pair_settle();

	/* Each end has sent more than the other could count. */
	pair.node.state.session.sent += 1000;
	pair.slots[0].live.sent += 1000;
	pair.queued++;
	for (pair.wait = 0; pair.acknowledged < pair.queued; pair.now += pair.wait) {
		pair_settle();
	}
	assert_int_equal(EVENTS(OPENED) + EVENTS(RESUMED), 1);
}

TEST(a_request_is_repeated_until_it_is_answered_and_holds_no_reading_up)
{
	open_extended();
	pair.has_mail = true;
	pair_report();
	assert_int_equal(pair.mails, 1);
	pair.asked = 2;
	for (pair.wait = 0; pair.now < 3600000;) {
		pair_wake();
		(void)pair_take(&pair.up, TYPE_ASK);
		assert_true(ntru_session_node_listen_ms(&pair.node) > 0);
		pair_report();
	}
	pair.now += pair.wait;
	pair_settle();
	assert_int_equal(pair.answered, 2);
	assert_int_equal(ntru_session_node_listen_ms(&pair.node), 0);
	assert_int_equal(rig.operations, 0);
}

/* Each session's two keys, as either end has used them. */
static struct {
	uint8_t key[32];
	uint32_t next;
} used[4000];
static size_t used_count;

static void note_use(const struct ntru_session *before, const struct ntru_session *after)
{
	const bool is_same = before->open && memcmp(before->send_key, after->send_key, 32) == 0;
	const uint32_t from = is_same ? before->sent : EXTENDED_COUNTER;
	size_t i = 0;

	if (!after->open || after->sent <= from) {
		return;
	}
	while (i < used_count && memcmp(used[i].key, after->send_key, 32) != 0) {
		i++;
	}
	assert_true(i < sizeof(used) / sizeof(*used));
	assert_true(i == used_count || from >= used[i].next);
	used_count += i == used_count;
	memcpy(used[i].key, after->send_key, 32);
	used[i].next = after->sent;
}

static void watch_gateway_take(const struct packet *packet)
{
	const struct ntru_session_slot before = pair.slots[0];
	const struct ntru_session_slot *after = &pair.slots[0];

	(void)pair_to_gateway(packet);
	note_use(memcmp(before.pending.send_key, after->live.send_key, 32) == 0 ? &before.pending
										: &before.live,
		 &after->live);
	note_use(&before.pending, &after->pending);
}

static void watch_node(const struct packet *packet)
{
	const struct ntru_session before = pair.node.state.session;

	if (packet != NULL) {
		(void)pair_to_node(packet);
	} else {
		pair_poll();
	}
	note_use(&before, &pair.node.state.session);
}

TEST(no_key_and_nonce_repeat_under_cuts_replays_and_restores)
{
	static struct packet recorded[2][64];
	static struct pair backup;
	size_t counts[2] = {0};
	struct prng chance = {1};

	open_extended();
	backup = pair;
	for (int step = 0; step < 20000; step++) {
		const uint32_t event = prng_below(&chance, 400);
		const bool up = step % 2 == 0;
		struct line *line = up ? &pair.up : &pair.down;

		if (event < 20) {
			pair_reset_node();
		} else if (event < 24) {
			backup = pair;
		} else if (event == 24) {
			/* Even from a backup that had tickets. */
			pair_reset_gateway();
			memcpy(pair.counters, backup.counters, sizeof(pair.counters));
			pair.slots[0].node = RIG_NODE;
			pair.slots[0].suite = backup.slots[0].suite;
			pair.slots[0].ticket = backup.slots[0].ticket;
		} else if (event == 25) {
			memcpy(pair.ticket, backup.ticket, sizeof(pair.ticket));
			pair_reset_node();
		} else if (event < 80 && counts[up] > 0 && line->count < 3) {
			line->packets[line->count++] =
				recorded[up]
					[prng_below(&chance, counts[up] < 64 ? counts[up] : 64)];
		} else if (line->count == 0 && pair.up.count == 0) {
			pair.now += 1000 + (event == 399 ? NTRU_SESSION_REKEY_MS : 0);
			pair.queued += pair.acknowledged == pair.queued;
			watch_node(NULL);
		}
		while (line->count > 0) {
			const struct packet packet =
				pair_take(line, line->packets[0].bytes[HEADER_TYPE]);

			recorded[up][counts[up]++ % 64] = packet;
			if (prng_below(&chance, 10) != 0) {
				(up ? watch_gateway_take : watch_node)(&packet);
			}
		}
	}
	print_message("%u resumptions, %u renewals, %u handshakes, %zu keys\n", EVENTS(RESUMED),
		      EVENTS(RENEWED), EVENTS(OPENED), used_count);
	assert_true(EVENTS(RESUMED) > 300 && EVENTS(RENEWED) > 3 && EVENTS(OPENED) > 20);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_resumption_costs_no_ntru_and_one_write),
		cmocka_unit_test(each_end_works_with_one_that_has_no_extended_sessions),
		cmocka_unit_test(a_node_that_goes_back_to_plain_sessions_leaves_no_ticket),
		cmocka_unit_test(an_altered_request_or_answer_changes_nothing),
		cmocka_unit_test(any_answer_to_a_repeated_request_opens_the_same_session),
		cmocka_unit_test(power_may_fail_after_any_message),
		cmocka_unit_test(no_session_is_resumed_unless_the_ticket_is_replaced),
		cmocka_unit_test(a_node_that_was_restored_shakes_hands_and_is_seen_to_be_anew),
		cmocka_unit_test(a_ticket_ends_with_a_revocation_or_with_the_gateways_key),
		cmocka_unit_test(a_new_key_brings_a_full_handshake_even_across_a_power_cut),
		cmocka_unit_test(a_renewal_has_a_fresh_key_and_falls_back_to_a_handshake),
		cmocka_unit_test(short_records_keep_count_and_an_overtaken_batch_is_dropped),
		cmocka_unit_test(
			a_request_is_repeated_until_it_is_answered_and_holds_no_reading_up),
		cmocka_unit_test(no_key_and_nonce_repeat_under_cuts_replays_and_restores),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
