/* SPDX-License-Identifier: Apache-2.0 */

/* A node and a gateway that keep their counters in the same failing flash. */

#include <string.h>

#include <zephyr/settings/settings.h>
#include <zephyr/sys/byteorder.h>
#include <zephyr/sys/crc.h>
#include <zephyr/ztest.h>

#include <ntru/zephyr.h>

#include "flash.h"
#include "os/storage/counter_store.h"
#include "os/random/seed.h"

#define NODE       7
#define COUNTER_AT 12 /* in a message */

typedef uint8_t message_t[NTRU_LINK_MESSAGE_SIZE(NTRU_DEFAULT, 1)];

static struct ntru_workspace workspace;
static struct ntru_ctx ctx;
static uint8_t secret[NTRU_LINK_SECRET_SIZE] = {1};
static struct ntru_link_identity identity = {.node = NODE, .secret = secret};
static struct ntru_link_sender sender;
static struct ntru_provision_gateway record;
static struct ntru_link_gateway gateway;
static message_t messages[10];

static void *enrol(void)
{
	static uint8_t stored[NTRU_PROVISION_GATEWAY_SIZE(NTRU_DEFAULT, 1)];
	static const uint8_t seed[NTRU_SEED_SIZE];
	uint8_t key[NTRU_PRIVATE_KEY_SIZE(NTRU_DEFAULT)];
	const struct ntru_provision_entry entry = {.node = NODE, .secret = secret};

	ctx = ntru_ctx_for(&workspace);
	zassert_true(ntru_keygen_from_seed(&ctx, NTRU_SET(NTRU_DEFAULT), seed, NULL, key,
					   sizeof(key)) > 0);
	zassert_true(ntru_provision_gateway_write(key, sizeof(key), &entry, 1, stored,
						  sizeof(stored)) > 0);
	zassert_ok(ntru_provision_gateway_read(&ctx, &record, stored, sizeof(stored)));
	identity.gateway = record.key.public_key;
	return NULL;
}

static void reset(void)
{
	power_cycle();
	zassert_ok(ntru_seed_start());
	zassert_ok(ntru_sender_init(&sender, &identity));
	zassert_ok(ntru_gateway_init(&gateway, &record, NULL));
}

static void fresh(void *fixture)
{
	secret[0] = 1;
	new_chip();
	provision_seed(0, 1);
	reset();
}

/* Returns the message's counter, or an error. */
static int64_t send(message_t message)
{
	const int len =
		ntru_link_send(&ctx, &sender, (const uint8_t *)"x", 1, message, sizeof(message_t));

	return len < 0 ? len : (int64_t)sys_get_be32(&message[COUNTER_AT]);
}

static int receive(const message_t message)
{
	uint8_t payload;
	uint32_t node;

	return ntru_link_receive(&ctx, &gateway, message, sizeof(message_t), &node, &payload, 1);
}

ZTEST_SUITE(counters, NULL, enrol, fresh, NULL, NULL);

ZTEST(counters, test_boot_send_one_and_reset_three_times)
{
	const size_t ciphertext_at = COUNTER_AT + 4;

	for (uint32_t i = 0; i < 3; i++) {
		uint32_t boot;

		zassert_ok(ntru_count_boot(&boot));
		zassert_equal(boot, i + 1);
		zassert_equal(send(messages[i]), 1 + i * CONFIG_NTRU_COUNTER_BLOCK);
		zassert_equal(receive(messages[i]), 1);
		for (uint32_t earlier = 0; earlier < i; earlier++) {
			zassert_not_equal(memcmp(&messages[i][ciphertext_at],
						 &messages[earlier][ciphertext_at], 32),
					  0);
		}
		reset();
	}
}

ZTEST(counters, test_two_below_the_limit)
{
	zassert_ok(sender.reserve(sender.user, UINT32_MAX - 2));
	reset();
	zassert_equal(send(messages[0]), UINT32_MAX - 1);
	zassert_equal(send(messages[1]), UINT32_MAX);
	zassert_equal(send(messages[2]), -EOVERFLOW);
	zassert_equal(receive(messages[1]), 1);
	reset();
	zassert_equal(send(messages[2]), -EOVERFLOW);
	zassert_equal(receive(messages[1]), -EALREADY);
}

ZTEST(counters, test_a_replay_after_a_reset_of_the_gateway)
{
	ARRAY_FOR_EACH(messages, i) {
		zassert_equal(send(messages[i]), i + 1);
		zassert_equal(receive(messages[i]), 1);
	}
	reset();

	const uint32_t steps = flash.steps;

	zassert_equal(receive(messages[4]), -EALREADY);
	zassert_equal(receive(messages[9]), -EALREADY);
	zassert_equal(flash.steps, steps, "a replay wore the flash");
	zassert_true(send(messages[0]) > 10);
	zassert_equal(receive(messages[0]), 1);
}

ZTEST(counters, test_a_new_enrolment_has_counters_of_its_own)
{
	zassert_equal(send(messages[0]), 1);
	secret[0] = 2;
	reset();
	zassert_equal(send(messages[0]), 1);
	secret[0] = 1;
	reset();
	zassert_equal(send(messages[0]), 1 + CONFIG_NTRU_COUNTER_BLOCK);
}

/* The highest values that the stores have promised to remember. */
struct promised {
	uint32_t boot;
	uint32_t reserved;
	uint32_t received;
};

