/* SPDX-License-Identifier: Apache-2.0 */

#include "store/log_entry.h"

#include <errno.h>
#include <string.h>

#include "base/bytes.h"
#include "base/ct.h"
#include "base/wipe.h"
#include "store/crc32.h"

/* A head is the id plus one (6 bits), follows_damage, the length (12), and a check (13). */
#define CHECK_BITS 13
#define LEN_BITS   12
/* No entry holds a longer run of blank bytes. */
#define BLANK_RUN 320

static uint32_t checked(uint32_t fields)
{
	return fields << CHECK_BITS |
	       (uint32_t)(fields * UINT32_C(0x9e3779b1)) >> (32 - CHECK_BITS);
}

static int read(const struct ntru_log *log, uint32_t at, uint8_t *data, size_t len)
{
	const int err = log->flash.read(log->flash.user, at, data, len);

	return err == 0 || err == -EBADMSG ? err : -EIO;
}

static uint32_t in_units(const struct ntru_log *log, uint32_t len)
{
	return (len + log->unit - 1) & ~(log->unit - UINT32_C(1));
}

uint32_t ntru_entry_size(const struct ntru_log *log, unsigned int id, size_t len)
{
	return in_units(log, ENTRY_HEAD + (uint32_t)len + NTRU_CRC32_SIZE) +
	       (id == ENTRY_READING ? log->unit : 0U);
}

int ntru_entry_open(const struct ntru_log *log, uint32_t at, uint32_t limit,
		    struct log_entry *entry)
{
	_Alignas(4) uint8_t bytes[NTRU_FLASH_CHUNK];
	int err = at >= limit ? -ENOENT : read(log, at, bytes, log->unit);

	if (err == 0 && ntru_flash_all_are(bytes, log->unit, log->flash.erased)) {
		err = -ENOENT;
	}
	if (err == 0) {
		const uint32_t fields = get_be32(bytes) >> CHECK_BITS;

		entry->at = at;
		entry->len = (uint16_t)(fields & ENTRY_BODY_MAX);
		entry->follows_damage = (fields >> LEN_BITS & 1) != 0;
		entry->id = (uint8_t)((fields >> (LEN_BITS + 1)) - 1);
		entry->next = at + ntru_entry_size(log, entry->id, entry->len);
		if (checked(fields) != get_be32(bytes) || entry->next > limit ||
		    (entry->id >= NTRU_KEPT_COUNT && entry->id != ENTRY_READING)) {
			err = -EBADMSG;
		}
	}
	/* A long unit holds the start of the body too. */
	if (log->unit > ENTRY_HEAD) {
		ntru_wipe(bytes, log->unit);
	}
	return err;
}

int ntru_entry_next(const struct ntru_log *log, uint32_t at, uint32_t limit,
		    struct log_entry *entry)
{
	int err = ntru_entry_open(log, at, limit, entry);
	uint32_t next = at + log->unit;

	if (err != -EBADMSG) {
		return err;
	}
	for (uint32_t probe = next; probe < limit && probe - next < BLANK_RUN; probe += log->unit) {
		err = ntru_entry_open(log, probe, limit, entry);
		if (err == 0) {
			err = ntru_entry_read(log, entry, NULL);
		}
		if (err == -EIO) {
			return err;
		}
		if (err == 0) {
			next = probe;
			break;
		}
		next = err == -ENOENT ? next : probe + log->unit;
	}
	*entry = (struct log_entry){.at = at, .next = next, .id = ENTRY_GAP};
	return 0;
}

int ntru_entry_read(const struct ntru_log *log, const struct log_entry *entry, uint8_t *body)
{
	const size_t total = (size_t)entry->len + NTRU_CRC32_SIZE;
	_Alignas(4) uint8_t chunk[NTRU_FLASH_CHUNK];
	uint32_t crc = ntru_crc32(0, &entry->id, 1);
	int err = 0;

	for (size_t done = 0, len; err == 0 && done < total; done += len) {
		const size_t left = (done < entry->len ? entry->len : total) - done;

		len = left < sizeof(chunk) ? left : sizeof(chunk);
		err = read(log, entry->at + ENTRY_HEAD + (uint32_t)done, chunk, len);
		if (err == 0) {
			crc = ntru_crc32(crc, chunk, len);
		}
		if (err == 0 && body != NULL && done < entry->len) {
			memcpy(body + done, chunk, len);
		}
	}
	ntru_wipe(chunk, sizeof(chunk));
	return err == 0 && ct_reveal(ct_nonzero(crc ^ NTRU_CRC32_RESIDUE)) != 0 ? -EBADMSG : err;
}

