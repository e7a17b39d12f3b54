/* SPDX-License-Identifier: Apache-2.0 */

#include "rig.h"

#include <ntru/provision.h>

#include "store/record.h"

#define KEY_LEN NTRU_PRIVATE_KEY_SIZE(EES443EP1)

enum kind {
	NODE,
	SEED,
	GATEWAY,
	KINDS,
};

static const size_t sizes[KINDS] = {
	NTRU_PROVISION_NODE_SIZE(EES443EP1),
	NTRU_PROVISION_SEED_SIZE,
	NTRU_PROVISION_GATEWAY_SIZE(EES443EP1, 2),
};

static uint8_t flash[0x8000];
static struct ntru_link_identity identity;
static struct ntru_provision_seed seed;
static struct ntru_provision_gateway gateway;

static int write_record(enum kind kind, uint8_t *out, size_t size)
{
	const struct ntru_provision_entry entries[] = {{1, rig.blob}, {RIG_NODE, rig.secret}};

	switch (kind) {
	case NODE:
		return ntru_provision_node_write(&rig.identity, out, size);
	case SEED:
		return ntru_provision_seed_write(&(struct ntru_provision_seed){7, rig.secret}, out,
						 size);
	default:
		return ntru_provision_gateway_write(rig.blob, KEY_LEN, entries, 2, out, size);
	}
}

static int read_record(enum kind kind, const uint8_t *data, size_t size)
{
	switch (kind) {
	case NODE:
		return ntru_provision_node_read(&identity, data, size);
	case SEED:
		return ntru_provision_seed_read(&seed, data, size);
	default:
		return ntru_provision_gateway_read(&rig.ctx, &gateway, data, size);
	}
}

static void program(enum kind kind)
{
	memset(flash, 0xff, sizeof(flash));
	assert_int_equal(write_record(kind, flash, sizeof(flash)), sizes[kind]);
}

static void mend_checksum(size_t size)
{
	ntru_crc32_put(flash + size - 4, ntru_crc32(0, flash, size - 4));
}

TEST(records_read_back_from_a_whole_partition)
{
	const uint8_t *secret = NULL;

	rig_start(RIG_SET, 1);
	program(NODE);
	assert_int_equal(read_record(NODE, flash, sizeof(flash)), 0);
	assert_int_equal(identity.node, RIG_NODE);
	assert_memory_equal(identity.secret, rig.secret, sizeof(rig.secret));
	assert_memory_equal(identity.gateway.fingerprint, rig.key.public_key.fingerprint, 32);

	program(SEED);
	assert_int_equal(read_record(SEED, flash, sizeof(flash)), 0);
	assert_int_equal(seed.generation, 7);
	assert_memory_equal(seed.seed, rig.secret, NTRU_SEED_SIZE);

	program(GATEWAY);
	assert_int_equal(read_record(GATEWAY, flash, sizeof(flash)), 0);
	assert_int_equal(ntru_provision_gateway_find(&gateway, RIG_NODE, &secret), 1);
	assert_memory_equal(secret, rig.secret, sizeof(rig.secret));

	const struct message message = rig_send();

	rig.gateway.keys = &gateway.key;
	assert_int_equal(rig_deliver(&message), 0);
}

TEST(every_size_up_to_the_exact_one)
{
	rig_start(RIG_SET, 2);
	for (enum kind kind = 0; kind < KINDS; kind++) {
		program(kind);
		for (size_t size = 0; size <= sizes[kind]; size++) {
			const bool whole = size == sizes[kind];
			uint8_t *buffer = odd_alloc(size);

			assert_int_equal(write_record(kind, buffer, size),
					 whole ? (int)size : -ENOBUFS);
			memcpy(buffer, flash, size);
			assert_int_equal(read_record(kind, buffer, size), whole      ? 0
									  : size < 4 ? -ENOENT
										     : -EBADMSG);
			odd_free(buffer);
		}
	}
}

