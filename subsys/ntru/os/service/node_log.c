/* SPDX-License-Identifier: Apache-2.0 */

/* All that a node keeps, in ntru_partition. */

#include "os/service/node_store.h"

#include <errno.h>
#include <string.h>

#include <zephyr/logging/log.h>
#include <zephyr/sys/byteorder.h>

#include "os/storage/layout.h"
#include "os/storage/partition.h"

LOG_MODULE_DECLARE(ntru_node, CONFIG_NTRU_NODE_LOG_LEVEL);

/* The identity and the key each start with the node's id. */
#define ID_SIZE     4
#define GATEWAY_KEY (ID_SIZE + NTRU_LINK_SECRET_SIZE)

/* A small chip has no RAM for its keys. Any other copies them, and so may have any flash. */
#define IN_PLACE (NTRU_IS_BESIDE_CODE(ntru_partition) && CONFIG_SRAM_SIZE <= 32)

static struct ntru_log *const log = &ntru_partition_log;
static struct ntru_link_identity *const identity = &ntru_node_keys.identity;
static uint32_t boots;

#if IN_PLACE

static void follow(unsigned int id, uint32_t from, uint32_t to)
{
	struct ntru_private_key *key = &ntru_node_keys.key;
	const ptrdiff_t step = (ptrdiff_t)to - (ptrdiff_t)from;

	if (id == NTRU_KEPT_IDENTITY && identity->secret != NULL) {
		identity->secret += step;
		identity->gateway.element += step;
	} else if (id == NTRU_KEPT_KEY && key->secret != NULL) {
		key->secret += step;
		key->public_key.element += step;
	}
}

static int bytes_of(unsigned int id, const uint8_t **bytes)
{
	uint32_t offset = 0;
	const int len = ntru_log_find(log, id, &offset);

	log->moved = follow;
	*bytes = NTRU_MAPPED(ntru_partition) + offset;
	return len;
}

#else

static int bytes_of(unsigned int id, const uint8_t **bytes)
{
	static uint8_t record[GATEWAY_KEY + NTRU_PUBLIC_DER_SIZE_MAX];
	static uint8_t key[NODE_HAS_SESSION ? ID_SIZE + NTRU_PRIVATE_KEY_SIZE_MAX : 1];
	uint8_t *copy = id == NTRU_KEPT_KEY ? key : record;
	const int len = ntru_log_load(log, id, copy, copy == key ? sizeof(key) : sizeof(record));

	*bytes = copy;
	return len == -ENOBUFS ? -ENOTSUP : len;
}

#endif /* IN_PLACE */

int ntru_node_store_identity(void)
{
	const uint8_t *bytes = NULL;
	const int err = ntru_partition_open();

	if (err != 0) {
		return err;
	}

	const int result = bytes_of(NTRU_KEPT_IDENTITY, &bytes);

	if (result < GATEWAY_KEY) {
		/* The link refuses this. */
		identity->gateway.set = NULL;
		return result < 0 ? result : -EBADMSG;
	}
	identity->node = sys_get_be32(bytes);
	identity->secret = bytes + ID_SIZE;
	return ntru_public_key_import(&identity->gateway, bytes + GATEWAY_KEY,
				      (size_t)result - GATEWAY_KEY);
}

static int reserve(void *user, uint32_t reserved)
{
	uint8_t counters[8];

	sys_put_be32(boots, counters);
	sys_put_be32(reserved, counters + 4);
	return ntru_log_save(log, NTRU_KEPT_COUNTERS, counters, sizeof(counters));
}

int ntru_node_store_counters(uint32_t *boot, struct ntru_link_sender *sender)
{
	uint8_t counters[8] = {0};
	const int len = ntru_log_load(log, NTRU_KEPT_COUNTERS, counters, sizeof(counters));
	uint64_t count = sys_get_be32(counters) + UINT64_C(1);
	uint64_t reserved = sys_get_be32(counters + 4);

	if (len == -EBADMSG && NODE_HAS_SESSION) {
		/* No block holds more boots than this. The gateway corrects the other counter. */
		count = log->generation * (uint64_t)(log->flash.size / 16);
	} else if (len != -ENOENT && len != sizeof(counters)) {
		return len < 0 ? len : -EBADMSG;
	} else if (log->doubts_counters) {
		count++;
		reserved += CONFIG_NTRU_COUNTER_BLOCK;
	}
	if (count > UINT32_MAX) {
		return -EOVERFLOW;
	}
	*boot = boots = (uint32_t)count;
	*sender = (struct ntru_link_sender){
		.identity = identity,
		.reserved = (uint32_t)MIN(reserved, UINT32_MAX),
		.block = CONFIG_NTRU_COUNTER_BLOCK,
		.reserve = reserve,
	};
	return reserve(NULL, sender->reserved);
}

