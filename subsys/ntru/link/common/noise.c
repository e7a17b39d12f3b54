/* SPDX-License-Identifier: Apache-2.0 */

#include "link/common/noise.h"

#ifdef CONFIG_NTRU_LINK

#include <errno.h>
#include <string.h>

#include "base/wipe.h"
#include "scheme/blob.h"
#include "symmetric/hmac.h"

#define MESSAGES_MAX 2
#define TOKENS_MAX   3

enum token {
	END,
	E,
	EKEM,
	SKEM,
	PSK,
};

/*
 * Every pattern has a psk. And skem is always followed by e or psk, which replace k before anything
 * has used it.
 */
struct ntru_noise_pattern {
	const char *name;
	uint8_t statics; /* known beforehand: none, the responder's, or both */
	uint8_t messages;
	uint8_t tokens[MESSAGES_MAX][TOKENS_MAX + 1];
};

const struct ntru_noise_pattern ntru_noise_pq_n_psk1 = {"pqNpsk1", 1, 1, {{SKEM, PSK}}};

/* Without sessions, the compiler drops what only they need. */
#ifdef CONFIG_NTRU_SESSION
#define SESSIONS true

const struct ntru_noise_pattern ntru_noise_pq_kk_psk2 = {
	"pqKKpsk2", 2, 2, {{SKEM, E}, {EKEM, SKEM, PSK}}};
const struct ntru_noise_pattern ntru_noise_pq_nn_psk0 = {"pqNNpsk0", 0, 2, {{PSK, E}, {EKEM}}};
#else
#define SESSIONS false
#endif

/*
 * The functions of Noise's SymmetricState, section 5.2. They are not inlined, so that their hash
 * states are on the stack one at a time, and never beneath the KEM.
 */

static NTRU_NOINLINE int initialize_symmetric(struct ntru_noise *noise, const struct ntru_set *set)
{
	const char *const name[] = {
		"Noise_", noise->pattern->name, "_", ntru_set_info(set)->name, "_ChaChaPoly_SHA256",
	};
	struct ntru_hash hash;

	/* Every name is longer than a digest, so it is hashed and not padded. */
	ntru_hash_init(&hash, &ntru_sha256);
	for (size_t i = 0; i < sizeof(name) / sizeof(name[0]); i++) {
		ntru_hash_update(&hash, name[i], strlen(name[i]));
	}
	int err = ntru_hash_final(&hash, noise->hash);

	memcpy(noise->chaining_key, noise->hash, NTRU_SHA256_SIZE);
	return err;
}

/* MixHash() of `head` and `data` in a row. */
static NTRU_NOINLINE int mix_parts(struct ntru_noise *noise, const uint8_t *data, size_t len,
				   const uint8_t *head, size_t head_len)
{
	struct ntru_hash hash;

	ntru_hash_init(&hash, &ntru_sha256);
	ntru_hash_update(&hash, noise->hash, NTRU_SHA256_SIZE);
	ntru_hash_update(&hash, head, head_len);
	ntru_hash_update(&hash, data, len);
	return ntru_hash_final(&hash, noise->hash);
}

NTRU_INLINE int mix_hash(struct ntru_noise *noise, const uint8_t *data, size_t len)
{
	return mix_parts(noise, data, len, data, 0);
}

static NTRU_NOINLINE int mix_key(struct ntru_noise *noise, const uint8_t *data, size_t len)
{
	uint8_t outputs[2][NTRU_SHA256_SIZE];
	int err = ntru_hkdf(noise->chaining_key, data, len, "", 0, (uint8_t *)outputs,
			    sizeof(outputs));

	memcpy(noise->chaining_key, outputs[0], NTRU_SHA256_SIZE);
	memcpy(noise->key, outputs[1], NTRU_AEAD_KEY_SIZE);
	noise->nonce = 0;
	noise->has_key = true;
	ntru_wipe(outputs, sizeof(outputs));
	return err;
}

/* The k of an skem is never used, so it is not derived. */
static NTRU_NOINLINE int mix_key_and_hash(struct ntru_noise *noise, enum token token,
					  const uint8_t secret[NTRU_SECRET_SIZE])
{
	uint8_t outputs[3][NTRU_SHA256_SIZE];
	int err = ntru_hkdf(noise->chaining_key, secret, NTRU_SECRET_SIZE, "", 0,
			    (uint8_t *)outputs, (token == SKEM ? 2 : 3) * sizeof(outputs[0]));

	if (err == 0 && token != SKEM) {
		memcpy(noise->key, outputs[2], NTRU_AEAD_KEY_SIZE);
		noise->nonce = 0;
		noise->has_key = true;
	}
	if (err == 0) {
		memcpy(noise->chaining_key, outputs[0], NTRU_SHA256_SIZE);
		err = mix_hash(noise, outputs[1], NTRU_SHA256_SIZE);
	}
	ntru_wipe(outputs, sizeof(outputs));
	return err;
}