TEST(a_flipped_bit_or_a_cut_write_is_noticed)
{
	rig_start(RIG_SET, 3);
	for (enum kind kind = 0; kind < KINDS; kind++) {
		program(kind);
		for (size_t i = sizes[kind]; i-- > 0;) {
			flash[i] ^= 1U << (i % 8);
			assert_int_equal(read_record(kind, flash, sizeof(flash)),
					 i < 4 ? -ENOENT : -EBADMSG);
			flash[i] ^= 1U << (i % 8);
		}
		for (size_t i = sizes[kind] - 1; i-- > 0;) {
			memset(flash + i, 0xff, sizes[kind] - i);
			assert_int_equal(read_record(kind, flash, sizeof(flash)),
					 i < 4 ? -ENOENT : -EBADMSG);
		}
	}
}

TEST(another_kind_and_a_later_version_are_told_apart)
{
	rig_start(RIG_SET, 4);
	for (enum kind kind = 0; kind < KINDS; kind++) {
		program(kind);
		assert_int_equal(read_record((kind + 1) % KINDS, flash, sizeof(flash)), -EBADMSG);
		flash[4] = 2;
		mend_checksum(sizes[kind]);
		assert_int_equal(read_record(kind, flash, sizeof(flash)), -ENOTSUP);
	}
}

TEST(a_good_checksum_does_not_excuse_a_bad_body)
{
	/* The key's length, the count, the key's secret, and the order of the list. */
	static const size_t places[] = {0, 1, 2, 3, 4 + KEY_LEN - 10, 4 + KEY_LEN};

	rig_start(RIG_SET, 5);
	for (size_t i = 0; i < sizeof(places) / sizeof(places[0]); i++) {
		program(GATEWAY);
		flash[RECORD_BODY + places[i]] ^= 0x40;
		mend_checksum(sizes[GATEWAY]);
		assert_int_equal(read_record(GATEWAY, flash, sizeof(flash)), -EBADMSG);
		assert_int_equal(gateway.node_count, 0);
	}
	for (enum kind kind = 0; kind < KINDS; kind++) {
		for (size_t len = 0; len < sizes[kind] - RECORD_ENVELOPE; len++) {
			program(kind);

			const size_t size = ntru_record_close(flash, flash[5], len);
			uint8_t *buffer = memcpy(odd_alloc(size), flash, size);

			assert_int_equal(read_record(kind, buffer, size), -EBADMSG);
			odd_free(buffer);
		}
	}
}

TEST(the_longest_list_finds_every_node_and_no_other)
{
	static struct ntru_provision_entry entries[NTRU_PROVISION_NODES_MAX + 1];
	const size_t most = NTRU_PROVISION_NODES_MAX;
	const uint8_t *secret = NULL;

	rig_start(NTRU_SET(EES1499EP1), 6);
	for (size_t i = 0; i <= most; i++) {
		entries[i] = (struct ntru_provision_entry){i * 5000000, rig.blob + i};
	}
	assert_int_equal(ntru_provision_gateway_write(rig.blob, sizeof(rig.blob), entries, most + 1,
						      flash, sizeof(flash)),
			 -EMSGSIZE);
	assert_int_equal(ntru_provision_gateway_write(rig.blob, sizeof(rig.blob), entries, most,
						      flash, sizeof(flash)),
			 NTRU_PROVISION_GATEWAY_SIZE(EES1499EP1, most));
	assert_int_equal(read_record(GATEWAY, flash, sizeof(flash)), 0);
	for (size_t i = 0; i < most; i++) {
		assert_int_equal(ntru_provision_gateway_find(&gateway, entries[i].node, &secret),
				 i);
		assert_memory_equal(secret, entries[i].secret, NTRU_LINK_SECRET_SIZE);
		assert_int_equal(
			ntru_provision_gateway_find(&gateway, entries[i].node + 1, &secret),
			-ENOENT);
	}
	entries[1].node = entries[0].node;
	assert_int_equal(ntru_provision_gateway_write(rig.blob, sizeof(rig.blob), entries, 2, flash,
						      sizeof(flash)),
			 -EINVAL);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(records_read_back_from_a_whole_partition),
		cmocka_unit_test(every_size_up_to_the_exact_one),
		cmocka_unit_test(a_flipped_bit_or_a_cut_write_is_noticed),
		cmocka_unit_test(another_kind_and_a_later_version_are_told_apart),
		cmocka_unit_test(a_good_checksum_does_not_excuse_a_bad_body),
		cmocka_unit_test(the_longest_list_finds_every_node_and_no_other),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