void ntru_node_flash_tend(void)
{
	/* One at a time, since a large sector takes seconds. */
	(void)ntru_log_tidy(log);
}

#ifdef CONFIG_NTRU_NODE_MODE_SESSION

static int make_key(const struct ntru_ctx *ctx, uint8_t *scratch, size_t size)
{
	int result = ntru_keygen(ctx, identity->gateway.set, NULL, scratch, size);
	uint8_t id[ID_SIZE];

	sys_put_be32(identity->node, id);
	if (result >= 0) {
		const struct ntru_log_part parts[] = {{.bytes = id, .len = sizeof(id)},
						      {.bytes = scratch, .len = (size_t)result}};

		result = ntru_log_save_parts(log, NTRU_KEPT_KEY, parts, ARRAY_SIZE(parts));
		ntru_wipe(scratch, size);
	}
	return result;
}

int ntru_node_store_own_key(const struct ntru_ctx *ctx, uint8_t *scratch, size_t size)
{
	const uint8_t *bytes;
	int result = bytes_of(NTRU_KEPT_KEY, &bytes);
	const bool is_new = result == -ENOENT;

	if (is_new) {
		result = make_key(ctx, scratch, size);
		result = result != 0 ? result : bytes_of(NTRU_KEPT_KEY, &bytes);
	}
	if (result < ID_SIZE) {
		return result < 0 ? result : -EBADMSG;
	}
	if (sys_get_be32(bytes) != identity->node) {
		return -EEXIST;
	}
	result = ntru_private_key_import(ctx, &ntru_node_keys.key, bytes + ID_SIZE,
					 (size_t)result - ID_SIZE);
	return result == 0 ? is_new : result;
}

int ntru_node_store_gateway_key(const uint8_t *key, size_t len)
{
	uint8_t enrolment[GATEWAY_KEY];
	const struct ntru_log_part parts[] = {{.bytes = enrolment, .len = sizeof(enrolment)},
					      {.bytes = key, .len = len}};
	struct ntru_public_key offered;
	int err = ntru_public_key_import(&offered, key, len);

	/* This replaces the only copy of the secret, so it is checked once more. */
	if (err == 0) {
		err = ntru_node_store_identity();
	}
	if (err != 0 || memcmp(offered.fingerprint, identity->gateway.fingerprint,
			       NTRU_FINGERPRINT_SIZE) == 0) {
		return err;
	}
	sys_put_be32(identity->node, enrolment);
	memcpy(enrolment + ID_SIZE, identity->secret, NTRU_LINK_SECRET_SIZE);
	err = ntru_log_save_parts(log, NTRU_KEPT_IDENTITY, parts, ARRAY_SIZE(parts));
	ntru_wipe(enrolment, sizeof(enrolment));
	return err != 0 ? err : ntru_node_store_identity();
}

static void keep_unrecorded(uint32_t count)
{
	uint8_t bytes[4];

	sys_put_be32(count, bytes);
	(void)ntru_log_save(log, NTRU_KEPT_UNRECORDED, bytes, sizeof(bytes));
}

int ntru_node_store_queue(struct ntru_queue *queue, uint32_t boot)
{
	uint8_t unrecorded[4] = {0};

	(void)ntru_log_load(log, NTRU_KEPT_UNRECORDED, unrecorded, sizeof(unrecorded));
	if (!log->flash.overwrites && log->vault.size == 0) {
		LOG_WRN("ntru_partition has too few sectors to resume: each boot shakes hands");
	}
	ntru_log_attach(log, queue);
	queue->node = identity->node;
	queue->boot = boot;
	queue->unrecorded = sys_get_be32(unrecorded);
	queue->keep_unrecorded = keep_unrecorded;
	return 0;
}

int ntru_node_flash_load(void *user, unsigned int id, uint8_t *value, size_t size)
{
	const int len = ntru_log_load(log, id, value, size);

	/* Damage does not pass, so the value is free to be saved again. */
	return len == -EBADMSG ? -ENOENT : len;
}

int ntru_node_flash_save(void *user, unsigned int id, const uint8_t *value, size_t len)
{
	return ntru_log_save(log, id, value, len);
}

#endif /* CONFIG_NTRU_NODE_MODE_SESSION */
