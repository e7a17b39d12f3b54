/* SPDX-License-Identifier: Apache-2.0 */

/* Public and private keys of every set: blobs, DER, and the raw forms. */

#include "../keys.h"

#include <mbedtls/md.h>

#include "sntrup/keys.h"

enum {
	RAW = 1,
	MEND = 2,
};

static const enum ntru_format formats[] = {NTRU_FORMAT_BLOB, NTRU_FORMAT_DER, NTRU_FORMAT_RAW};

static void check_refusal(int err, const void *key, size_t key_size)
{
	assert_true(err == -EBADMSG || err == -ENOTSUP);
	assert_true(all_are(key, 0, key_size));
}

static int import(struct ntru_public_key *key, const struct ntru_set *raw, const uint8_t *data,
		  size_t len)
{
	return raw != NULL ? ntru_public_key_import_raw(key, raw, data, len)
			   : ntru_public_key_import(key, data, len);
}

/* Every form of the key reads back as the same key. Returns whether one of them is `data`. */
static bool is_an_export(const struct ntru_public_key *key, const uint8_t *data, size_t data_len)
{
	bool found = false;

	for (size_t i = 0; i < COUNT_OF(formats); i++) {
		uint8_t out[NTRU_PUBLIC_DER_SIZE_MAX];
		uint8_t digest[NTRU_FINGERPRINT_SIZE];
		struct ntru_public_key again;
		const int len = ntru_public_key_export(key, formats[i], out, sizeof(out));

		if (len == -ENOTSUP && formats[i] != NTRU_FORMAT_BLOB) {
			continue;
		}
		assert_true(len > 0);
		assert_int_equal(
			import(&again, formats[i] == NTRU_FORMAT_RAW ? key->set : NULL, out, len),
			0);
		assert_memory_equal(again.fingerprint, key->fingerprint, sizeof(digest));
		assert_int_equal(ntru_public_key_export(key, formats[i], exact(len - 1), len - 1),
				 -ENOBUFS);
		if (formats[i] == NTRU_FORMAT_BLOB) {
			mbedtls_md(mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), out, len, digest);
			assert_memory_equal(digest, key->fingerprint, sizeof(digest));
		}
		found |= same_bytes(out, len, data, data_len);
	}
	return found;
}

static void public_key(struct input *in)
{
	const uint8_t flags = take8(in);
	const struct ntru_set *set = ntru_set_at(take8(in) % SET_COUNT);
	uint8_t *data = exact_copy(in->bytes, in->len);
	struct ntru_public_key key;
	uint8_t secret[NTRU_SECRET_SIZE];

	if ((flags & MEND) && SET_IS(set, SVES) && in->len >= set->info.ciphertext_size) {
		mend_element(data + in->len - set->info.ciphertext_size, set);
	}
	memset(&key, UNTOUCHED, sizeof(key));

	const int err = import(&key, (flags & RAW) ? set : NULL, data, in->len);

	if (err != 0) {
		check_refusal(err, &key, sizeof(key));
		return;
	}
	assert_true(is_an_export(&key, data, in->len));

	/* Whatever passes for a key can be used as one. */
	const size_t len = key.set->info.ciphertext_size;

	assert_int_equal(ntru_kem_encapsulate(&context, &key, exact(len), len, secret), len);
}

static void private_key(struct input *in)
{
	const uint8_t flags = take8(in);
	const struct ntru_set *set = ntru_set_at(take8(in) % SET_COUNT);
	uint8_t *data = exact_copy(in->bytes, in->len);
	struct ntru_private_key key;
	uint8_t sent[NTRU_SECRET_SIZE];
	uint8_t received[NTRU_SECRET_SIZE];

	if ((flags & MEND) && SET_IS(set, SVES) && in->len >= set->info.public_key_size) {
		mend_element(data + BLOB_HEADER_SIZE, set);
	}
	memset(&key, UNTOUCHED, sizeof(key));

	const int err = (flags & RAW)
				? ntru_private_key_import_raw(&context, &key, set, data, in->len)
				: ntru_private_key_import(&context, &key, data, in->len);

	assert_true(all_are(context.workspace, 0, sizeof(*context.workspace)));
	if (err != 0) {
		check_refusal(err, &key, sizeof(key));
		return;
	}

	/* The halves of a key that is accepted belong together. */
	const size_t len = key.public_key.set->info.ciphertext_size;
	uint8_t *ciphertext = exact(len);

	assert_int_equal(ntru_kem_encapsulate(&context, &key.public_key, ciphertext, len, sent),
			 len);
	assert_int_equal(ntru_kem_decapsulate(&context, &key, ciphertext, len, received), 0);
	assert_memory_equal(sent, received, sizeof(sent));
}

static void public_seeds(void)
{
	for (size_t set = 0; set < SET_COUNT; set++) {
		for (size_t i = 0; i < COUNT_OF(formats); i++) {
			uint8_t out[NTRU_PUBLIC_DER_SIZE_MAX];
			const int len = ntru_public_key_export(&key_at(set)->key.public_key,
							       formats[i], out, sizeof(out));

			if (len > 0) {
				SEED(out, len, formats[i] == NTRU_FORMAT_RAW ? RAW : MEND, set);
			}
		}
	}
}

static void private_seeds(void)
{
	for (size_t set = 0; set < SET_COUNT; set++) {
		const struct key *key = key_at(set);
		const struct ntru_set *of = key->key.public_key.set;

		SEED(key->blob, key->len, MEND, set);
		if (!SET_IS(of, SVES)) {
			/* The standard's form has the two small polynomials first. */
			const size_t smalls = prime_smalls_size(of);
			uint8_t *raw = exact_copy(key->key.public_key.element,
						  key->len - BLOB_HEADER_SIZE);

			memcpy(raw, key->key.secret, smalls);
			memcpy(raw + smalls, key->key.public_key.element, prime_public_size(of));
			SEED(raw, key->len - BLOB_HEADER_SIZE, RAW, set);
		}
	}
}

TARGET(public_seeds, public_key)
TARGET(private_seeds, private_key)
