/* SPDX-License-Identifier: Apache-2.0 */

/* A gateway (end 0) and nodes 1 to 3, each with a channel over the same air. */

#include "air.h"

#include <stdio.h>

#include "link/common/message.h"

#define LONGEST  (NTRU_FRAGMENT_COUNT_MAX * 14)
#define PATIENCE (250 * 16)
#define LOG_MAX  1024

static struct end {
	struct ntru_channel channel;
	struct ntru_reassembly reassemblies[3];
	struct ntru_dispatch dispatches[2];
	uint8_t in[3][LONGEST];
	uint8_t out[2][64];
	unsigned int arrivals;
	uint8_t from;
	size_t len;
	uint8_t last[LONGEST];
} ends[AIR_STATIONS];

static struct ntru_channel *const gateway = &ends[0].channel;
static struct ntru_channel *const node = &ends[1].channel;
static const struct ntru_address to_node = {1, {1}};
static uint8_t text[LONGEST + 1];

static struct packet seen[LOG_MAX];
static size_t seen_count;

static int secret_of(void *user, uint32_t id, uint8_t *secret)
{
	(void)user;
	memset(secret, (int)id, NTRU_LINK_SECRET_SIZE);
	return id > 0 && id < AIR_STATIONS ? 0 : -ENOENT;
}

static void boot(unsigned int i)
{
	struct end *end = &ends[i];

	memset(end, 0, sizeof(*end));
	end->channel = (struct ntru_channel){
		.transport = &air.stations[i].transport,
		.gateway = i == 0,
		.now = air_now,
		.secret = secret_of,
		.reassemblies = end->reassemblies,
		.reassembly_count = 1,
		.dispatches = end->dispatches,
		.dispatch_count = 2,
	};
	for (size_t j = 0; j < 3; j++) {
		end->reassemblies[j] =
			(struct ntru_reassembly){.buffer = end->in[j], .size = LONGEST};
	}
	for (size_t j = 0; j < 2; j++) {
		end->dispatches[j] =
			(struct ntru_dispatch){.buffer = end->out[j], .size = 64, .borrow = true};
	}
}

static void start(size_t mtu, uint64_t seed)
{
	air_start(mtu, seed);
	for (unsigned int i = 0; i < AIR_STATIONS; i++) {
		boot(i);
	}
	prng_fill(&air.prng, text, sizeof(text));
	text[0] = LINK_VERSION;
	text[1] = text[2] = TYPE_SEALED;
	seen_count = 0;
}

static void drain(unsigned int i)
{
	do {
		struct ntru_address from;
		uint8_t *message;
		const int len = ntru_channel_receive(&ends[i].channel, &from, &message, 0);

		if (len != -EAGAIN) {
			assert_in_range(len, 1, LONGEST);
			ends[i].arrivals++;
			ends[i].from = from.bytes[0];
			ends[i].len = (size_t)len;
			memcpy(ends[i].last, message, ends[i].len);
		}
	} while (air.stations[i].waiting > 0);
}

/* Runs until nobody has anything to send. */
static void settle(void)
{
	for (int turns = 0;; turns++) {
		bool busy = false;

		assert_true(turns < 20000);
		for (unsigned int i = 0; i < AIR_STATIONS; i++) {
			drain(i);
		}
		for (unsigned int i = 0; i < AIR_STATIONS; i++) {
			busy |= air.stations[i].waiting > 0 ||
				ntru_channel_sending(&ends[i].channel);
		}
		if (!busy) {
			return;
		}
		air.now += 10;
	}
}

static void assert_got(unsigned int i, unsigned int arrivals, const uint8_t *message, size_t len)
{
	assert_int_equal(ends[i].arrivals, arrivals);
	assert_int_equal(ends[i].len, len);
	assert_memory_equal(ends[i].last, message, len);
}

static void send_up(size_t len)
{
	assert_int_equal(ntru_channel_send(node, 1, NULL, text, len), 0);
}

