/* SPDX-License-Identifier: Apache-2.0 */

/* Sealed messages: what arrives, what the gate stops, and what a failure leaves behind. */

#include "rig.h"

#include "link/common/message.h"

static void round_trip(size_t len)
{
	const size_t size = 48 + ntru_set_info(rig.key.public_key.set)->ciphertext_size + len;
	uint8_t *in = odd_alloc(len);
	uint8_t *message = odd_alloc(size);
	uint8_t *out = odd_alloc(len);
	uint32_t node = 0;

	prng_fill(&rig.prng, in, len);
	assert_int_equal(ntru_link_send(&rig.ctx, &rig.sender, in, len, message, size - 1),
			 -ENOBUFS);
	assert_int_equal(ntru_link_send(&rig.ctx, &rig.sender, in, len, message, size), size);
	assert_int_equal(ntru_link_receive(&rig.ctx, &rig.gateway, message, size, &node, out, len),
			 len);
	assert_int_equal(node, RIG_NODE);
	assert_memory_equal(out, in, len);
	odd_free(in);
	odd_free(message);
	odd_free(out);
}

TEST(every_set_with_exact_buffers_at_odd_addresses)
{
	size_t i = 0;

	for (; ntru_set_at(i) != NULL; i++) {
		rig_start(ntru_set_at(i), i);
		round_trip(prng_below(&rig.prng, 300));
		assert_int_equal(rig.operations, 2);
	}
	assert_int_equal(i, 18);
}

TEST(payloads_from_empty_to_the_limit)
{
	static uint8_t in[NTRU_LINK_PAYLOAD_MAX + 1];
	static uint8_t out[NTRU_LINK_MESSAGE_SIZE_MAX(sizeof(in))];

	rig_start(RIG_SET, 1);
	for (size_t len = 0; len <= 130; len++) {
		round_trip(len);
	}
	round_trip(NTRU_LINK_PAYLOAD_MAX);
	assert_int_equal(rig.stats.accepted, 132);
	assert_int_equal(ntru_link_send(&rig.ctx, &rig.sender, in, sizeof(in), out, sizeof(out)),
			 -EMSGSIZE);
	assert_int_equal(rig.node_flash, 132);
	assert_int_equal(ntru_link_send(&rig.ctx, &rig.sender, NULL, 0, out, sizeof(out)),
			 NTRU_LINK_MESSAGE_SIZE(EES443EP1, 0));
}

TEST(a_flipped_bit_costs_no_decryption_and_no_write)
{
	rig_start(RIG_SET, 2);

	const struct message good = rig_send();

	for (size_t i = 0; i < good.len; i++) {
		const bool format = i == HEADER_VERSION || i == HEADER_TYPE || i == HEADER_FLAGS;
		const bool node = i >= HEADER_NODE && i < HEADER_KEY_ID;
		struct message bad = good;

		bad.bytes[i] ^= 1U << prng_below(&rig.prng, 8);
		assert_int_equal(rig_deliver(&bad), node ? -ENOENT : -EBADMSG);
		rig_assert_dropped(format ? NTRU_DROP_MALFORMED
				   : node ? NTRU_DROP_UNKNOWN_NODE
					  : NTRU_DROP_ALTERED);
	}
	assert_int_equal(rig.operations, 1);
	assert_int_equal(rig.store.calls, 0);
	assert_int_equal(rig_deliver(&good), 0);
}

TEST(a_message_of_any_other_length_is_stopped_at_the_gate)
{
	rig_start(RIG_SET, 3);

	const struct message good = rig_send();
	struct message bad = good;

	for (bad.len = 0; bad.len < good.len + 20; bad.len++) {
		if (bad.len != good.len) {
			assert_int_equal(rig_deliver(&bad), -EBADMSG);
			rig_assert_dropped(bad.len <= 48 ? NTRU_DROP_MALFORMED : NTRU_DROP_ALTERED);
		}
	}
	assert_int_equal(rig.operations, 1);
	assert_int_equal(rig_deliver(&good), 0);
}

TEST(behind_the_gate_an_altered_message_does_not_decrypt)
{
	rig_start(RIG_SET, 4);

	const struct message good = rig_send();

	/* The counter is in the prologue, so Noise covers it too. */
	for (size_t i = HEADER_COUNTER; i < good.len - GATE_SIZE; i++) {
		struct message bad = good;

		bad.bytes[i] ^= 0x80;
		rig_regate(&bad);
		rig.gateway_flash = 0;
		assert_int_equal(rig_deliver(&bad), -EBADMSG);
		rig_assert_dropped(NTRU_DROP_UNDECRYPTABLE);
		assert_int_equal(rig_deliver(&bad), -EALREADY);
		rig_assert_dropped(NTRU_DROP_REPLAYED);
	}
}

