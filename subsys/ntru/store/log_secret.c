/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Where the chip can overwrite, a secret is an entry of the log. It starts on a unit, so that all
 * of it can be overwritten while the entry's head stays. Elsewhere it is in the vault.
 */

#include "store/log_secret.h"

#include <errno.h>
#include <string.h>

#include "base/compiler.h"
#include "base/wipe.h"
#include "store/log_block.h"
#include "store/log_vault.h"

#define PADDING_MAX (NTRU_FLASH_CHUNK - ENTRY_HEAD)

static bool is_in_place(const struct ntru_log *log)
{
	return log->flash.overwrites && log->vault.size == 0;
}

static size_t padding_of(const struct ntru_log *log)
{
	return (size_t)log->unit - ENTRY_HEAD;
}

int ntru_secret_load(const struct ntru_log *log, unsigned int id, uint8_t *value, size_t size)
{
	if (!is_in_place(log)) {
		return ntru_vault_load(log, id, value, size);
	}

	uint8_t body[PADDING_MAX + NTRU_LOG_SECRET_MAX];
	const int padding = (int)padding_of(log);
	int result = ntru_log_load_body(log, id, body, sizeof(body));

	if (result >= 0) {
		result = result <= padding                   ? -EBADMSG
			 : (size_t)(result - padding) > size ? -ENOBUFS
							     : result - padding;
	}
	if (result > 0) {
		memcpy(value, body + padding, (size_t)result);
	}
	ntru_wipe(body, sizeof(body));
	return result;
}

static int scrub_from(const struct ntru_log *log, const struct log_entry *entry, uint32_t from)
{
	return ntru_flash_scrub(&log->flash, from, entry->next - from);
}

int ntru_secret_scrub(const struct ntru_log *log, unsigned int id, uint32_t at)
{
	struct log_entry entry;

	if (!ntru_is_secret(id) || at <= VALUE_DAMAGED || !is_in_place(log)) {
		return 0;
	}

	const int err = ntru_entry_open(log, at, log->starts[ntru_block_of(log, at) + 1], &entry);

	return err != 0 ? err : scrub_from(log, &entry, at + log->unit);
}

static bool is_scrubbed(const struct ntru_log *log, uint32_t at)
{
	_Alignas(4) uint8_t word[4];
	const bool is_gone = log->flash.read(log->flash.user, at, word, sizeof(word)) == 0 &&
			     ntru_flash_all_are(word, sizeof(word), (uint8_t)~log->flash.erased);

	ntru_wipe(word, sizeof(word));
	return is_gone;
}

/* For an entry whose writing or overwriting a power cut may have ended. */
static void finish_scrubbing(const struct ntru_log *log, const struct log_entry *entry)
{
	uint32_t from = entry->at + log->unit;

	if (entry->len == 0 || is_scrubbed(log, entry->at + ENTRY_HEAD + entry->len)) {
		return;
	}
	/* The first word that is left may be torn, and Nordic's chips allow it no further write. */
	for (bool is_gone = log->unit == ENTRY_HEAD; is_gone && from < entry->next;
	     from += ENTRY_HEAD) {
		is_gone = is_scrubbed(log, from);
	}
	(void)scrub_from(log, entry, from);
}

static void sweep_block(const struct ntru_log *log, uint8_t block)
{
	const uint32_t limit = block == log->head ? log->end : log->starts[block + 1];
	struct log_entry entry = {.next = ntru_block_first_entry(log, block)};

	while (ntru_entry_next(log, entry.next, limit, &entry) == 0) {
		if (ntru_is_secret(entry.id) && entry.at != get_be24(log->where[entry.id])) {
			finish_scrubbing(log, &entry);
		}
	}
}

/* A power cut can leave a replaced secret, a copy of one, or one whose entry is torn. */
static NTRU_NOINLINE void sweep(struct ntru_log *log)
{
	const uint16_t needed = log->queued | ntru_block_pinned(log, 0);

	for (uint8_t block = 0; block < log->blocks; block++) {
		if ((needed & BLOCK(block)) != 0) {
			sweep_block(log, block);
		} else if ((log->dirty & ~log->bad & ~log->guarded & BLOCK(block)) != 0 &&
			   !ntru_flash_is_blank(&log->flash, ntru_block_first_entry(log, block),
						log->unit) &&
			   ntru_block_erase(log, block) != 0) {
			log->bad |= BLOCK(block);
		}
	}
}

/* Returns 0, 1 if the old secret is replaced but not destroyed, or an error. */
static int replace(struct ntru_log *log, unsigned int id, const struct ntru_log_part *secret)
{
	static const uint8_t padding[PADDING_MAX];

	if (!is_in_place(log)) {
		return ntru_vault_save(log, id, secret);
	}

	const struct ntru_log_part parts[] = {
		{.bytes = padding, .len = secret->len == 0 ? 0 : padding_of(log)},
		*secret,
	};
	uint32_t old = VALUE_NONE;
	int result = ntru_log_save_body(log, id, parts, 2, &old);

	if (result == 0) {
		result = ntru_secret_scrub(log, id, old) != 0;
		sweep(log);
	}
	return result;
}

int ntru_secret_save(struct ntru_log *log, unsigned int id, const struct ntru_log_part *secret)
{
	const int result = secret->len > NTRU_LOG_SECRET_MAX ? -EINVAL : replace(log, id, secret);

	if (result <= 0) {
		return result;
	}
	/* Worn flash. A node can do without the ticket that follows, but not without a seed. */
	if (id == NTRU_KEPT_SEED) {
		return 0;
	}
	(void)replace(log, id, &(struct ntru_log_part){0});
	return -EIO;
}