static bool record(const struct packet *packet)
{
	assert_true(seen_count < LOG_MAX);
	seen[seen_count++] = *packet;
	return false;
}

static int index_of(const struct packet *packet)
{
	return packet->bytes[0] < 0x80 ? -1 : (packet->bytes[0] & 1) << 8 | packet->bytes[1];
}

static bool lose_odd_fragments(const struct packet *packet)
{
	record(packet);
	return index_of(packet) % 2 == 1;
}

/* Leaves node 1 with a message of 10 fragments of which the gateway has 5, and the air empty. */
static void stall(void)
{
	air.watch = lose_odd_fragments;
	send_up(140);
	drain(0);
	drain(1);
	drain(0);
	air_flush(1);
	air.watch = NULL;
}

/* The stalled message must arrive, for the price of the five fragments that it lacks. */
static void assert_resumes(void)
{
	settle();
	assert_got(0, 1, text, 140);
	assert_int_equal(node->stats.fragments_sent, 15);
}

TEST(a_message_that_fits_travels_as_it_is)
{
	start(20, 1);
	*node = (struct ntru_channel){.transport = node->transport, .now = air_now};
	air.watch = record;
	send_up(20);
	settle();
	assert_got(0, 1, text, 20);
	assert_int_equal(seen_count, 1);
	assert_memory_equal(seen[0].bytes, text, 20);
	assert_int_equal(ntru_channel_send(node, 1, NULL, text, 21), -EMSGSIZE);
}

TEST(a_message_may_start_with_any_byte)
{
	start(20, 1);
	for (unsigned int first = 0; first < 256; first++) {
		text[0] = (uint8_t)first;
		send_up(1 + first % 20);
		settle();
		assert_got(0, first + 1, text, 1 + first % 20);
	}
}

TEST(every_length_arrives_both_ways)
{
	static const size_t mtus[] = {20, 21, 23, 244, 261, 262, 514, 1232};

	for (size_t i = 0; i < sizeof(mtus) / sizeof(*mtus); i++) {
		unsigned int count = 0;

		start(mtus[i], i);
		for (size_t len = 1; len <= LONGEST; len += len < 530 ? 1 : 3319) {
			send_up(len);
			assert_int_equal(ntru_channel_send(gateway, 1, &to_node, text + 1, len), 0);
			settle();
			assert_got(0, ++count, text, len);
			assert_got(1, count, text + 1, len);
			assert_int_equal(ends[0].from, 1);
		}
		assert_int_equal(ends[0].len, LONGEST);
	}
}

TEST(unfit_arguments_are_refused)
{
	uint8_t *message;

	start(20, 1);
	assert_int_equal(ntru_channel_send(node, 1, NULL, text, 0), -EMSGSIZE);
	assert_int_equal(ntru_channel_send(node, 1, NULL, text, LONGEST + 1), -EMSGSIZE);
	assert_int_equal(ntru_channel_send(node, 1, NULL, text, 65536 + 30), -EMSGSIZE);
	assert_int_equal(ntru_channel_send(node, 9, NULL, text, 30), -ENOENT);
	assert_int_equal(ntru_channel_send(node, 1, NULL, NULL, 30), -EINVAL);
	assert_int_equal(ntru_channel_send(NULL, 1, NULL, text, 30), -EINVAL);
	assert_int_equal(ntru_channel_receive(NULL, NULL, &message, 0), -EINVAL);
	assert_int_equal(ntru_channel_receive(node, NULL, NULL, 0), -EINVAL);
	node->secret = NULL;
	assert_int_equal(ntru_channel_send(node, 1, NULL, text, 30), -EINVAL);
	node->transport->mtu = 19;
	assert_int_equal(ntru_channel_send(node, 1, NULL, text, 10), -EINVAL);
	assert_false(ntru_channel_sending(node));
	assert_int_equal(air.sent, 0);
}

static unsigned int lost_fragments;

static bool lose_some_fragments(const struct packet *packet)
{
	const bool lose = index_of(packet) >= 0 && prng_below(&air.prng, 100) < 30;

	lost_fragments += lose;
	return lose;
}

