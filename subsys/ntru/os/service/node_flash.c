/* SPDX-License-Identifier: Apache-2.0 */

/* What a node keeps in flash: its record, its keys, its counters, its queue and its shapes. */

#include "os/service/node.h"

#include <errno.h>

#include <zephyr/logging/log.h>
#include <zephyr/settings/settings.h>
#include <zephyr/storage/flash_map.h>
#include <zephyr/sys/base64.h>
#include <zephyr/sys/byteorder.h>

#include <ntru/keys.h>
#include <ntru/queue_flash.h>
#include <ntru/update.h>

#include "os/storage/counter_store.h"
#include "os/storage/spare_page.h"

LOG_MODULE_DECLARE(ntru_node, CONFIG_NTRU_NODE_LOG_LEVEL);

/* The last character is the id, from 'a'. */
#define VALUE_SETTING "ntru/kept/?"
/* 1 once an image with this service has been confirmed. */
#define SERVICE_COUNTER "ntru/service"

static struct ntru_node_keys keys;
static struct ntru_link_sender sender;

int ntru_node_stop(const char *what, int err)
{
	if (err == -ENOENT) {
		LOG_ERR("not provisioned: there is no %s in flash; see docs/reference/keys.md",
			what);
	} else if (err == -ENOTSUP) {
		LOG_ERR("stopped: the %s needs another parameter set or newer firmware", what);
	} else if (err == -EEXIST) {
		LOG_ERR("stopped: the %s belongs to another node", what);
	} else {
		LOG_ERR("stopped: cannot use the %s (error %d)", what, err);
	}
	return err;
}

static int read_record(void)
{
	size_t size;
	const uint8_t *record = ntru_provision_partition(&size);
	const int err = ntru_provision_node_read(&keys.identity, record, size);

	return err == 0 ? 0 : ntru_node_stop("node record", err);
}

#ifdef CONFIG_NTRU_NODE_MODE_SESSION

static struct ntru_queue queue;
static struct ntru_session_node session;

/* For enrolment. It is longer than a line of the log may be. */
static void print_public_key(uint8_t *scratch)
{
	const int len = ntru_public_key_export(&keys.key.public_key, NTRU_FORMAT_BLOB, scratch,
					       NODE_BUFFER_SIZE);
	uint8_t text[5];
	size_t written;

	printk("public key: ");
	for (int at = 0; at < len; at += 3) {
		base64_encode(text, sizeof(text), &written, &scratch[at], MIN(len - at, 3));
		printk("%s", (const char *)text);
	}
	printk("\n");
}

/* Returns 1 if it has made a key, which takes `scratch`. */
static int load_keys(const struct ntru_node *node, uint8_t *scratch, size_t size)
{
	int result = ntru_key_store_open_default(&keys.store);

	if (result == 0) {
		result = ntru_node_keys_load(node->ctx, &keys, scratch, size);
	}
	return result >= 0 ? result : ntru_node_stop("private key", result);
}

static int open_for_sessions(struct ntru_node *node, uint8_t *scratch)
{
	int result = load_keys(node, scratch, NODE_BUFFER_SIZE);

	if (result < 0) {
		return result;
	}
	if (result == 1) {
		LOG_INF("made a new key");
	}
	if (result == 1 || IS_ENABLED(CONFIG_NTRU_NODE_PRINT_KEY)) {
		print_public_key(scratch);
	}
	result = ntru_queue_open(&queue, FIXED_PARTITION_ID(ntru_queue_partition),
				 keys.identity.node, node->boot, 0);
	if (result == -EIO) {
		LOG_WRN("queue: its flash cannot be read, so readings wait in RAM");
	} else if (result != 0) {
		return ntru_node_stop("queue", result);
	}
	if (queue.boot != node->boot) {
		LOG_WRN("queue: it has readings of later boots, so this is boot %u", queue.boot);
	}
	session.key = &keys.key;
	node->session = &session;
	node->queue = &queue;
	return 0;
}

int ntru_node_flash_reload(const struct ntru_node *node)
{
	const int err = read_record();

	return err != 0 ? err : load_keys(node, node->message, 0);
}

void ntru_node_flash_mind_trial(void)
{
	static uint32_t is_established;

	if (!IS_ENABLED(CONFIG_NTRU_UPDATE)) {
		return;
	}
	queue.keeps_format = ntru_update_on_trial();
	if (is_established == 0 && ntru_counter_load(SERVICE_COUNTER, &is_established) == 0 &&
	    is_established == 0 && !queue.keeps_format) {
		is_established = ntru_counter_store(SERVICE_COUNTER, 1) == 0;
	}
	queue.is_frozen = queue.keeps_format && is_established == 0;
}

int ntru_node_flash_store_key(void *user, const uint8_t *key, size_t len)
{
	const int err = ntru_node_keys_set_gateway(&keys, key, len);

	if (err == 0) {
		LOG_INF("the gateway's key is now %08x",
			sys_get_be32(keys.identity.gateway.fingerprint));
	}
	return err;
}

struct loading {
	uint8_t *value;
	size_t size;
	int result;
};

static int take_value(const char *rest, size_t len, settings_read_cb read, void *source, void *user)
{
	struct loading *loading = user;
	const bool is_whole =
		len <= loading->size && read(source, loading->value, len) == (ssize_t)len;

	loading->result = len == 0 ? -ENOENT : is_whole ? (int)len : -EIO;
	return 0;
}

int ntru_node_flash_load(void *user, unsigned int id, uint8_t *value, size_t size)
{
	struct loading loading = {value, size, -ENOENT};
	char name[] = VALUE_SETTING;

	if (id == NTRU_KEPT_RESUMPTION) {
		return ntru_spare_load(&keys.store, value, size);
	}
	name[sizeof(name) - 2] = (char)('a' + id);

	const int err = settings_load_subtree_direct(name, take_value, &loading);

	return err != 0 ? -EIO : loading.result;
}

int ntru_node_flash_save(void *user, unsigned int id, const uint8_t *value, size_t len)
{
	char name[] = VALUE_SETTING;

	if (id == NTRU_KEPT_RESUMPTION) {
		return ntru_spare_save(&keys.store, value, len);
	}
	name[sizeof(name) - 2] = (char)('a' + id);
	return settings_save_one(name, len == 0 ? NULL : value, len);
}

#else

static int open_for_sessions(struct ntru_node *node, uint8_t *scratch)
{
	return 0;
}

#endif /* CONFIG_NTRU_NODE_MODE_SESSION */

int ntru_node_flash_open(struct ntru_node *node, uint8_t *scratch)
{
	int err = read_record();

	if (err != 0) {
		return err;
	}
	err = ntru_random(NULL, scratch, 1);
	if (err != 0) {
		ntru_node_stop(IS_ENABLED(CONFIG_NTRU_RANDOM_SEED) ? "random seed" : "generator",
			       err);
		if (err == -ENOENT) {
			LOG_ERR("flash this node's records with `ntru flash`, which adds a seed");
		}
		return err;
	}
	err = ntru_count_boot(&node->boot);
	if (err == 0) {
		err = ntru_sender_init(&sender, &keys.identity);
	}
	if (err != 0) {
		return ntru_node_stop("counter store", err);
	}
	node->sender = &sender;
	LOG_INF("node %u, boot %u, %s", keys.identity.node, node->boot,
		ntru_set_info(keys.identity.gateway.set)->name);
	return open_for_sessions(node, scratch);
}