/* Four zero bytes, then n as 64 bits, little-endian. */
static void next_nonce(struct ntru_noise *noise, uint8_t nonce[NTRU_AEAD_NONCE_SIZE])
{
	memset(nonce, 0, NTRU_AEAD_NONCE_SIZE);
	nonce[4] = noise->nonce++;
}

/* Nothing reads h after the last payload, so that MixHash() is left out. */
static bool goes_on(const struct ntru_noise *noise)
{
	return SESSIONS && noise->message < noise->pattern->messages;
}

static size_t ciphertext_size(const struct ntru_public_key *key)
{
	return ntru_set_info(key->set)->ciphertext_size;
}

static const struct ntru_public_key *static_key(const struct ntru_noise *noise, bool of_initiator)
{
	return noise->initiator == of_initiator ? &noise->local_static->public_key
						: noise->remote_static;
}

/* The key as a blob, which it may not have come as. The idle workspace takes the blob's header. */
static int mix_static(struct ntru_noise *noise, const struct ntru_ctx *ctx, bool of_initiator)
{
	const struct ntru_public_key *key = static_key(noise, of_initiator);
	uint8_t *header = (uint8_t *)ctx->workspace;

	if (key->set == NULL) {
		return -EINVAL;
	}
	ntru_blob_header_write(header, BLOB_TAG_PUBLIC, key->set);
	return mix_parts(noise, key->element,
			 ntru_set_info(key->set)->public_key_size - (size_t)BLOB_HEADER_SIZE,
			 header, BLOB_HEADER_SIZE);
}

int ntru_noise_start(struct ntru_noise *noise, const struct ntru_ctx *ctx, const uint8_t *prologue,
		     size_t prologue_len)
{
	int err = initialize_symmetric(noise, static_key(noise, false)->set);

	if (err == 0) {
		err = mix_hash(noise, prologue, prologue_len);
	}
	if (err == 0 && SESSIONS && noise->pattern->statics == 2) {
		err = mix_static(noise, ctx, true);
	}
	return err != 0 || (SESSIONS && noise->pattern->statics == 0)
		       ? err
		       : mix_static(noise, ctx, false);
}

/* Token functions return how many bytes of the message they took. This is both roles' part of e. */
static int mix_e(struct ntru_noise *noise, const uint8_t *key, size_t len)
{
	int err = mix_hash(noise, key, len);

	if (err == 0) {
		err = mix_key(noise, key, len);
	}
	return err != 0 ? err : (int)len;
}

static int mix_secret(struct ntru_noise *noise, enum token token,
		      const uint8_t secret[NTRU_SECRET_SIZE])
{
	return SESSIONS && token == EKEM ? mix_key(noise, secret, NTRU_SECRET_SIZE)
					 : mix_key_and_hash(noise, token, secret);
}

/* The ciphertext of skem goes through EncryptAndHash(), which is MixHash() while there is no key.
 */
static bool is_encrypted(const struct ntru_noise *noise, enum token token)
{
	return SESSIONS && token == SKEM && noise->has_key;
}

#ifdef CONFIG_NTRU_ENCRYPT

static int encrypt(struct ntru_noise *noise, const uint8_t *in, size_t len, uint8_t *out)
{
	uint8_t nonce[NTRU_AEAD_NONCE_SIZE];

	next_nonce(noise, nonce);
	return ntru_aead_encrypt(noise->key, nonce, noise->hash, NTRU_SHA256_SIZE, in, len, out);
}

/* By way of the idle workspace, since the key may lie in the message. */
static int write_e(struct ntru_noise *noise, const struct ntru_ctx *ctx, uint8_t *message)
{
	_Static_assert(sizeof(*ctx->workspace) >= NTRU_PUBLIC_KEY_SIZE_MAX, "it holds a blob");

	int len = ntru_public_key_export(&noise->ephemeral->public_key, NTRU_FORMAT_BLOB,
					 (uint8_t *)ctx->workspace, NTRU_PUBLIC_KEY_SIZE_MAX);

	if (len < 0) {
		return len;
	}
	memcpy(message, ctx->workspace, (size_t)len);
	return mix_e(noise, message, (size_t)len);
}

static int write_kem(struct ntru_noise *noise, const struct ntru_ctx *ctx, enum token token,
		     uint8_t *message)
{
	const struct ntru_public_key *key =
		token == EKEM ? &noise->remote_ephemeral : noise->remote_static;
	size_t len = ciphertext_size(key);
	uint8_t secret[NTRU_SECRET_SIZE];
	int err = ntru_kem_encapsulate(ctx, key, message, len, secret);

	if (err >= 0 && is_encrypted(noise, token)) {
		err = encrypt(noise, message, len, message);
		len += NTRU_AEAD_TAG_SIZE;
	}
	if (err >= 0) {
		err = mix_hash(noise, message, len);
	}
	if (err == 0) {
		err = mix_secret(noise, token, secret);
	}
	ntru_wipe(secret, sizeof(secret));
	return err != 0 ? err : (int)len;
}