TEST(only_the_missing_fragments_are_sent_again)
{
	for (uint64_t seed = 0; seed < 20; seed++) {
		start(20, seed);
		lost_fragments = 0;
		air.watch = lose_some_fragments;
		air.repeats = 30; /* a repeated request must not cause a second burst */
		send_up(14 * 150);
		send_up(14 * 150); /* nor must a sender that repeats itself */
		settle();
		assert_got(0, 1, text, 14 * 150);
		assert_true(lost_fragments > 0);
		assert_int_equal(node->stats.fragments_sent, 150 + lost_fragments);
	}
}

TEST(a_handshake_survives_loss_repeats_and_reordering)
{
	uint32_t packets = 0;

	for (uint64_t seed = 0; seed < 100; seed++) {
		start(20, seed);
		air.loss = 30;
		air.repeats = air.reorders = 10;
		/* A sender may give up. It then sends the message again, as a session does. */
		for (int tries = 0; tries < 2 && ends[0].arrivals == 0; tries++) {
			send_up(1669);
			settle();
		}
		assert_got(0, 1, text, 1669);
		packets += air.sent;
	}
	print_message("1,669 bytes at MTU 20 and 30 %% loss: %u packets\n", packets / 100);
	assert_in_range(packets / 100, 120, 250);
}

static unsigned int victim;

static bool lose_the_victim(const struct packet *packet)
{
	(void)packet;
	return air.sent == victim;
}

TEST(any_one_packet_may_be_lost)
{
	/* Two offers, two requests, ten fragments, and the confirmation. */
	for (victim = 1; victim <= 15; victim++) {
		start(20, 1);
		air.watch = lose_the_victim;
		send_up(140);
		settle();
		assert_int_equal(air.lost, 1);
		assert_got(0, 1, text, 140);
		assert_in_range(node->stats.fragments_sent, 10, 11);
		assert_int_equal(node->stats.abandoned, 0);
	}
}

static bool reset_the_gateway(const struct packet *packet)
{
	if (index_of(packet) == (int)victim && ends[0].reassemblies[0].transfer.phase != 0) {
		air.watch = NULL;
		air_flush(0);
		boot(0);
	}
	return false;
}

TEST(the_receiver_may_reset_at_any_fragment)
{
	for (victim = 0; victim < 100; victim++) {
		start(20, 1);
		air.watch = reset_the_gateway;
		send_up(1400);
		settle();
		assert_null(air.watch);
		assert_got(0, 1, text, 1400);
	}
}

TEST(a_sender_that_resets_continues_the_same_message)
{
	start(20, 1);
	stall();
	boot(1);
	send_up(140);
	settle();
	assert_got(0, 1, text, 140);
	assert_int_equal(node->stats.fragments_sent, 5);
}

TEST(a_message_that_is_sent_again_arrives_again)
{
	start(20, 1);
	for (unsigned int count = 1; count <= 3; count++) {
		send_up(100);
		settle();
		assert_got(0, count, text, 100);
	}
}

TEST(an_altered_packet_changes_nothing)
{
	start(20, 1);
	stall();

	const struct end before[2] = {ends[0], ends[1]};
	const uint32_t sent = air.sent;
	uint32_t count = 0;

	for (size_t i = 0; i < seen_count; i++) {
		const unsigned int to = seen[i].from == 0;

		/* Each bit flipped, each shorter length, and one byte more. */
		for (size_t change = 0; change < 9 * seen[i].len; change++) {
			struct packet packet = seen[i];

			if (change < 8 * packet.len) {
				packet.bytes[change / 8] ^= (uint8_t)(1 << change % 8);
			} else {
				packet.len = change > 8 * packet.len ? change % packet.len : 21;
			}
			if (packet.bytes[0] >=
			    0x40) { /* others are for the layer above to refuse */
				air_put(to, &packet);
				drain(to);
				count++;
			}
		}
	}
	assert_int_equal(air.sent, sent);
	assert_int_equal(gateway->stats.refused + node->stats.refused, count);
	assert_memory_equal(ends[0].reassemblies, before[0].reassemblies,
			    sizeof(ends->reassemblies));
	assert_memory_equal(ends[0].in, before[0].in, sizeof(ends->in));
	assert_memory_equal(ends[1].dispatches, before[1].dispatches, sizeof(ends->dispatches));
	assert_resumes();
}

