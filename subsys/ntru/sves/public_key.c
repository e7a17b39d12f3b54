/* SPDX-License-Identifier: Apache-2.0 */

/* Public keys, as the reference implementation's blobs and as SubjectPublicKeyInfo. */

#include "sves/public_key.h"

#include <errno.h>
#include <string.h>

#include "sves/secret.h"

#define DER_SEQUENCE    0x30
#define DER_PREFIX_SIZE 41
#define DER_SET_AT      31

/* 1.3.6.1.4.1.8342.1.1, under which are the scheme (1.1) and the sets (2.id). */
#define DER_ARC 0x06, 0x0b, 0x2b, 0x06, 0x01, 0x04, 0x01, 0xc1, 0x16, 0x01, 0x01

static void der_length(uint8_t *prefix, size_t at, size_t element_size)
{
	size_t len = DER_PREFIX_SIZE - at - 2 + element_size;

	prefix[at] = (uint8_t)(len >> 8);
	prefix[at + 1] = (uint8_t)len;
}

static void der_prefix(uint8_t *out, const struct ntru_set *set)
{
	/* clang-format off */
	static const uint8_t blank[DER_PREFIX_SIZE] = {
		DER_SEQUENCE, 0x82, 0, 0,
			DER_SEQUENCE, 0x1a, DER_ARC, 0x01, 0x01, DER_ARC, 0x02, 0,
			0x03, 0x82, 0, 0, 0x00, /* BIT STRING */
				0x04, 0x82, 0, 0, /* OCTET STRING */
	};
	/* clang-format on */

	memcpy(out, blank, sizeof(blank));
	out[DER_SET_AT] = set->info.id;
	der_length(out, 2, set->info.ciphertext_size);
	der_length(out, 34, set->info.ciphertext_size);
	der_length(out, 39, set->info.ciphertext_size);
}

static int der_read(const struct ntru_set **set, const uint8_t *data, size_t len)
{
	uint8_t prefix[DER_PREFIX_SIZE];

	if (len < DER_PREFIX_SIZE) {
		return -EBADMSG;
	}
	/* The algorithm's name is the same in every set, and tells another kind of key from ours.
	 */
	der_prefix(prefix, ntru_set_at(0));
	if (memcmp(data + 4, prefix + 4, DER_SET_AT - 4) != 0) {
		return -EBADMSG;
	}
	*set = ntru_set_by_id(data[DER_SET_AT]);
	if (*set == NULL || !SET_IS(*set, SVES)) {
		return -ENOTSUP;
	}
	der_prefix(prefix, *set);
	return memcmp(data, prefix, sizeof(prefix)) == 0 ? 0 : -EBADMSG;
}

int ntru_sves_header_read(const struct ntru_set **set, const uint8_t *data, size_t len)
{
	if (len < BLOB_HEADER_SIZE || data[1] != BLOB_OID_SIZE) {
		return -EBADMSG;
	}
	*set = ntru_scheme_set_by_oid(data + 2);
	return *set != NULL && SET_IS(*set, SVES) ? 0 : -ENOTSUP;
}

/* h(1) = 3 g(1) / f(1) = 3. Any one damaged coefficient changes that. */
int ntru_sves_element_check(const struct ntru_set *set, const uint8_t *element)
{
	unsigned int have = 0;
	uint32_t bits = 0;
	uint32_t sum = 0;

	for (size_t i = 0; i < set->info.ciphertext_size; i++) {
		bits = bits << 8 | element[i];
		have += 8;
		if (have >= RING_BITS) {
			have -= RING_BITS;
			sum += bits >> have;
		}
	}
	return (sum & RING_MASK) == 3 && ring_fill_bits(element, set->n) == 0 ? 0 : -EBADMSG;
}

int SVES_ENTRY(public_key_import)(struct ntru_public_key *key, const uint8_t *data, size_t len)
{
	const struct ntru_set *set = NULL;
	size_t before = BLOB_HEADER_SIZE;
	int error = -EBADMSG;

	if (key == NULL) {
		return -EINVAL;
	}
	memset(key, 0, sizeof(*key));
	if (data == NULL) {
		return -EINVAL;
	}
	if (len > 0 && data[0] == BLOB_TAG_PUBLIC) {
		error = ntru_sves_header_read(&set, data, len);
	} else if (len > 0 && data[0] == DER_SEQUENCE) {
		error = der_read(&set, data, len);
		before = DER_PREFIX_SIZE;
	}
	if (error != 0) {
		return error;
	}
	if (len - before != set->info.ciphertext_size) {
		return -EBADMSG;
	}
	error = ntru_sves_element_check(set, data + before);
	return error != 0 ? error : ntru_scheme_public_key_set(key, set, data + before);
}

int SVES_ENTRY(public_key_export)(const struct ntru_public_key *key, enum ntru_format format,
				  uint8_t *out, size_t out_size)
{
	size_t before = format == NTRU_FORMAT_DER ? DER_PREFIX_SIZE : BLOB_HEADER_SIZE;

	if (key == NULL || key->set == NULL || out == NULL) {
		return -EINVAL;
	}
	if (format != NTRU_FORMAT_BLOB && format != NTRU_FORMAT_DER) {
		return format == NTRU_FORMAT_RAW ? -ENOTSUP : -EINVAL;
	}
	if (out_size < before + key->set->info.ciphertext_size) {
		return -ENOBUFS;
	}
	if (format == NTRU_FORMAT_DER) {
		der_prefix(out, key->set);
	} else {
		ntru_blob_header_write(out, BLOB_TAG_PUBLIC, key->set);
	}
	memcpy(out + before, key->element, key->set->info.ciphertext_size);
	return (int)(before + key->set->info.ciphertext_size);
}
