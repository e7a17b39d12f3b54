/* SPDX-License-Identifier: Apache-2.0 */

/* Provisioning records, the seed, and the envelope of a key store's page. */

#include "../keys.h"

#include <ntru/provision.h>

#include "base/bytes.h"
#include "store/record.h"

#define AT_LENGTH 8
#define ENTRY     (4 + NTRU_LINK_SECRET_SIZE)

enum {
	MEND_LENGTH = 1,
	MEND_CHECKSUM = 2,
};

static void check_refusal(int err, const void *result, size_t size)
{
	assert_true(err == -ENOENT || err == -ENOTSUP || err == -EBADMSG);
	assert_true(all_are(result, 0, size));
}

/* What a reader accepts is what a writer writes. */
static void check_same(const uint8_t *written, int len, const uint8_t *data)
{
	assert_int_equal(len, RECORD_ENVELOPE + get_be32(data + AT_LENGTH));
	assert_memory_equal(written, data, len);
}

static void node(const uint8_t *data, size_t size)
{
	struct ntru_link_identity identity;
	const int err = ntru_provision_node_read(&identity, data, size);
	uint8_t *out = exact(size);

	if (err != 0) {
		check_refusal(err, &identity, sizeof(identity));
		return;
	}

	const int len = ntru_provision_node_write(&identity, out, size);

	/* The writer turns DER into a blob, which is shorter. */
	if (data[RECORD_BODY + ENTRY] != 0x30) {
		check_same(out, len, data);
	}
	assert_memory_equal(out + RECORD_BODY, data + RECORD_BODY, ENTRY);
}

static void seed(const uint8_t *data, size_t size)
{
	struct ntru_provision_seed found;
	const int err = ntru_provision_seed_read(&found, data, size);
	uint8_t *out = exact(size);

	if (err != 0) {
		check_refusal(err, &found, sizeof(found));
	} else {
		check_same(out, ntru_provision_seed_write(&found, out, size), data);
	}
}

static void gateway(const uint8_t *data, size_t size, uint32_t wanted)
{
	static struct ntru_provision_entry entries[NTRU_PROVISION_NODES_MAX];
	struct ntru_provision_gateway found;
	const int err = ntru_provision_gateway_read(&context, &found, data, size);
	const uint8_t *secret = NULL;
	uint8_t *out = exact(size);
	int place = -ENOENT;

	if (err != 0) {
		check_refusal(err, &found, sizeof(found));
		return;
	}
	for (size_t i = 0; i < found.node_count; i++) {
		entries[i].node = get_be32(found.list + i * ENTRY);
		assert_int_equal(
			ntru_provision_gateway_find(&found, entries[i].node, &entries[i].secret),
			i);
		place = entries[i].node == wanted ? (int)i : place;
	}
	assert_int_equal(ntru_provision_gateway_find(&found, wanted, &secret), place);
	check_same(out,
		   ntru_provision_gateway_write(data + RECORD_BODY + 4,
						get_be16(data + RECORD_BODY), entries,
						found.node_count, out, size),
		   data);
}

/* As a key store opens a page, which may be of any kind. */
static void page(const uint8_t *data, size_t size)
{
	const enum ntru_record_kind kind = size > RECORD_KIND ? data[RECORD_KIND] : RECORD_NODE_KEY;
	const int len = ntru_record_open(data, size, kind, 4);

	if (len >= 0) {
		uint8_t *out = exact(size);

		assert_in_range(len, 4, size - RECORD_ENVELOPE);
		memcpy(out + RECORD_BODY, data + RECORD_BODY, len);
		check_same(out, ntru_record_close(out, kind, len), data);
	}
}

static void record(struct input *in)
{
	const uint8_t flags = take8(in);
	const uint32_t wanted = take32(in);
	const size_t size = in->len;
	uint8_t *data = exact_copy(in->bytes, size);

	if (size >= RECORD_ENVELOPE) {
		if (flags & MEND_LENGTH) {
			put_be32(data + AT_LENGTH, size - RECORD_ENVELOPE);
		}

		const size_t end = (size_t)RECORD_BODY + get_be32(data + AT_LENGTH);

		if ((flags & MEND_CHECKSUM) && end + NTRU_CRC32_SIZE <= size) {
			ntru_crc32_put(data + end, ntru_crc32(0, data, end));
		}
	}
	node(data, size);
	seed(data, size);
	gateway(data, size, wanted);
	page(data, size);
}

static void add(const uint8_t *record, int len)
{
	assert_true(len > 0);
	SEED(record, len, MEND_LENGTH | MEND_CHECKSUM, 0, 0, 0, 7);
}

static void record_seeds(void)
{
	static const uint8_t secret[NTRU_LINK_SECRET_SIZE] = {1, 2, 3};
	static const struct ntru_provision_entry entries[] = {
		{1, secret}, {7, secret}, {9, secret}, {UINT32_MAX, secret}};
	const struct ntru_set *sets[] = {NTRU_SET(EES401EP2), NTRU_SET(SNTRUP653)};
	uint8_t out[4096] = {0};

	add(out, ntru_record_close(out, RECORD_ENROLMENT, 8));
	add(out,
	    ntru_provision_seed_write(&(struct ntru_provision_seed){5, secret}, out, sizeof(out)));
	for (size_t i = 0; i < COUNT_OF(sets); i++) {
		struct key key;

		make_key(&key, sets[i], 1);
		add(out, ntru_provision_node_write(
				 &(struct ntru_link_identity){7, secret, key.key.public_key}, out,
				 sizeof(out)));
		add(out, ntru_provision_gateway_write(key.blob, key.len, entries, COUNT_OF(entries),
						      out, sizeof(out)));
	}
}

TARGET(record_seeds, record)