TEST(noise_changes_nothing)
{
	start(20, 1);
	stall();
	for (unsigned int i = 0; i < 20000; i++) {
		struct packet packet = {.len = 1 + prng_below(&air.prng, i % 4 < 2 ? 21 : 300)};

		prng_fill(&air.prng, packet.bytes, packet.len);
		packet.bytes[0] |= packet.bytes[0] < 0x40 ? 0x40 : 0;
		air_put(i % 2, &packet);
		drain(i % 2);
	}
	assert_int_equal(gateway->stats.refused + node->stats.refused, 20000);
	assert_resumes();
}

static int wrong_secret(void *user, uint32_t id, uint8_t *secret)
{
	return secret_of(user, id + 1, secret);
}

TEST(no_other_sender_evicts_a_reassembly)
{
	start(20, 1);
	stall();

	ends[2].channel.secret = wrong_secret;
	assert_int_equal(ntru_channel_send(&ends[2].channel, 1, NULL, text, 50), 0);
	drain(0);
	assert_int_equal(gateway->stats.refused, 1);
	boot(2);

	/* An enrolled node has to wait its turn, and then gets it. */
	assert_int_equal(ntru_channel_send(&ends[3].channel, 3, NULL, text, 50), 0);
	drain(0);
	assert_int_equal(gateway->stats.no_room, 1);
	settle();
	assert_got(0, 2, text, 50);
	assert_int_equal(ends[0].from, 3);
	assert_int_equal(node->stats.fragments_sent, 15);
}

TEST(an_old_message_of_the_same_node_does_not_evict_a_reassembly)
{
	start(20, 1);
	air.watch = record;
	send_up(90);
	settle();

	const size_t old = seen_count;

	ends[0].arrivals = node->stats.fragments_sent = 0;
	stall();
	for (size_t i = 0; i < old; i++) {
		air_put(seen[i].from == 0, &seen[i]);
	}
	assert_resumes();
}

TEST(a_clean_link_refuses_nothing)
{
	start(20, 1);
	for (size_t len = 60; len < 64; len++) {
		assert_int_equal(ntru_channel_send(gateway, 1, &to_node, text, len), 0);
		assert_int_equal(ntru_channel_send(gateway, 1, &to_node, text, len - 30), 0);
		send_up(len);
		settle();
	}
	assert_int_equal(ends[0].arrivals + ends[1].arrivals, 12);
	assert_int_equal(gateway->stats.refused + node->stats.refused, 0);
	/* A late request is checked with a key that is made again for it. */
	for (size_t i = 0; i < 4; i++) {
		assert_all_bytes(ends[i / 2].dispatches[i % 2].transfer.key, 0, 32);
	}
}

TEST(a_packet_is_not_valid_in_the_other_direction)
{
	start(20, 1);
	stall();
	assert_int_equal(ntru_channel_send(gateway, 1, &to_node, text, 140), 0);
	air_flush(1);
	for (size_t i = 0; i < seen_count; i++) {
		air_put(seen[i].from, &seen[i]);
	}
	drain(0);
	drain(1);
	assert_int_equal(gateway->stats.refused + node->stats.refused, seen_count);
}

TEST(repeated_requests_do_not_keep_a_sender_awake)
{
	start(20, 1);
	air.watch = lose_odd_fragments;
	send_up(140);
	settle();
	assert_int_equal(node->stats.abandoned, 1);
	assert_int_equal(node->stats.fragments_sent, 10 + 5 * 17);
}

