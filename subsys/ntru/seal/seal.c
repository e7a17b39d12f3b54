/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Sealed data is a header, a KEM ciphertext, and chunks in the STREAM construction of Hoang,
 * Reyhanitabar, Rogaway and Vizar: each nonce has the chunk's number, and whether it is the last.
 */

#include <ntru/seal.h>

#ifdef CONFIG_NTRU_SEAL

#include <errno.h>
#include <limits.h>
#include <string.h>

#include "base/wipe.h"
#include "seal/scrub.h"
#include "symmetric/aead.h"
#include "symmetric/hmac.h"

enum {
	AT_VERSION = 4,
	AT_SUITE = 5,
	AT_KEY_ID = 8,
};

enum direction {
	ENDED,
	SEALING,
	OPENING,
};

#define VERSION      1
#define AT_LAST      (NTRU_AEAD_NONCE_SIZE - 1)
#define SEALED_CHUNK (NTRU_SEAL_CHUNK_SIZE + NTRU_SEAL_TAG_SIZE)

static const uint8_t magic[AT_VERSION] = {'N', 'T', 'R', 'S'};

static size_t prefix_size_for(const struct ntru_public_key *key)
{
	return (size_t)NTRU_SEAL_HEADER_SIZE + ntru_set_info(key->set)->ciphertext_size;
}

/* `header` is zero on entry. */
static void write_header(uint8_t *header, const struct ntru_public_key *key)
{
	memcpy(header, magic, sizeof(magic));
	header[AT_VERSION] = VERSION;
	header[AT_SUITE] = ntru_set_info(key->set)->id;
	memcpy(header + AT_KEY_ID, key->fingerprint, NTRU_SEAL_HEADER_SIZE - AT_KEY_ID);
}

/* Passes `result` on, and ends the stream if it is a failure. */
static int settle(struct ntru_seal_stream *stream, int result)
{
	if (result < 0 && stream != NULL) {
		ntru_wipe(stream, sizeof(*stream));
	}
	ntru_link_scrub_stack();
	return result;
}

/* Turns the KEM's secret, which is in stream->key, into the chunks' key. */
static int start(struct ntru_seal_stream *stream, enum direction direction)
{
	static const char label[] = "zephyr-ntru seal v1";

	stream->direction = (uint8_t)direction;
	return ntru_hkdf(NULL, stream->key, NTRU_SECRET_SIZE, label, sizeof(label) - 1, stream->key,
			 NTRU_AEAD_KEY_SIZE);
}

/* There is one way to cut data into chunks. */
static bool may_follow(const struct ntru_seal_stream *stream, size_t data_len, bool last)
{
	static const uint8_t first[NTRU_AEAD_NONCE_SIZE] = {0};

	if (data_len == 0) {
		return last && memcmp(stream->nonce, first, sizeof(first)) == 0;
	}
	return last ? data_len <= NTRU_SEAL_CHUNK_SIZE : data_len == NTRU_SEAL_CHUNK_SIZE;
}

/* The chunk's number has 88 bits, so it never wraps. */
static void advance(struct ntru_seal_stream *stream, bool last)
{
	if (last) {
		ntru_wipe(stream, sizeof(*stream));
		return;
	}
	for (size_t i = AT_LAST; i-- > 0;) {
		if (++stream->nonce[i] != 0) {
			break;
		}
	}
}

#ifdef CONFIG_NTRU_ENCRYPT

int ntru_seal_begin(const struct ntru_ctx *ctx, struct ntru_seal_stream *stream,
		    const struct ntru_public_key *key, uint8_t *prefix, size_t prefix_size)
{
	if (stream == NULL || key == NULL || key->set == NULL || prefix == NULL) {
		return settle(stream, -EINVAL);
	}

	const size_t len = prefix_size_for(key);

	if (prefix_size < len) {
		return settle(stream, -ENOBUFS);
	}
	memset(stream, 0, sizeof(*stream));
	write_header(stream->header, key);
	memcpy(prefix, stream->header, NTRU_SEAL_HEADER_SIZE);

	int err = ntru_kem_encapsulate(ctx, key, prefix + NTRU_SEAL_HEADER_SIZE,
				       len - NTRU_SEAL_HEADER_SIZE, stream->key);

	if (err >= 0) {
		err = start(stream, SEALING);
	}
	if (err != 0) {
		ntru_wipe(prefix, len);
	}
	return settle(stream, err != 0 ? err : (int)len);
}

int ntru_seal_chunk(struct ntru_seal_stream *stream, const uint8_t *data, size_t data_len,
		    bool last, uint8_t *chunk, size_t chunk_size)
{
	if (stream == NULL || stream->direction != SEALING || (data == NULL && data_len != 0) ||
	    chunk == NULL) {
		return settle(stream, -EINVAL);
	}
	if (!may_follow(stream, data_len, last)) {
		return settle(stream, -EMSGSIZE);
	}
	if (chunk_size < data_len + NTRU_SEAL_TAG_SIZE) {
		return settle(stream, -ENOBUFS);
	}
	stream->nonce[AT_LAST] = last;

	int err =
		ntru_aead_encrypt(stream->key, stream->nonce, stream->header, NTRU_SEAL_HEADER_SIZE,
				  data != NULL ? data : chunk, data_len, chunk);

	advance(stream, last);
	return settle(stream, err != 0 ? err : (int)(data_len + NTRU_SEAL_TAG_SIZE));
}

