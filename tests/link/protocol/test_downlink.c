/* SPDX-License-Identifier: Apache-2.0 */

/* What a gateway tells a node: commands, a new key, and that it is revoked. */

#include "pair.h"

static struct key made[2];
static struct ntru_private_key keys[3];

/* Puts a new key in front of the gateway's others. */
static void rotate(const struct ntru_set *set)
{
	struct key *key = &made[rig.gateway.key_count - 1];

	pair_make_key(key, set);
	memmove(keys + 1, rig.gateway.keys, rig.gateway.key_count++ * sizeof(keys[0]));
	keys[0] = key->key;
	rig.gateway.keys = keys;
}

static bool node_uses(const struct ntru_private_key *key)
{
	return memcmp(pair.opened_with, key->public_key.fingerprint, KEY_ID_SIZE) == 0;
}

static struct packet pushed(enum message_type type)
{
	assert_int_equal(ntru_session_gateway_push(&pair.gateway, RIG_NODE), 0);
	return pair_take(&pair.down, type);
}

TEST(commands_follow_a_reading_in_order)
{
	pair_open();
	pair.commanded = 3;
	pair_settle();
	assert_int_equal(pair.obeyed, 0);
	pair_report();
	assert_int_equal(pair.done, 3);
	assert_int_equal(ntru_session_gateway_push(&pair.gateway, RIG_NODE), 0);
	assert_int_equal(pair.down.count, 0);
}

TEST(a_command_comes_until_it_is_done)
{
	pair_open();
	pair.commanded = 1;
	pushed(TYPE_DATA); /* lost */
	pair.obey_error = -ENOSPC;
	pair_report();
	assert_int_equal(pair.done, 0);
	pair.obey_error = 0;
	pair_reset_node();
	pair_settle();
	assert_int_equal(pair.done, 1);
}

TEST(a_held_command_cannot_undo_a_later_one)
{
	pair_open();
	pair.commanded = 2;

	const struct packet held = pushed(TYPE_DATA);

	pair_report();
	assert_int_equal(pair_to_node(&held), -EALREADY);
	assert_int_equal(pair.obeyed, 2);
}

TEST(a_node_that_slept_through_two_rotations_gets_the_newest_key)
{
	pair_open();
	rotate(RIG_SET);
	rotate(RIG_SET);
	pair.now += 100 * (int64_t)NTRU_SESSION_REKEY_MS;
	pair_report();
	assert_true(node_uses(&keys[0]));
	assert_int_equal(pair.events[NTRU_SESSION_OPENED], 3);

	rig.gateway.key_count = 1;
	pair_reset_node();
	pair_reset_gateway();
	pair_report();
}

TEST(a_key_comes_until_it_is_stored_and_no_longer)
{
	pair_open();
	rotate(RIG_SET);
	pushed(TYPE_KEY); /* lost */
	pair.store_key_error = -ENOSPC;
	pair_report();
	assert_true(node_uses(&keys[1]));
	pair.store_key_error = 0;

	const struct packet offers[] = {pushed(TYPE_KEY), pushed(TYPE_KEY)};

	assert_int_equal(pair_to_node(&offers[0]), 0);
	pair_take(&pair.up, TYPE_KEY_ACK); /* lost */
	pair.store_key_error = -EEXIST;    /* so it is not written twice */
	assert_int_equal(pair_to_node(&offers[1]), 0);

	const struct packet receipt = pair_take(&pair.up, TYPE_KEY_ACK);

	assert_int_equal(pair_to_gateway(&receipt), 0);
	assert_int_equal(ntru_session_gateway_push(&pair.gateway, RIG_NODE), 0);
	assert_int_equal(pair.down.count, 0);
	pair_settle();
	assert_true(node_uses(&keys[0]));
}

TEST(a_hash_that_fails_during_a_rotation_costs_no_key)
{
	for (unsigned int call = 1;; call++) {
		pair_open();
		rotate(RIG_SET);

		const struct packet offer = pushed(TYPE_KEY);

		rig.symmetric.fail_at = rig.symmetric.calls + call;

		const int result = pair_to_node(&offer);

		rig.symmetric.fail_at = 0;
		pair_report();
		assert_true(node_uses(&keys[0]));
		if (result == 0) {
			/* The record, the check of the key, its import and the receipt. */
			assert_int_equal(call, 5);
			break;
		}
		assert_int_equal(result, -EIO);
	}
}