TEST(both_ends_time_out_and_forget_their_keys)
{
	uint8_t *message;

	start(20, 1);
	node->retry_ms = 250; /* which then does not grow */
	stall();
	air.loss = 100;

	const uint64_t began = air.now;

	assert_int_equal(ntru_channel_receive(node, NULL, &message, PATIENCE - 1), -EAGAIN);
	assert_int_equal(air.now - began, PATIENCE - 1);
	drain(0);
	assert_true(ntru_channel_sending(node));
	assert_int_equal(gateway->stats.expired, 0);

	air.now++;
	drain(0);
	drain(1);
	assert_false(ntru_channel_sending(node));
	assert_int_equal(node->stats.packets_sent, 1 + 10 + 16);
	assert_int_equal(node->stats.abandoned, 1);
	assert_int_equal(gateway->stats.expired, 1);
	assert_all_bytes(ends[0].reassemblies[0].transfer.key, 0, 32);
	assert_all_bytes(ends[1].dispatches[0].transfer.key, 0, 32);
}

TEST(a_message_longer_than_the_receivers_buffer_is_never_sent)
{
	start(20, 1);
	ends[0].reassemblies[0].size = 99;
	send_up(100);
	settle();
	assert_int_equal(node->stats.fragments_sent, 0);
	assert_int_equal(node->stats.abandoned, 1);
	assert_int_equal(gateway->stats.no_room, 16);
	send_up(99);
	settle();
	assert_got(0, 1, text, 99);
}

TEST(nodes_share_a_gateway)
{
	start(20, 1);
	gateway->reassembly_count = 2;
	air.reorders = 50;
	for (unsigned int i = 1; i < AIR_STATIONS; i++) {
		assert_int_equal(ntru_channel_send(&ends[i].channel, i, NULL, text, 1000), 0);
	}
	settle();
	assert_got(0, 3, text, 1000);
	assert_true(gateway->stats.no_room > 0);
}

TEST(a_node_takes_a_free_slot_first_and_never_more_than_two)
{
	start(20, 1);
	gateway->reassembly_count = 3;
	send_up(140);
	drain(0);

	/* Further offers in its name, as replays would be, before its first fragment is in. */
	assert_int_equal(ntru_channel_send(&ends[2].channel, 1, NULL, text, 50), 0);
	drain(0);
	air.watch = lose_odd_fragments;
	for (unsigned int i = 1; i <= 2; i++) {
		drain(i);
		drain(0);
	}
	air.watch = NULL;
	assert_int_equal(gateway->stats.refused + gateway->stats.no_room, 0);
	boot(2);
	assert_int_equal(ntru_channel_send(&ends[2].channel, 1, NULL, text, 60), 0);
	drain(0);
	assert_int_equal(gateway->stats.no_room, 1);
	assert_int_equal(ntru_channel_send(&ends[3].channel, 3, NULL, text, 70), 0);
	drain(0);
	assert_int_equal(gateway->stats.no_room, 1);
}

TEST(notices_that_nobody_takes_delay_no_message)
{
	const struct ntru_address silent = {1, {3}};
	uint8_t notice[44] = {LINK_VERSION, TYPE_NOTICE};

	/* In the name of the same node, and then of others. */
	for (uint32_t first = 1; first <= 2; first++) {
		start(20, 1);
		ends[3].channel.reassembly_count = 0;
		for (notice[2] = 0; notice[2] < 10; notice[2]++) {
			assert_int_equal(ntru_channel_send(gateway, first + notice[2] % 2, &silent,
							   notice, sizeof(notice)),
					 0);
		}
		assert_int_equal(ntru_channel_send(gateway, 1, &to_node, text, 50), 0);
		assert_int_equal(ntru_channel_send(gateway, 1, &to_node, text, 60), 0);
		assert_int_equal(ntru_channel_send(gateway, 1, &silent, notice, sizeof(notice)),
				 -EBUSY);
		for (int turns = 0; turns < 10; turns++) { /* with no time passing */
			drain(1);
			drain(0);
		}
		assert_got(1, 2, text, 60);
	}
}