int ntru_noise_write(struct ntru_noise *noise, const struct ntru_ctx *ctx, const uint8_t *payload,
		     size_t payload_len, uint8_t *message)
{
	for (const uint8_t *token = noise->pattern->tokens[noise->message++]; *token != END;
	     token++) {
		int len = *token == PSK             ? mix_key_and_hash(noise, PSK, noise->psk)
			  : SESSIONS && *token == E ? write_e(noise, ctx, message)
						    : write_kem(noise, ctx, *token, message);

		if (len < 0) {
			return len;
		}
		message += len;
	}

	int err = encrypt(noise, payload, payload_len, message);

	return err == 0 && goes_on(noise)
		       ? mix_hash(noise, message, payload_len + NTRU_AEAD_TAG_SIZE)
		       : err;
}

#endif /* CONFIG_NTRU_ENCRYPT */

#ifdef CONFIG_NTRU_DECRYPT

static int decrypt(struct ntru_noise *noise, const uint8_t hash[NTRU_SHA256_SIZE],
		   const uint8_t *in, size_t len, uint8_t *out)
{
	uint8_t nonce[NTRU_AEAD_NONCE_SIZE];

	next_nonce(noise, nonce);
	return ntru_aead_decrypt(noise->key, nonce, hash, NTRU_SHA256_SIZE, in, len, out);
}

/* DecryptAndHash() in place, so the hash comes first. */
static NTRU_NOINLINE int decrypt_and_hash(struct ntru_noise *noise, uint8_t *data, size_t len)
{
	uint8_t before[NTRU_SHA256_SIZE];

	memcpy(before, noise->hash, sizeof(before));

	int err = mix_hash(noise, data, len + NTRU_AEAD_TAG_SIZE);

	return err != 0 ? err : decrypt(noise, before, data, len, data);
}

static int read_e(struct ntru_noise *noise, const uint8_t *message)
{
	const struct ntru_set *set = noise->local_static->public_key.set;
	const size_t len = ntru_set_info(set)->public_key_size;
	int err = ntru_public_key_import(&noise->remote_ephemeral, message, len);

	if (err == -EIO) {
		return err;
	}
	return noise->remote_ephemeral.set != set ? -EBADMSG : mix_e(noise, message, len);
}

static int read_kem(struct ntru_noise *noise, const struct ntru_ctx *ctx, enum token token,
		    const uint8_t *message, size_t at)
{
	const struct ntru_private_key *key = token == EKEM ? noise->ephemeral : noise->local_static;
	const size_t len = ciphertext_size(&key->public_key);
	const bool encrypted = is_encrypted(noise, token);
	uint8_t secret[NTRU_SECRET_SIZE];
	int err = encrypted ? decrypt_and_hash(noise, noise->writable + at, len)
			    : mix_hash(noise, message + at, len);

	if (err == 0) {
		err = ntru_kem_decapsulate(ctx, key, message + at, len, secret);
	}
	if (err == 0) {
		err = mix_secret(noise, token, secret);
	}
	ntru_wipe(secret, sizeof(secret));
	return err != 0 ? err : (int)len + (encrypted ? NTRU_AEAD_TAG_SIZE : 0);
}

int ntru_noise_read(struct ntru_noise *noise, const struct ntru_ctx *ctx, const uint8_t *message,
		    uint8_t *payload, size_t payload_len)
{
	size_t at = 0;

	for (const uint8_t *token = noise->pattern->tokens[noise->message++]; *token != END;
	     token++) {
		int len = *token == PSK             ? mix_key_and_hash(noise, PSK, noise->psk)
			  : SESSIONS && *token == E ? read_e(noise, message + at)
						    : read_kem(noise, ctx, *token, message, at);

		if (len < 0) {
			return len;
		}
		at += (size_t)len;
	}

	int err = decrypt(noise, noise->hash, message + at, payload_len, payload);

	return err == 0 && goes_on(noise)
		       ? mix_hash(noise, message + at, payload_len + NTRU_AEAD_TAG_SIZE)
		       : err;
}

#endif /* CONFIG_NTRU_DECRYPT */

#ifdef CONFIG_NTRU_SESSION

int ntru_noise_split(const struct ntru_noise *noise, uint8_t send_key[NTRU_AEAD_KEY_SIZE],
		     uint8_t receive_key[NTRU_AEAD_KEY_SIZE])
{
	uint8_t keys[2][NTRU_AEAD_KEY_SIZE];
	int err = ntru_hkdf(noise->chaining_key, "", 0, "", 0, (uint8_t *)keys, sizeof(keys));

	memcpy(send_key, keys[!noise->initiator], NTRU_AEAD_KEY_SIZE);
	memcpy(receive_key, keys[noise->initiator], NTRU_AEAD_KEY_SIZE);
	ntru_wipe(keys, sizeof(keys));
	return err;
}

#endif /* CONFIG_NTRU_SESSION */

#endif /* CONFIG_NTRU_LINK */