TEST(behind_the_gate_a_short_message_is_malformed)
{
	rig_start(RIG_SET, 5);

	struct message bad = rig_send();

	for (bad.len = NTRU_LINK_MESSAGE_SIZE(EES443EP1, 0) - 1; bad.len > 48; bad.len--) {
		rig_regate(&bad);
		assert_int_equal(rig_deliver(&bad), -EBADMSG);
		rig_assert_dropped(NTRU_DROP_MALFORMED);
	}
	assert_int_equal(rig.operations, 1);
}

TEST(the_secret_is_needed_at_the_gate_and_again_behind_it)
{
	rig_start(RIG_SET, 6);

	struct message message = rig_send();

	rig.secret[31] ^= 1;
	assert_int_equal(rig_deliver(&message), -EBADMSG);
	rig_assert_dropped(NTRU_DROP_ALTERED);
	rig_regate(&message);
	assert_int_equal(rig_deliver(&message), -EBADMSG);
	rig_assert_dropped(NTRU_DROP_UNDECRYPTABLE);
}

TEST(a_gateway_picks_among_keys_of_several_sets)
{
	static uint8_t blobs[2][NTRU_PRIVATE_KEY_SIZE_MAX];
	const struct ntru_set *sets[] = {RIG_SET, NTRU_SET(EES587EP1)};
	struct ntru_private_key keys[2];

	rig_start(RIG_SET, 7);
	for (size_t i = 0; i < 2; i++) {
		assert_true(ntru_keygen(&rig.ctx, sets[i], &keys[i], blobs[i], sizeof(blobs[i])) >
			    0);
	}
	rig.gateway.keys = keys;
	rig.gateway.key_count = 2;

	struct message message = rig_send();

	assert_int_equal(rig_deliver(&message), -ENOENT);
	rig_assert_dropped(NTRU_DROP_UNKNOWN_KEY);
	assert_int_equal(rig.store.calls, 0);
	for (size_t i = 0; i < 2; i++) {
		rig.identity.gateway = keys[i].public_key;
		message = rig_send();
		assert_int_equal(rig_deliver(&message), 0);
	}
}

TEST(a_key_from_der_is_the_same_key)
{
	uint8_t der[NTRU_PUBLIC_DER_SIZE(EES443EP1)];

	rig_start(RIG_SET, 8);
	assert_int_equal(
		ntru_public_key_export(&rig.key.public_key, NTRU_FORMAT_DER, der, sizeof(der)),
		sizeof(der));
	assert_int_equal(ntru_public_key_import(&rig.identity.gateway, der, sizeof(der)), 0);
	round_trip(10);
}

TEST(a_payload_that_does_not_fit_can_be_tried_again)
{
	uint8_t small[RIG_PAYLOAD - 1];
	uint32_t node = 0;

	rig_start(RIG_SET, 9);

	const struct message message = rig_send();

	assert_int_equal(ntru_link_receive(&rig.ctx, &rig.gateway, message.bytes, message.len,
					   &node, small, sizeof(small)),
			 -ENOBUFS);
	rig_assert_dropped(NTRU_DROP_OVERSIZE);
	rig.gateway.stats = NULL;
	assert_int_equal(rig_deliver(&message), 0);
}

/* Fails each call of one kind in turn, and returns how many there are. */
static unsigned int fail_sending(struct fault *fault, int expected)
{
	const size_t size = NTRU_LINK_MESSAGE_SIZE(EES443EP1, 1);
	uint8_t *message = odd_alloc(size);

	for (unsigned int n = 1;; n++) {
		*fault = (struct fault){.fail_at = n};

		const int len =
			ntru_link_send(&rig.ctx, &rig.sender, (uint8_t[]){7}, 1, message, size);

		if (fault->calls < n) {
			assert_int_equal(len, size);
			odd_free(message);
			fault->fail_at = 0;
			return n - 1;
		}
		assert_int_equal(len, expected);
		assert_all_bytes(message, 0, size);
	}
}

TEST(a_failure_while_sending_leaves_zeros)
{
	rig_start(RIG_SET, 10);
	assert_int_equal(fail_sending(&rig.random, -ENODATA), 1);
	assert_true(fail_sending(&rig.symmetric, -EIO) > 25);
}