TEST(messages_for_one_node_take_turns_and_are_copied)
{
	uint8_t message[60];

	start(20, 1);
	for (size_t i = 0; i < 3; i++) {
		memcpy(message, text + i, sizeof(message));
		assert_int_equal(ntru_channel_send(gateway, 1, &to_node, message, sizeof(message)),
				 i < 2 ? 0 : -EBUSY);
	}
	assert_int_equal(air.sent, 1);
	settle();
	assert_got(1, 2, text + 1, sizeof(message));
	assert_int_equal(gateway->stats.fragments_sent, 10);
}

TEST(a_borrowed_message_ends_when_its_memory_is_used_again)
{
	start(20, 1);
	send_up(100);
	text[50]++;
	send_up(100);
	settle();
	assert_got(0, 1, text, 100);
	assert_int_equal(node->stats.abandoned, 1);
}

/* Made from docs/reference/transports.md, with Python's hmac. */
TEST(the_packets_are_those_of_the_manual)
{
	static const char *const packets[] = {
		"40000000017984bdd400160e626533bf6f5be8ba",
		"50390000030000000000000069bce5b2bf959f4b",
		"f200012072656164696e672074686174af6b7039",
		"f201206973206c6f6e6779df44fa",
		"41000000017984bdd400160e94c2a5aa8fea49e0",
		"5039000200000000000000003c34416ffc8a6ef6",
		"513900020000000000000000638f5c19421e34c3",
	};
	static const uint8_t message[] = "\1 reading that is long";

	start(20, 1);
	air.watch = record;
	assert_int_equal(ntru_channel_send(node, 1, NULL, message, sizeof(message) - 1), 0);
	settle();
	assert_int_equal(seen_count, sizeof(packets) / sizeof(*packets));
	for (size_t i = 0; i < seen_count; i++) {
		char hex[41] = "";

		for (size_t j = 0; j < seen[i].len; j++) {
			assert_int_equal(snprintf(hex + 2 * j, 3, "%02x", seen[i].bytes[j]), 2);
		}
		assert_string_equal(hex, packets[i]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_message_that_fits_travels_as_it_is),
		cmocka_unit_test(a_message_may_start_with_any_byte),
		cmocka_unit_test(every_length_arrives_both_ways),
		cmocka_unit_test(unfit_arguments_are_refused),
		cmocka_unit_test(only_the_missing_fragments_are_sent_again),
		cmocka_unit_test(a_handshake_survives_loss_repeats_and_reordering),
		cmocka_unit_test(any_one_packet_may_be_lost),
		cmocka_unit_test(the_receiver_may_reset_at_any_fragment),
		cmocka_unit_test(a_sender_that_resets_continues_the_same_message),
		cmocka_unit_test(a_message_that_is_sent_again_arrives_again),
		cmocka_unit_test(an_altered_packet_changes_nothing),
		cmocka_unit_test(noise_changes_nothing),
		cmocka_unit_test(no_other_sender_evicts_a_reassembly),
		cmocka_unit_test(an_old_message_of_the_same_node_does_not_evict_a_reassembly),
		cmocka_unit_test(a_clean_link_refuses_nothing),
		cmocka_unit_test(a_packet_is_not_valid_in_the_other_direction),
		cmocka_unit_test(repeated_requests_do_not_keep_a_sender_awake),
		cmocka_unit_test(both_ends_time_out_and_forget_their_keys),
		cmocka_unit_test(a_message_longer_than_the_receivers_buffer_is_never_sent),
		cmocka_unit_test(nodes_share_a_gateway),
		cmocka_unit_test(a_node_takes_a_free_slot_first_and_never_more_than_two),
		cmocka_unit_test(notices_that_nobody_takes_delay_no_message),
		cmocka_unit_test(messages_for_one_node_take_turns_and_are_copied),
		cmocka_unit_test(a_borrowed_message_ends_when_its_memory_is_used_again),
		cmocka_unit_test(the_packets_are_those_of_the_manual),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
