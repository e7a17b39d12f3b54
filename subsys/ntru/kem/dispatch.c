/* SPDX-License-Identifier: Apache-2.0 */

/* The public functions, unless NTRUEncrypt is alone: each goes to the scheme of its set. */

#include "scheme/set.h"

#ifdef SCHEME_DISPATCH

#include <errno.h>
#include <string.h>

#include "sves/scheme.h"
#include "sves/secret.h"

/* clang-format off */
/* BEGIN ./run sets */
#ifdef CONFIG_NTRU_NEEDS_SNTRUP
#include "sntrup/scheme.h"
#define UP_TO_SNTRUP(set, member) sntrup_scheme.member
#endif
#define OF_A_KEM UP_TO_SNTRUP
/* END ./run sets */
/* clang-format on */

/*
 * A member of the table of a set's scheme, or a call of it. With none of its sets linked, the test
 * of a scheme is a constant, and the linker drops it. A NULL set goes to a KEM, which refuses
 * it.
 */
#define IS(set, name)       (SETS_LINKED(name) > 0 && (set) != NULL && SET_IS(set, name))
#define SCHEME(set, member) (IS(set, SVES) ? sves_scheme.member : OF_A_KEM(set, member))

static const struct ntru_set *set_of(const struct ntru_public_key *key)
{
	return key != NULL ? key->set : NULL;
}

/* The linked set that a blob with this tag names, or NULL. */
static const struct ntru_set *named_by(uint8_t tag, const uint8_t *data, size_t len)
{
	if (data == NULL || len < BLOB_HEADER_SIZE || data[0] != tag || data[1] != BLOB_OID_SIZE) {
		return NULL;
	}
	return ntru_scheme_set_by_oid(data + 2);
}

int ntru_public_key_import(struct ntru_public_key *key, const uint8_t *data, size_t len)
{
	const struct ntru_set *set = named_by(BLOB_TAG_PUBLIC, data, len);

	/* NTRUEncrypt's import is small, and tells a key of a set that is not linked from junk. */
	return set != NULL ? SCHEME(set, public_key_import(key, data, len))
			   : sves_scheme.public_key_import(key, data, len);
}

int ntru_public_key_export(const struct ntru_public_key *key, enum ntru_format format, uint8_t *out,
			   size_t out_size)
{
	if (set_of(key) == NULL) {
		return -EINVAL;
	}
	return SCHEME(key->set, public_key_export(key, format, out, out_size));
}

#ifdef CONFIG_NTRU_KEYGEN

int ntru_keygen(const struct ntru_ctx *ctx, const struct ntru_set *set,
		struct ntru_private_key *key, uint8_t *blob, size_t blob_size)
{
	return SCHEME(set, keygen(ctx, set, key, blob, blob_size));
}

#endif

#ifdef CONFIG_NTRU_ENCRYPT

int ntru_encrypt(const struct ntru_ctx *ctx, const struct ntru_public_key *key,
		 const uint8_t *message, size_t message_len, uint8_t *ciphertext,
		 size_t ciphertext_size)
{
	__typeof__(ntru_encrypt) *const encrypt = SCHEME(set_of(key), encrypt);

	if (encrypt == NULL) {
		return set_of(key) != NULL ? -ENOTSUP : -EINVAL;
	}
	return encrypt(ctx, key, message, message_len, ciphertext, ciphertext_size);
}

int ntru_kem_encapsulate(const struct ntru_ctx *ctx, const struct ntru_public_key *key,
			 uint8_t *ciphertext, size_t ciphertext_size,
			 uint8_t secret[NTRU_SECRET_SIZE])
{
	return SCHEME(set_of(key), kem_encapsulate(ctx, key, ciphertext, ciphertext_size, secret));
}

#endif

#ifdef CONFIG_NTRU_DECRYPT

static const struct ntru_set *set_of_pair(const struct ntru_private_key *key)
{
	return key != NULL ? key->public_key.set : NULL;
}

int ntru_private_key_import(const struct ntru_ctx *ctx, struct ntru_private_key *key,
			    const uint8_t *data, size_t len)
{
	const struct ntru_set *set = named_by(BLOB_TAG_PRIVATE, data, len);

	if (set != NULL) {
		return SCHEME(set, private_key_import(ctx, key, data, len));
	}
	/* NTRUEncrypt has further tags. */
	if (SETS_LINKED(SVES) > 0) {
		return sves_scheme.private_key_import(ctx, key, data, len);
	}
	if (key != NULL) {
		memset(key, 0, sizeof(*key));
	}
	if (ctx == NULL || ctx->workspace == NULL || key == NULL || data == NULL) {
		return -EINVAL;
	}
	return sves_is_private_tag(data, len) && len >= BLOB_HEADER_SIZE && data[1] == BLOB_OID_SIZE
		       ? -ENOTSUP
		       : -EBADMSG;
}

int ntru_decrypt(const struct ntru_ctx *ctx, const struct ntru_private_key *key,
		 const uint8_t *ciphertext, size_t ciphertext_len, uint8_t *message,
		 size_t message_size)
{
	__typeof__(ntru_decrypt) *const decrypt = SCHEME(set_of_pair(key), decrypt);

	if (decrypt == NULL) {
		return set_of_pair(key) != NULL ? -ENOTSUP : -EINVAL;
	}
	return decrypt(ctx, key, ciphertext, ciphertext_len, message, message_size);
}

int ntru_kem_decapsulate(const struct ntru_ctx *ctx, const struct ntru_private_key *key,
			 const uint8_t *ciphertext, size_t ciphertext_len,
			 uint8_t secret[NTRU_SECRET_SIZE])
{
	return SCHEME(set_of_pair(key),
		      kem_decapsulate(ctx, key, ciphertext, ciphertext_len, secret));
}

#endif

#endif /* SCHEME_DISPATCH */