TEST(a_key_of_another_set_or_a_damaged_one_is_not_taken)
{
	pair_open();
	rotate(NTRU_SET(EES401EP2));
	assert_int_equal(ntru_session_gateway_push(&pair.gateway, RIG_NODE), 0);
	assert_int_equal(pair.down.count, 0);

	for (size_t damaged = 0; damaged < 2; damaged++) {
		struct packet offer;
		const int len = ntru_public_key_export(&keys[damaged].public_key, NTRU_FORMAT_BLOB,
						       offer.bytes + RECORD_PAYLOAD,
						       sizeof(pair.stored_key));

		offer.bytes[100] ^= damaged;
		offer.len = ntru_session_encrypt(&pair.slots[0].live, TYPE_KEY, RIG_NODE,
						 offer.bytes, len);
		assert_int_equal(pair_to_node(&offer), -EBADMSG);
	}
	assert_all_bytes(pair.stored_key, 0, sizeof(pair.stored_key));
}

TEST(a_node_that_refuses_keys_gets_commands_and_the_other_way_round)
{
	for (int refuses_keys = 0; refuses_keys < 2; refuses_keys++) {
		pair_open();
		if (refuses_keys) {
			pair.node.store_key = NULL;
		} else {
			pair.node.command = NULL;
		}
		rotate(RIG_SET);
		pair.commanded = 1;
		pair_report();
		pair_report();
		assert_int_equal(pair.done, refuses_keys);
		assert_true(node_uses(&keys[refuses_keys]));
	}
}

TEST(a_node_whose_key_was_deleted_is_told_and_waits)
{
	pair_start(RIG_SET, 1);
	rotate(RIG_SET);
	rig.gateway.key_count = 1;
	pair_settle();
	assert_int_equal(pair.events[NTRU_SESSION_KEY_UNKNOWN], 1);
	rig_assert_dropped(NTRU_DROP_UNKNOWN_KEY);
	rig.gateway.key_count = 2;
	pair.now += pair.wait;
	pair_report();
	assert_true(node_uses(&keys[0]));
}

TEST(a_revoked_node_is_refused_told_and_slowed)
{
	pair_open();
	pair.revoked = true;
	ntru_session_gateway_forget(&pair.gateway, RIG_NODE);
	assert_all_bytes(pair.slots, 0, sizeof(pair.slots));
	pair.queued++;
	for (unsigned int tries = 1; tries <= 3; tries++) {
		pair_settle();
		rig_assert_dropped(NTRU_DROP_REVOKED);
		assert_int_equal(pair.events[NTRU_SESSION_REVOKED], tries);
		assert_true(pair.wait >= NTRU_SESSION_RETRY_MAX_MS);
		pair.now += pair.wait;
	}
	assert_int_equal(pair.deliveries, 1);
	assert_int_equal(rig.operations, 2); /* the node's one hello */

	const struct message sealed = rig_send();

	assert_true(ntru_link_is_sealed(sealed.bytes, sealed.len));
	assert_false(ntru_link_is_sealed(pair.node.state.hello, sealed.len));
	assert_int_equal(rig_deliver(&sealed), -EACCES);
	pair.revoked = false;
	pair_report();
}

TEST(a_handshake_under_way_does_not_outlive_a_revocation)
{
	pair_start(RIG_SET, 1);
	pair_poll();

	const struct packet hello = pair_take(&pair.up, TYPE_HELLO);

	assert_int_equal(pair_to_gateway(&hello), 0);
	pair.revoked = true;
	ntru_session_gateway_forget(&pair.gateway, RIG_NODE);
	pair.queued++;
	pair_settle();
	assert_int_equal(pair.events[NTRU_SESSION_REVOKED], 1);
	assert_int_equal(pair.deliveries, 0);
}

TEST(a_node_that_is_not_enrolled_gets_no_answer)
{
	pair_start(RIG_SET, 1);
	rig.identity.node = 99;
	pair_poll();
	assert_int_equal(pair_to_gateway(&pair.up.packets[0]), -ENOENT);
	rig_assert_dropped(NTRU_DROP_UNKNOWN_NODE);
	assert_int_equal(pair.down.count, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(commands_follow_a_reading_in_order),
		cmocka_unit_test(a_command_comes_until_it_is_done),
		cmocka_unit_test(a_held_command_cannot_undo_a_later_one),
		cmocka_unit_test(a_node_that_slept_through_two_rotations_gets_the_newest_key),
		cmocka_unit_test(a_key_comes_until_it_is_stored_and_no_longer),
		cmocka_unit_test(a_hash_that_fails_during_a_rotation_costs_no_key),
		cmocka_unit_test(a_key_of_another_set_or_a_damaged_one_is_not_taken),
		cmocka_unit_test(a_node_that_refuses_keys_gets_commands_and_the_other_way_round),
		cmocka_unit_test(a_node_whose_key_was_deleted_is_told_and_waits),
		cmocka_unit_test(a_revoked_node_is_refused_told_and_slowed),
		cmocka_unit_test(a_handshake_under_way_does_not_outlive_a_revocation),
		cmocka_unit_test(a_node_that_is_not_enrolled_gets_no_answer),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