int ntru_seal(const struct ntru_ctx *ctx, const struct ntru_public_key *key, const uint8_t *data,
	      size_t data_len, uint8_t *sealed, size_t sealed_size)
{
	if (key == NULL || key->set == NULL || (data == NULL && data_len != 0) || sealed == NULL) {
		return -EINVAL;
	}
	/* The first test keeps the second from wrapping. */
	if (data_len > INT_MAX ||
	    prefix_size_for(key) + NTRU_SEAL_CHUNKS_SIZE_(data_len) > INT_MAX) {
		return -EMSGSIZE;
	}

	const size_t total = prefix_size_for(key) + NTRU_SEAL_CHUNKS_SIZE_(data_len);

	if (sealed_size < total) {
		return -ENOBUFS;
	}

	struct ntru_seal_stream stream;
	size_t written = 0;
	int len = ntru_seal_begin(ctx, &stream, key, sealed, total);

	while (len >= 0 && written + (size_t)len < total) {
		const bool last = data_len <= NTRU_SEAL_CHUNK_SIZE;

		written += (size_t)len;
		len = ntru_seal_chunk(&stream, data, last ? data_len : NTRU_SEAL_CHUNK_SIZE, last,
				      sealed + written, total - written);
		if (!last) {
			data += NTRU_SEAL_CHUNK_SIZE;
			data_len -= NTRU_SEAL_CHUNK_SIZE;
		}
	}
	if (len < 0) {
		ntru_wipe(sealed, total);
		return len;
	}
	return (int)total;
}

#endif /* CONFIG_NTRU_ENCRYPT */

#ifdef CONFIG_NTRU_DECRYPT

static int check_header(const uint8_t *expected, const uint8_t *sealed, size_t sealed_len)
{
	if (sealed_len < NTRU_SEAL_HEADER_SIZE || memcmp(sealed, magic, sizeof(magic)) != 0) {
		return -EBADMSG;
	}
	if (sealed[AT_VERSION] > VERSION) {
		return -ENOTSUP;
	}
	if (memcmp(sealed + AT_KEY_ID, expected + AT_KEY_ID, NTRU_SEAL_HEADER_SIZE - AT_KEY_ID) !=
	    0) {
		return -ENOENT;
	}
	return memcmp(sealed, expected, AT_KEY_ID) == 0 ? 0 : -EBADMSG;
}

int ntru_open_begin(const struct ntru_ctx *ctx, struct ntru_seal_stream *stream,
		    const struct ntru_private_key *key, const uint8_t *sealed, size_t sealed_len)
{
	if (stream == NULL || key == NULL || key->public_key.set == NULL || sealed == NULL) {
		return settle(stream, -EINVAL);
	}
	memset(stream, 0, sizeof(*stream));
	write_header(stream->header, &key->public_key);

	const size_t len = prefix_size_for(&key->public_key);
	int err = check_header(stream->header, sealed, sealed_len);

	if (err == 0 && sealed_len < len) {
		err = -EBADMSG;
	}
	if (err == 0) {
		err = ntru_kem_decapsulate(ctx, key, sealed + NTRU_SEAL_HEADER_SIZE,
					   len - NTRU_SEAL_HEADER_SIZE, stream->key);
	}
	if (err >= 0) {
		err = start(stream, OPENING);
	}
	return settle(stream, err != 0 ? err : (int)len);
}

int ntru_open_chunk(struct ntru_seal_stream *stream, const uint8_t *chunk, size_t chunk_len,
		    bool last, uint8_t *data, size_t data_size)
{
	if (stream == NULL || stream->direction != OPENING || chunk == NULL || data == NULL) {
		return settle(stream, -EINVAL);
	}
	if (chunk_len < NTRU_SEAL_TAG_SIZE ||
	    !may_follow(stream, chunk_len - NTRU_SEAL_TAG_SIZE, last)) {
		return settle(stream, -EBADMSG);
	}

	const size_t len = chunk_len - NTRU_SEAL_TAG_SIZE;

	if (data_size < len) {
		return settle(stream, -ENOBUFS);
	}
	stream->nonce[AT_LAST] = last;

	int err = ntru_aead_decrypt(stream->key, stream->nonce, stream->header,
				    NTRU_SEAL_HEADER_SIZE, chunk, len, data);

	advance(stream, last);
	return settle(stream, err != 0 ? err : (int)len);
}

int ntru_open(const struct ntru_ctx *ctx, const struct ntru_private_key *key, const uint8_t *sealed,
	      size_t sealed_len, uint8_t *data, size_t data_size)
{
	if (data == NULL) {
		return -EINVAL;
	}
	if (sealed_len > INT_MAX) {
		return -EMSGSIZE;
	}

	struct ntru_seal_stream stream;
	int len = ntru_open_begin(ctx, &stream, key, sealed, sealed_len);

	if (len < 0) {
		return len;
	}

	size_t taken = (size_t)len;
	size_t written = 0;

	do {
		const bool last = sealed_len - taken <= SEALED_CHUNK;
		const size_t step = last ? sealed_len - taken : SEALED_CHUNK;

		len = ntru_open_chunk(&stream, sealed + taken, step, last, data + written,
				      data_size - written);
		if (len < 0) {
			ntru_wipe(data, written);
			return len;
		}
		taken += step;
		written += (size_t)len;
	} while (taken < sealed_len);
	return (int)written;
}

#endif /* CONFIG_NTRU_DECRYPT */

#endif /* CONFIG_NTRU_SEAL */