/* An entry on its way to flash. It is never whole in RAM. */
struct writer {
	_Alignas(4) uint8_t chunk[NTRU_FLASH_CHUNK];
	size_t filled;
	uint32_t at;
	uint32_t crc;
	int err;
};

static void flush(const struct ntru_log *log, struct writer *writer)
{
	if (writer->err == 0 && writer->filled > 0) {
		writer->err =
			ntru_flash_write(&log->flash, writer->at, writer->chunk, writer->filled);
	}
	writer->at += (uint32_t)writer->filled;
	writer->filled = 0;
}

static void put(const struct ntru_log *log, struct writer *writer, const struct ntru_log_part *part)
{
	for (size_t done = 0, len; done < part->len; done += len) {
		uint8_t *to = writer->chunk + writer->filled;
		const size_t room = sizeof(writer->chunk) - writer->filled;

		len = part->len - done < room ? part->len - done : room;
		if (part->bytes != NULL) {
			memcpy(to, part->bytes + done, len);
		} else if (read(log, part->offset + (uint32_t)done, to, len) != 0) {
			writer->err = -EIO;
		}
		writer->crc = ntru_crc32(writer->crc, to, len);
		writer->filled += len;
		if (len == room) {
			flush(log, writer);
		}
	}
}

int ntru_entry_write(const struct ntru_log *log, struct log_entry *entry,
		     const struct ntru_log_part *parts, size_t count)
{
	struct writer writer = {
		.filled = ENTRY_HEAD,
		.at = entry->at,
		.crc = ntru_crc32(0, &entry->id, 1),
	};
	uint8_t crc[NTRU_CRC32_SIZE];

	entry->len = 0;
	for (size_t i = 0; i < count; i++) {
		entry->len = (uint16_t)(entry->len + parts[i].len);
	}
	entry->next = entry->at + ntru_entry_size(log, entry->id, entry->len);
	if (!ntru_flash_is_blank(&log->flash, entry->at, entry->next - entry->at)) {
		return -EIO;
	}

	const uint32_t kind = (entry->id + UINT32_C(1)) << 1 | entry->follows_damage;

	put_be32(writer.chunk, checked(kind << LEN_BITS | entry->len));
	for (size_t i = 0; i < count; i++) {
		put(log, &writer, &parts[i]);
	}
	ntru_crc32_put(crc, writer.crc);
	put(log, &writer, &(struct ntru_log_part){.bytes = crc, .len = sizeof(crc)});

	const size_t padded = (size_t)in_units(log, (uint32_t)writer.filled);

	memset(writer.chunk + writer.filled, (uint8_t)~log->flash.erased, padded - writer.filled);
	writer.filled = padded;
	flush(log, &writer);

	const int err = writer.err;

	ntru_wipe(&writer, sizeof(writer));
	return err;
}

int ntru_entry_waits(const struct ntru_log *log, const struct log_entry *entry)
{
	_Alignas(4) uint8_t mark[NTRU_FLASH_CHUNK];
	unsigned int written = 0;

	/* A gap of one unit is a head that was cut short. A longer one may have been a reading. */
	if (entry->id != ENTRY_READING) {
		return entry->id == ENTRY_GAP && entry->next - entry->at > log->unit;
	}

	const int err = read(log, entry->next - log->unit, mark, log->unit);

	/* A mark that was only begun counts. A single bit may be decay, though. */
	for (size_t i = 0; err == 0 && i < log->unit && written < 2; i++) {
		for (unsigned int bits = mark[i] ^ log->flash.erased; bits != 0; bits &= bits - 1) {
			written++;
		}
	}
	return err == -EIO ? err : err == 0 && written < 2;
}

int ntru_entry_mark(const struct ntru_log *log, const struct log_entry *entry)
{
	const uint32_t at = entry->next - log->unit;
	_Alignas(4) uint8_t mark[NTRU_FLASH_CHUNK];

	if (entry->id != ENTRY_READING || !ntru_flash_is_blank(&log->flash, at, log->unit)) {
		return -EIO;
	}
	memset(mark, (uint8_t)~log->flash.erased, log->unit);
	return ntru_flash_write(&log->flash, at, mark, log->unit);
}