/* One boot's writes, through the callbacks that the link uses. False if the power failed. */
static bool use_stores(struct promised *promised)
{
	struct ntru_link_peer peer;
	uint32_t boot;

	if (ntru_count_boot(&boot) != 0) {
		return false;
	}
	zassert_true(boot > promised->boot);
	promised->boot = boot;

	if (ntru_sender_init(&sender, &identity) != 0 ||
	    gateway.find(gateway.user, NODE, &peer) != 0 || flash.off) {
		return false;
	}
	zassert_true(sender.reserved >= promised->reserved);
	zassert_true(peer.counter >= promised->received);

	if (sender.reserve(sender.user, sender.reserved + 1) != 0) {
		return false;
	}
	promised->reserved = sender.reserved + 1;
	if (gateway.store(gateway.user, NODE, peer.counter + 1) != 0) {
		return false;
	}
	promised->received = peer.counter + 1;
	return true;
}

ZTEST(counters, test_a_power_cut_at_every_step)
{
	const int rounds = 20;
	struct promised promised = {0};

	new_chip();
	for (int i = 0; i < rounds; i++) {
		zassert_true(use_stores(&promised));
	}
	zassert_true(flash.erases > 4, "the store did not go round its pages");

	const uint32_t steps = flash.steps;

	for (uint32_t trial = 0; trial < steps * TEARS; trial++) {
		promised = (struct promised){0};
		new_chip();
		flash.cut_at = 1 + trial / TEARS;
		flash.tear = trial % TEARS;
		while (use_stores(&promised)) {
		}
		zassert_true(flash.off, "trial %u", trial);
		for (int i = 0; i < rounds; i++) {
			power_cycle();
			zassert_true(use_stores(&promised), "trial %u, boot %d", trial, i);
		}
	}
}

ZTEST(counters, test_a_store_that_will_not_mount)
{
	uint32_t boot;

	zassert_equal(send(messages[0]), 1);
	power_cycle();
	memset(&flash.cells[PARTITION_OFFSET(storage_partition)], 0,
	       PARTITION_SIZE(storage_partition));

	zassert_equal(ntru_count_boot(&boot), -EIO);
	zassert_equal(ntru_sender_init(&sender, &identity), -EIO);
	zassert_equal(send(messages[1]), -EINVAL);
	zassert_equal(ntru_gateway_init(&gateway, &record, NULL), -EIO);
	zassert_equal(receive(messages[0]), -EIO);
	zassert_equal(flash.steps, 0, "the store was formatted");
}

ZTEST(counters, test_nothing_is_sent_or_accepted_unless_it_was_stored)
{
	for (int i = 0; i < CONFIG_NTRU_COUNTER_BLOCK; i++) {
		zassert_equal(send(messages[0]), i + 1);
	}
	flash.ignores_writes = true;
	zassert_equal(send(messages[1]), -EIO);
	zassert_equal(receive(messages[0]), -EIO);
}

ZTEST(counters, test_a_store_that_cannot_be_read_starts_no_counter_again)
{
	zassert_equal(send(messages[0]), 1);
	zassert_equal(receive(messages[0]), 1);
	flash.unreadable = true;
	zassert_equal(ntru_sender_init(&sender, &identity), -EIO);
	zassert_equal(receive(messages[0]), -EIO);
	reset();
	zassert_equal(receive(messages[0]), -EALREADY);
	zassert_equal(send(messages[0]), 1 + CONFIG_NTRU_COUNTER_BLOCK);
}

ZTEST(counters, test_no_flipped_bit_sets_a_counter_back)
{
	static uint8_t before[FLASH_SIZE];
	const size_t start = PARTITION_OFFSET(storage_partition);

	/* From the first entries until the store has gone round its pages. */
	for (uint32_t boots = 1; boots <= 40; boots++) {
		uint32_t boot;

		zassert_ok(ntru_count_boot(&boot));
		if (boots % 13 != 1) {
			continue;
		}
		memcpy(before, flash.cells, sizeof(before));
		for (size_t bit = 8 * start; bit < 8 * FLASH_SIZE; bit++) {
			flash.cells[bit / 8] ^= BIT(bit % 8);
			power_cycle();

			const int err = ntru_counter_load(NTRU_COUNTER_BOOTS, &boot);

			zassert_true(err == 0 && boot == boots, "boot %u, byte %zu: error %d, %u",
				     boots, bit / 8 - start, err, boot);
			memcpy(flash.cells, before, sizeof(before));
		}
		power_cycle();
	}
}

ZTEST(counters, test_the_stored_format)
{
	/* Version 1, 0x01020304, and the low bytes of zlib's CRC-32 of those five. */
	uint8_t stored[] = {1, 4, 3, 2, 1, 0xB7, 0xA5, 0x57};
	uint32_t value = 0;

	zassert_ok(settings_save_one("ntru/boots", stored, sizeof(stored)));
	zassert_ok(ntru_count_boot(&value));
	zassert_equal(value, 0x01020305);

	/* With no twin, as in a store of version 1. */
	zassert_ok(settings_delete("ntru/boots/2"));
	zassert_ok(settings_save_one("ntru/boots", stored, sizeof(stored) - 1));
	zassert_equal(ntru_count_boot(&value), -EBADMSG);
	stored[4] = 0;
	zassert_ok(settings_save_one("ntru/boots", stored, sizeof(stored)));
	zassert_equal(ntru_count_boot(&value), -EBADMSG);
	stored[0] = 2;
	sys_put_le24(crc32_ieee(stored, 5), &stored[5]);
	zassert_ok(settings_save_one("ntru/boots", stored, sizeof(stored)));
	zassert_equal(ntru_count_boot(&value), -ENOTSUP);

	zassert_ok(ntru_counter_store("ntru/boots", UINT32_MAX));
	zassert_equal(ntru_count_boot(&value), -EOVERFLOW);
}
