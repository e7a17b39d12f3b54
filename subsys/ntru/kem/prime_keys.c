/* SPDX-License-Identifier: Apache-2.0 */

/* The sets of Streamlined NTRU Prime, and its keys as blobs and as the standard's bytes. */

#include "kem/prime.h"

#ifdef CONFIG_NTRU_NEEDS_SNTRUP

#include <errno.h>
#include <string.h>

#include "base/uncached.h"
#include "sves/public_key.h"
#include "sves/secret.h"

/* NTRUEncrypt's OIDs start with 0. Ours are this byte, the version of the blob, and the set's id.
 */
#define OID_SCHEME   0x53
#define BLOB_VERSION 1

#define SET(set, name_, id_)                                                                       \
	const struct ntru_set ntru_set_##set = {                                                   \
		.info =                                                                            \
			{                                                                          \
				.name = #name_,                                                    \
				.id = (id_),                                                       \
				.ciphertext_size = NTRU_CIPHERTEXT_SIZE(set),                      \
				.public_key_size = NTRU_PUBLIC_KEY_SIZE(set),                      \
				.private_key_size = NTRU_PRIVATE_KEY_SIZE(set),                    \
			},                                                                         \
		.oid = {OID_SCHEME, BLOB_VERSION, (id_)},                                          \
		.sntrup = &ntru_##name_,                                                           \
	}

#ifdef CONFIG_NTRU_WITH_SNTRUP653
SET(SNTRUP653, sntrup653, 0x65);
#endif
#ifdef CONFIG_NTRU_WITH_SNTRUP761
SET(SNTRUP761, sntrup761, 0x76);
#endif

int ntru_public_key_import_raw(struct ntru_public_key *key, const struct ntru_set *set,
			       const uint8_t *data, size_t len)
{
	if (key == NULL) {
		return -EINVAL;
	}
	memset(key, 0, sizeof(*key));
	if (set == NULL || data == NULL) {
		return -EINVAL;
	}
	if (SET_IS_SVES(set)) {
		return -ENOTSUP;
	}
	if (len != prime_public_size(set)) {
		return -EBADMSG;
	}
#ifdef NTRU_SNTRUP_KEEPS_HASH_
	if (ntru_sntrup_key_hash(set->sntrup, key->sntrup_hash, data) != 0) {
		return -EIO;
	}
#endif
	return ntru_sves_public_key_set(key, set, data);
}

int ntru_prime_public_key_import(struct ntru_public_key *key, const struct ntru_set *set,
				 const uint8_t *data, size_t len)
{
	return ntru_public_key_import_raw(key, set, data + SVES_HEADER_SIZE,
					  len - SVES_HEADER_SIZE);
}

int ntru_prime_public_key_export(const struct ntru_public_key *key, enum ntru_format format,
				 uint8_t *out, size_t out_size)
{
	const size_t before = format == NTRU_FORMAT_BLOB ? SVES_HEADER_SIZE : 0;
	const size_t len = prime_public_size(key->set);

	if (out == NULL) {
		return -EINVAL;
	}
	if (format != NTRU_FORMAT_BLOB && format != NTRU_FORMAT_RAW) {
		return format == NTRU_FORMAT_DER ? -ENOTSUP : -EINVAL;
	}
	if (out_size < before + len) {
		return -ENOBUFS;
	}
	if (format == NTRU_FORMAT_BLOB) {
		ntru_sves_header_write(out, SVES_TAG_PUBLIC, key->set);
	}
	memcpy(out + before, key->element, len);
	return (int)(before + len);
}

#ifdef CONFIG_NTRU_DECRYPT

/* `data` is a blob without its header, or the standard's private key. */
static int import_private(const struct ntru_ctx *ctx, struct ntru_private_key *key,
			  const struct ntru_set *set, uint8_t form, const uint8_t *data, size_t len)
{
	const bool raw = form == PRIME_FORM_RAW;
	int error;

	if (key == NULL) {
		return -EINVAL;
	}
	memset(key, 0, sizeof(*key));
	if (ctx == NULL || ctx->workspace == NULL || set == NULL || data == NULL) {
		return -EINVAL;
	}
	if (SET_IS_SVES(set)) {
		return -ENOTSUP;
	}
	if (len != (size_t)set->info.private_key_size - SVES_HEADER_SIZE) {
		return -EBADMSG;
	}
	key->form = form;
	key->secret = raw ? data : data + prime_public_size(set);
	error = ntru_sves_public_key_set(&key->public_key, set,
					 raw ? data + prime_smalls_size(set) : data);
	if (error == 0) {
		error = uncached_check(ctx->workspace);
	}
	if (error == 0) {
		error = ntru_sntrup_check_private(set->sntrup, ctx->workspace,
						  key->public_key.element, key->secret,
						  prime_tail(key));
		error = error == -EINVAL ? -EBADMSG : error;
		ntru_wipe(ctx->workspace, sizeof(*ctx->workspace));
	}
	if (error != 0) {
		memset(key, 0, sizeof(*key));
		return error;
	}
	prime_keep_hash(key);
	return 0;
}

int ntru_private_key_import_raw(const struct ntru_ctx *ctx, struct ntru_private_key *key,
				const struct ntru_set *set, const uint8_t *data, size_t len)
{
	return import_private(ctx, key, set, PRIME_FORM_RAW, data, len);
}

int ntru_prime_private_key_import(const struct ntru_ctx *ctx, struct ntru_private_key *key,
				  const struct ntru_set *set, const uint8_t *data, size_t len)
{
	return import_private(ctx, key, set, PRIME_FORM_BLOB, data + SVES_HEADER_SIZE,
			      len - SVES_HEADER_SIZE);
}

#endif /* CONFIG_NTRU_DECRYPT */

#endif /* CONFIG_NTRU_NEEDS_SNTRUP */
