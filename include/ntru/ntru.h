/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief Keys, public-key encryption of short messages, and the KEM.
 *
 * To encrypt data of any length, use <ntru/seal.h>. On Zephyr, <ntru/zephyr.h> makes the context.
 *
 * Every function returns a length or 0 on success, and a negative errno value on failure. Besides
 * those listed with each function:
 *
 * - `-EINVAL`: a pointer that is needed is NULL, or a key was not imported.
 * - `-ENOBUFS`: the output buffer is too small.
 * - `-EIO`: the hash back end failed.
 * - `-EFAULT`: with secret addresses, the workspace or the stack is outside the uncached SRAM.
 * - whatever the random source or the engine returned, when one of them fails.
 *
 * Buffers need no alignment, and must not overlap. A failed call leaves nothing of its result in
 * its output. Calls with different workspaces can run at the same time, and can share keys.
 */

#ifndef NTRU_NTRU_H_
#define NTRU_NTRU_H_

#include <stddef.h>
#include <stdint.h>

#include <ntru/check.h>
#include <ntru/sets.h>
#include <ntru/workspace.h>

#ifdef __cplusplus
extern "C" {
#endif

#define NTRU_SEED_SIZE        32 /**< The seed of ntru_keygen_from_seed(). */
#define NTRU_SECRET_SIZE      32 /**< The shared secret of the KEM. */
#define NTRU_FINGERPRINT_SIZE 32 /**< ntru_public_key::fingerprint */

/**
 * Fill @p out with @p len bytes that nobody can predict.
 *
 * @return 0, or a negative errno value, with which the operation then fails.
 */
typedef int (*ntru_random_fn)(void *user, uint8_t *out, size_t len);

struct ntru_engine;

/** What an operation runs with. */
struct ntru_ctx {
	struct ntru_workspace *workspace; /**< Serves one operation at a time. */
	ntru_random_fn random;            /**< Decryption and import need none. */
	void *random_user;                /**< Passed to @ref random. */
	const struct ntru_engine *engine; /**< NULL for software alone; see <ntru/engine.h>. */
};

/**
 * A validated public key. It points into the bytes that it was imported from, which may be in
 * flash, and which must stay unchanged for as long as it is used.
 */
struct ntru_public_key {
	const struct ntru_set *set;
	const uint8_t *element; /**< The packed ring element. */
	/** SHA-256 of the key in #NTRU_FORMAT_BLOB. */
	uint8_t fingerprint[NTRU_FINGERPRINT_SIZE];
	/** @cond INTERNAL */
#ifdef NTRU_SNTRUP_KEEPS_HASH_
	uint8_t sntrup_hash[32];
#endif
	/** @endcond */
};

/** A validated private key. Like a public key, it points into its bytes. */
struct ntru_private_key {
	struct ntru_public_key public_key; /**< Its other half. */
	const uint8_t *secret;             /**< The encoded secret polynomial. */
	uint8_t form;                      /**< How @ref secret is encoded. */
#ifdef CONFIG_NTRU_VARIANT_PATTERN
	const uint8_t *patterns; /**< NULL, unless ntru_patterns_attach() set it. */
#endif
};

/** Encodings of a public key. For NTRUEncrypt, blob and DER are the reference implementation's. */
enum ntru_format {
	/** NTRU_PUBLIC_KEY_SIZE() bytes, which name the set. */
	NTRU_FORMAT_BLOB,
	/** SubjectPublicKeyInfo, NTRU_PUBLIC_DER_SIZE() bytes. NTRUEncrypt only. */
	NTRU_FORMAT_DER,
	/** The standard's NTRU_PUBLIC_RAW_SIZE() bytes. Streamlined NTRU Prime only. */
	NTRU_FORMAT_RAW,
};

/**
 * Make a key pair. Needs CONFIG_NTRU_KEYGEN.
 *
 * @param[out] key  The new key, pointing into @p blob. May be NULL.
 * @param[out] blob The private key to store: NTRU_PRIVATE_KEY_SIZE() bytes.
 * @return The length of @p blob.
 */
NTRU_MUST_CHECK int ntru_keygen(const struct ntru_ctx *ctx, const struct ntru_set *set,
				struct ntru_private_key *key, uint8_t *blob, size_t blob_size);

/**
 * Derive a key pair from a secret seed; otherwise like ntru_keygen(). The same seed and set give
 * the same key in every release, and different sets give unrelated keys.
 */
NTRU_MUST_CHECK int ntru_keygen_from_seed(const struct ntru_ctx *ctx, const struct ntru_set *set,
					  const uint8_t seed[NTRU_SEED_SIZE],
					  struct ntru_private_key *key, uint8_t *blob,
					  size_t blob_size);

/**
 * Validate a public key, as a blob or in DER. Copies nothing. Any bytes of the right length are a
 * key of Streamlined NTRU Prime, so there only its fingerprint shows damage.
 *
 * @retval -EBADMSG The bytes are not a public key, or are damaged.
 * @retval -ENOTSUP The key's set is unknown or not linked.
 */
NTRU_MUST_CHECK int ntru_public_key_import(struct ntru_public_key *key, const uint8_t *data,
					   size_t len);

/**
 * Encode a public key.
 *
 * @return Its length.
 * @retval -ENOTSUP The key's scheme does not have this format.
 */
NTRU_MUST_CHECK int ntru_public_key_export(const struct ntru_public_key *key,
					   enum ntru_format format, uint8_t *out, size_t out_size);

/**
 * Validate a private key, including that its two halves belong together. Copies nothing, and costs
 * about as much as an encryption. Needs CONFIG_NTRU_DECRYPT.
 *
 * @retval -EBADMSG The bytes are not a private key, or are damaged.
 * @retval -ENOTSUP The key's set is unknown or not linked.
 */
NTRU_MUST_CHECK int ntru_private_key_import(const struct ntru_ctx *ctx,
					    struct ntru_private_key *key, const uint8_t *data,
					    size_t len);

/**
 * Take a public key of Streamlined NTRU Prime as other libraries write it, which does not name its
 * set. Copies nothing. Needs one of that scheme's sets to be linked.
 *
 * @retval -EBADMSG The length is not NTRU_PUBLIC_RAW_SIZE().
 * @retval -ENOTSUP @p set is NTRUEncrypt's.
 */
NTRU_MUST_CHECK int ntru_public_key_import_raw(struct ntru_public_key *key,
					       const struct ntru_set *set, const uint8_t *data,
					       size_t len);

/** The same for a private key, which it validates as ntru_private_key_import() does. */
NTRU_MUST_CHECK int ntru_private_key_import_raw(const struct ntru_ctx *ctx,
						struct ntru_private_key *key,
						const struct ntru_set *set, const uint8_t *data,
						size_t len);

/**
 * Encrypt one short message with NTRUEncrypt. Needs CONFIG_NTRU_ENCRYPT.
 *
 * @return The length of @p ciphertext, always NTRU_CIPHERTEXT_SIZE().
 * @retval -EMSGSIZE The message is longer than NTRU_MESSAGE_SIZE().
 * @retval -ENOTSUP  The key's set is a KEM alone. Use <ntru/seal.h>.
 * @retval -EIO      The random source is stuck: 64 salts in a row were unusable.
 */
NTRU_MUST_CHECK int ntru_encrypt(const struct ntru_ctx *ctx, const struct ntru_public_key *key,
				 const uint8_t *message, size_t message_len, uint8_t *ciphertext,
				 size_t ciphertext_size);

/**
 * Decrypt a ciphertext of ntru_encrypt(). Needs CONFIG_NTRU_DECRYPT.
 *
 * @param[out] message Untouched on failure. NTRU_MESSAGE_SIZE() bytes always suffice.
 * @return The length of @p message.
 * @retval -EBADMSG The ciphertext is invalid or for another key. The cause is not told, and does
 *                  not change the time taken, except that a wrong length is refused at once.
 * @retval -ENOTSUP The key's set is a KEM alone.
 */
NTRU_MUST_CHECK int ntru_decrypt(const struct ntru_ctx *ctx, const struct ntru_private_key *key,
				 const uint8_t *ciphertext, size_t ciphertext_len, uint8_t *message,
				 size_t message_size);

/**
 * Make a fresh secret, and a ciphertext that gives it to the holder of the private key. Needs
 * CONFIG_NTRU_ENCRYPT.
 *
 * @return The length of @p ciphertext, always NTRU_CIPHERTEXT_SIZE().
 */
NTRU_MUST_CHECK int ntru_kem_encapsulate(const struct ntru_ctx *ctx,
					 const struct ntru_public_key *key, uint8_t *ciphertext,
					 size_t ciphertext_size, uint8_t secret[NTRU_SECRET_SIZE]);

/**
 * Recover the secret of ntru_kem_encapsulate(). Needs CONFIG_NTRU_DECRYPT.
 *
 * Streamlined NTRU Prime rejects implicitly: for an invalid ciphertext of the right length this
 * returns 0, and a secret that nobody else knows. So authenticate whatever the secret protects.
 *
 * @retval -EBADMSG As for ntru_decrypt(); @p secret is then zero.
 */
NTRU_MUST_CHECK int ntru_kem_decapsulate(const struct ntru_ctx *ctx,
					 const struct ntru_private_key *key,
					 const uint8_t *ciphertext, size_t ciphertext_len,
					 uint8_t secret[NTRU_SECRET_SIZE]);

/** Zero memory that held a secret, in a way that the compiler cannot remove. */
void ntru_wipe(void *memory, size_t len);

#ifdef __cplusplus
}
#endif

#endif /* NTRU_NTRU_H_ */
