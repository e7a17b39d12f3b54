/* SPDX-License-Identifier: Apache-2.0 */

#include "store/log_image.h"

#include <errno.h>
#include <string.h>

#include "base/bytes.h"
#include "base/ct.h"
#include "base/wipe.h"
#include "store/log_block.h"
#include "store/log_secret.h"
#include "store/log_vault.h"
#include "store/record.h"

#define AT_VERSION RECORD_MAGIC_SIZE
#define AT_LENGTH  8

static int read(const struct ntru_log *log, uint32_t at, uint8_t *data, size_t len)
{
	const int err = log->flash.read(log->flash.user, at, data, len);

	return err == 0 || err == -EBADMSG ? err : -EIO;
}

int ntru_image_check(const struct ntru_log *log)
{
	_Alignas(4) uint8_t found[RECORD_BODY];
	_Alignas(4) uint8_t chunk[NTRU_FLASH_CHUNK];
	uint32_t crc = 0;
	int err = read(log, 0, found, sizeof(found));

	ntru_record_begin(chunk, RECORD_IMAGE, 0);
	if (err != 0 || memcmp(found, chunk, RECORD_MAGIC_SIZE) != 0) {
		return err != 0 ? err : -ENOENT;
	}

	const bool is_image = memcmp(found, chunk, AT_LENGTH) == 0;
	const bool is_later = found[AT_VERSION] > chunk[AT_VERSION];
	const uint32_t body = get_be32(found + AT_LENGTH);
	const uint32_t len = body + RECORD_ENVELOPE;

	if (body > RECORD_BODY_MAX || len > log->flash.size) {
		return -EBADMSG;
	}
	for (uint32_t at = 0; err == 0 && at < len; at += sizeof(chunk)) {
		const size_t part = len - at < sizeof(chunk) ? (size_t)(len - at) : sizeof(chunk);

		err = read(log, at, chunk, part);
		crc = ntru_crc32(crc, chunk, part);
	}
	ntru_wipe(chunk, sizeof(chunk));
	if (err != 0 || ct_reveal(ct_nonzero(crc ^ NTRU_CRC32_RESIDUE)) != 0) {
		return err != 0 ? err : -EBADMSG;
	}
	return is_image ? (int)len : is_later ? -ENOTSUP : -EBADMSG;
}

/* A node whose flash can keep no seed is built to need none. */
static int import_seed(struct ntru_log *log, const struct ntru_log_part *seed)
{
	const int err = ntru_secret_save(log, NTRU_KEPT_SEED, seed);

	return err == -ENOTSUP ? 0 : err;
}

/* Saves the body of the record at `at`. Returns the record's length. */
static int import_record(struct ntru_log *log, uint32_t at, uint32_t limit)
{
	_Alignas(4) uint8_t start[RECORD_BODY];

	if (limit - at < RECORD_ENVELOPE || read(log, at, start, sizeof(start)) != 0 ||
	    get_be32(start + AT_LENGTH) > limit - at - RECORD_ENVELOPE) {
		return -EBADMSG;
	}

	const size_t len = (size_t)get_be32(start + AT_LENGTH);
	const uint8_t kind = start[RECORD_KIND];
	/* A seed's generation is not needed: the log's order tells the newest. */
	const size_t skipped = kind == RECORD_SEED && len > 4 ? 4 : 0;
	const struct ntru_log_part body = {
		.len = len - skipped,
		.offset = at + RECORD_BODY + (uint32_t)skipped,
	};
	const int err = kind == RECORD_NODE ? ntru_log_save_parts(log, NTRU_KEPT_IDENTITY, &body, 1)
			: kind == RECORD_SEED ? import_seed(log, &body)
			: kind == RECORD_NODE_KEY
				? ntru_log_save_parts(log, NTRU_KEPT_KEY, &body, 1)
				: -ENOTSUP;

	return err != 0 ? err : (int)(len + RECORD_ENVELOPE);
}

int ntru_image_import(struct ntru_log *log, uint32_t len)
{
	const uint8_t last = ntru_block_of(log, len);
	const uint32_t limit = len - NTRU_CRC32_SIZE;

	ntru_block_enter(log, last, &(struct log_header){0});
	log->tail = log->end = ntru_block_first_entry(log, last);
	log->is_closed = true;
	log->guarded = (uint16_t)(2U * BLOCK(last) - 1);
	for (uint32_t at = RECORD_BODY; at < limit;) {
		const int result = import_record(log, at, limit);

		if (result < 0) {
			return result;
		}
		at += (uint32_t)result;
	}
	if (log->head == last) {
		return -EBADMSG;
	}
	log->guarded = 0;
	ntru_vault_sweep(log);
	for (uint8_t block = 0; block <= last; block++) {
		if (ntru_block_erase(log, block) != 0) {
			log->bad |= BLOCK(block);
		}
	}

	/* An image that stays would give its seed again. */
	const int left = ntru_image_check(log);

	return left == -ENOENT || left == -EBADMSG ? 0 : -EIO;
}