TEST(a_failure_while_receiving_gives_no_payload)
{
	rig_start(RIG_SET, 11);

	const struct message message = rig_send();

	for (unsigned int n = 1;; n++) {
		rig.symmetric = (struct fault){.fail_at = n};
		rig.gateway_flash = 0;

		const int err = rig_deliver(&message);

		if (rig.symmetric.calls < n) {
			assert_int_equal(err, 0);
			assert_true(n > 25);
			break;
		}
		assert_int_equal(err, -EIO);
		rig_assert_dropped(NTRU_DROP_LOCAL_ERROR);
	}
}

/* The KEM ciphertext of a node whose random bytes are the same at every boot. */
static struct message after_rollback(uint32_t counter, uint8_t payload)
{
	struct message message = {0};

	rig.prng.state = 0;
	rig.node_flash = counter;
	rig_boot(1);
	assert_true(ntru_link_send(&rig.ctx, &rig.sender, &payload, 1, message.bytes,
				   sizeof(message.bytes)) > 0);
	memmove(message.bytes, message.bytes + HEADER_SIZE, NTRU_CIPHERTEXT_SIZE(EES443EP1));
	return message;
}

TEST(repeated_randomness_repeats_a_key_only_for_the_same_message)
{
	const size_t len = NTRU_CIPHERTEXT_SIZE(EES443EP1);

	rig_start(RIG_SET, 12);

	const struct message first = after_rollback(0, 'a');

	assert_memory_equal(after_rollback(0, 'a').bytes, first.bytes, len);
	assert_memory_not_equal(after_rollback(0, 'b').bytes, first.bytes, len);
	assert_memory_not_equal(after_rollback(1, 'a').bytes, first.bytes, len);
	rig.secret[0] ^= 1;
	assert_memory_not_equal(after_rollback(0, 'a').bytes, first.bytes, len);
}

TEST(missing_arguments_are_refused)
{
	uint8_t out[NTRU_LINK_MESSAGE_SIZE_MAX(1)];
	uint32_t node = 0;

	rig_start(RIG_SET, 13);

	const struct message good = rig_send();

	assert_int_equal(ntru_link_send(NULL, &rig.sender, NULL, 0, out, sizeof(out)), -EINVAL);
	assert_int_equal(ntru_link_send(&rig.ctx, NULL, NULL, 0, out, sizeof(out)), -EINVAL);
	assert_int_equal(ntru_link_send(&rig.ctx, &rig.sender, NULL, 1, out, sizeof(out)), -EINVAL);
	assert_int_equal(ntru_link_send(&rig.ctx, &rig.sender, NULL, 0, NULL, 9999), -EINVAL);
	rig_boot(0);
	assert_int_equal(ntru_link_send(&rig.ctx, &rig.sender, NULL, 0, out, sizeof(out)), -EINVAL);
	assert_int_equal(
		ntru_link_receive(&rig.ctx, NULL, good.bytes, good.len, &node, out, sizeof(out)),
		-EINVAL);
	rig.gateway.store = NULL;
	assert_int_equal(rig_deliver(&good), -EINVAL);
}

TEST(every_cause_has_a_name)
{
	for (int cause = 0; cause <= NTRU_DROP_CAUSES; cause++) {
		assert_int_equal(ntru_link_drop_name(cause) != NULL, cause <= NTRU_DROP_REVOKED);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_set_with_exact_buffers_at_odd_addresses),
		cmocka_unit_test(payloads_from_empty_to_the_limit),
		cmocka_unit_test(a_flipped_bit_costs_no_decryption_and_no_write),
		cmocka_unit_test(a_message_of_any_other_length_is_stopped_at_the_gate),
		cmocka_unit_test(behind_the_gate_an_altered_message_does_not_decrypt),
		cmocka_unit_test(behind_the_gate_a_short_message_is_malformed),
		cmocka_unit_test(the_secret_is_needed_at_the_gate_and_again_behind_it),
		cmocka_unit_test(a_gateway_picks_among_keys_of_several_sets),
		cmocka_unit_test(a_key_from_der_is_the_same_key),
		cmocka_unit_test(a_payload_that_does_not_fit_can_be_tried_again),
		cmocka_unit_test(a_failure_while_sending_leaves_zeros),
		cmocka_unit_test(a_failure_while_receiving_gives_no_payload),
		cmocka_unit_test(repeated_randomness_repeats_a_key_only_for_the_same_message),
		cmocka_unit_test(missing_arguments_are_refused),
		cmocka_unit_test(every_cause_has_a_name),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
