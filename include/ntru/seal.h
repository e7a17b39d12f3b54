/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief Encryption of data of any length to a public key.
 *
 * Whoever opens the data knows that it is whole and unchanged since it was sealed, but not who
 * sealed it: anyone with the public key can. <ntru/link.h> authenticates the sender.
 *
 * Needs CONFIG_NTRU_SEAL, with CONFIG_NTRU_ENCRYPT to seal and CONFIG_NTRU_DECRYPT to open. The
 * rules at the top of <ntru/ntru.h> hold here too. docs/internals/protocol.md has the format.
 */

#ifndef NTRU_SEAL_H_
#define NTRU_SEAL_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <ntru/check.h>
#include <ntru/ntru.h>

#ifdef __cplusplus
extern "C" {
#endif

#define NTRU_SEAL_CHUNK_SIZE  1024 /**< The data in every chunk but the last. */
#define NTRU_SEAL_TAG_SIZE    16   /**< What sealing adds to a chunk. */
#define NTRU_SEAL_HEADER_SIZE 12   /**< What comes before the KEM ciphertext. */

/** What comes before the first chunk, for a key of @p set. */
#define NTRU_SEAL_PREFIX_SIZE(set) (NTRU_SEAL_HEADER_SIZE + NTRU_CIPHERTEXT_SIZE(set))
/** The same, for the largest of the linked sets. */
#define NTRU_SEAL_PREFIX_SIZE_MAX (NTRU_SEAL_HEADER_SIZE + NTRU_CIPHERTEXT_SIZE_MAX)

/** The length of @p len bytes once they are sealed to a key of @p set. */
#define NTRU_SEALED_SIZE(set, len) (NTRU_SEAL_PREFIX_SIZE(set) + NTRU_SEAL_CHUNKS_SIZE_(len))
/** The same, for the largest of the linked sets. */
#define NTRU_SEALED_SIZE_MAX(len) (NTRU_SEAL_PREFIX_SIZE_MAX + NTRU_SEAL_CHUNKS_SIZE_(len))

/** @cond INTERNAL */
#define NTRU_SEAL_CHUNKS_SIZE_(len)                                                                \
	((len) + NTRU_SEAL_TAG_SIZE * (((len) - ((len) != 0)) / NTRU_SEAL_CHUNK_SIZE + 1))
/** @endcond */

/**
 * Encrypt data that is all in memory. It costs one NTRU encryption, whatever the length.
 *
 * @return The length of @p sealed, always NTRU_SEALED_SIZE().
 * @retval -EMSGSIZE That length is more than an int holds. Seal such data chunk by chunk.
 */
NTRU_MUST_CHECK int ntru_seal(const struct ntru_ctx *ctx, const struct ntru_public_key *key,
			      const uint8_t *data, size_t data_len, uint8_t *sealed,
			      size_t sealed_size);

/**
 * Decrypt sealed data that is all in memory.
 *
 * @param[out] data Holds none of the data after a failure. @p sealed_len bytes always suffice.
 * @return The length of @p data.
 * @retval -EBADMSG  This is not sealed data, or it was altered, reordered, cut short or extended.
 * @retval -ENOENT   It names another key.
 * @retval -ENOTSUP  It is of a later version.
 * @retval -EMSGSIZE @p sealed_len is more than an int holds. Open such data chunk by chunk.
 */
NTRU_MUST_CHECK int ntru_open(const struct ntru_ctx *ctx, const struct ntru_private_key *key,
			      const uint8_t *sealed, size_t sealed_len, uint8_t *data,
			      size_t data_size);

/**
 * @name Chunk by chunk
 *
 * The same format, for data that is not all in memory: begin, then one call for each chunk. Every
 * chunk but the last has #NTRU_SEAL_CHUNK_SIZE bytes of data. The last has from 1 to that many, or
 * none if there is no data at all.
 *
 * The last chunk, or any failure, ends the stream and wipes it; further calls return -EINVAL. To
 * abandon a stream, ntru_wipe() it.
 * @{
 */

/** Holds a secret. Never copy one: both copies would use the same nonces. */
struct ntru_seal_stream {
	/** @cond INTERNAL */
	uint8_t key[32];
	uint8_t nonce[12];
	uint8_t header[NTRU_SEAL_HEADER_SIZE];
	uint8_t direction;
	/** @endcond */
};

/** Start sealing. @return The length of @p prefix, always NTRU_SEAL_PREFIX_SIZE(). */
NTRU_MUST_CHECK int ntru_seal_begin(const struct ntru_ctx *ctx, struct ntru_seal_stream *stream,
				    const struct ntru_public_key *key, uint8_t *prefix,
				    size_t prefix_size);

/**
 * Seal the next chunk.
 *
 * @return The length of @p chunk: @p data_len + #NTRU_SEAL_TAG_SIZE.
 * @retval -EMSGSIZE A chunk in this place cannot have this length.
 */
NTRU_MUST_CHECK int ntru_seal_chunk(struct ntru_seal_stream *stream, const uint8_t *data,
				    size_t data_len, bool last, uint8_t *chunk, size_t chunk_size);

/**
 * Start opening. Errors are those of ntru_open().
 *
 * @param sealed The start of the sealed data: at least NTRU_SEAL_PREFIX_SIZE() bytes.
 * @return The length of the prefix, which is where the first chunk starts.
 */
NTRU_MUST_CHECK int ntru_open_begin(const struct ntru_ctx *ctx, struct ntru_seal_stream *stream,
				    const struct ntru_private_key *key, const uint8_t *sealed,
				    size_t sealed_len);

/**
 * Open the next chunk. Its data is authentic, but the whole is not known to be complete until a
 * call with @p last succeeds: until then, do not act on it.
 *
 * @param last Whether the input ends with this chunk.
 * @return The length of @p data: @p chunk_len - #NTRU_SEAL_TAG_SIZE.
 * @retval -EBADMSG As for ntru_open().
 */
NTRU_MUST_CHECK int ntru_open_chunk(struct ntru_seal_stream *stream, const uint8_t *chunk,
				    size_t chunk_len, bool last, uint8_t *data, size_t data_size);

/** @} */

#ifdef __cplusplus
}
#endif

#endif /* NTRU_SEAL_H_ */
