/* SPDX-License-Identifier: Apache-2.0 */

/* The keys of Streamlined NTRU Prime, as blobs and as the standard's bytes. */

#include "sntrup/keys.h"

#ifdef SCHEME_DISPATCH

#include <errno.h>
#include <string.h>

#include "base/uncached.h"
#include "base/wipe.h"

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
	if (!SET_IS(set, SNTRUP)) {
		return -ENOTSUP;
	}
	if (len != prime_public_size(set)) {
		return -EBADMSG;
	}
#ifdef NTRU_SNTRUP_KEEPS_HASH_
	if (ntru_sntrup_key_hash(sntrup_of(set), key->sntrup_hash, data) != 0) {
		return -EIO;
	}
#endif
	return ntru_scheme_public_key_set(key, set, data);
}

int ntru_prime_public_key_import(struct ntru_public_key *key, const uint8_t *data, size_t len)
{
	return ntru_public_key_import_raw(key, ntru_scheme_set_by_oid(data + 2),
					  data + BLOB_HEADER_SIZE, len - BLOB_HEADER_SIZE);
}

int ntru_prime_public_key_export(const struct ntru_public_key *key, enum ntru_format format,
				 uint8_t *out, size_t out_size)
{
	const size_t before = format == NTRU_FORMAT_BLOB ? BLOB_HEADER_SIZE : 0;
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
		ntru_blob_header_write(out, BLOB_TAG_PUBLIC, key->set);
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
	if (!SET_IS(set, SNTRUP)) {
		return -ENOTSUP;
	}
	if (len != (size_t)set->info.private_key_size - BLOB_HEADER_SIZE) {
		return -EBADMSG;
	}
	key->form = form;
	key->secret = raw ? data : data + prime_public_size(set);
	error = ntru_scheme_public_key_set(&key->public_key, set,
					   raw ? data + prime_smalls_size(set) : data);
	if (error == 0) {
		error = uncached_check(ctx->workspace);
	}
	if (error == 0) {
		error = ntru_sntrup_check_private(sntrup_of(set), ctx->workspace,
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
				  const uint8_t *data, size_t len)
{
	return import_private(ctx, key, ntru_scheme_set_by_oid(data + 2), PRIME_FORM_BLOB,
			      data + BLOB_HEADER_SIZE, len - BLOB_HEADER_SIZE);
}

#endif /* CONFIG_NTRU_DECRYPT */

#endif /* SCHEME_DISPATCH */
