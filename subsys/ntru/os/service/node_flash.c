/* SPDX-License-Identifier: Apache-2.0 */

/* Opens what a node keeps in flash, and says what is wrong with it. */

#include <errno.h>

#include <zephyr/logging/log.h>
#include <zephyr/sys/base64.h>
#include <zephyr/sys/byteorder.h>

#include "os/service/node_store.h"

LOG_MODULE_DECLARE(ntru_node, CONFIG_NTRU_NODE_LOG_LEVEL);

struct ntru_node_keys ntru_node_keys;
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
	const int err = ntru_node_store_identity();

	if (IS_ENABLED(CONFIG_NTRU_PARTITION) && err == -EINVAL) {
		LOG_ERR("ntru_partition must be two or more whole erase sectors");
	} else if (IS_ENABLED(CONFIG_NTRU_PARTITION) && err == -ENOTSUP) {
		LOG_ERR("if ntru_partition has changed its size, put that back");
	}
	return err == 0 ? 0 : ntru_node_stop("node record", err);
}

#ifdef CONFIG_NTRU_NODE_MODE_SESSION

static struct ntru_queue queue;
static struct ntru_session_node session;

/* For enrolment. It is longer than a line of the log may be. */
static void print_public_key(uint8_t *scratch)
{
	const int len = ntru_public_key_export(&ntru_node_keys.key.public_key, NTRU_FORMAT_BLOB,
					       scratch, NODE_BUFFER_SIZE);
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
	const int result = ntru_node_store_own_key(node->ctx, scratch, size);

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
	result = ntru_node_store_queue(&queue, node->boot);
	if (result == -EIO) {
		LOG_WRN("queue: its flash cannot be read, so readings wait in RAM");
	} else if (result != 0) {
		return ntru_node_stop("queue", result);
	}
	if (queue.boot != node->boot) {
		LOG_WRN("queue: it has readings of later boots, so this is boot %u", queue.boot);
	}
	session.key = &ntru_node_keys.key;
	node->session = &session;
	node->queue = &queue;
	return 0;
}

int ntru_node_flash_reload(const struct ntru_node *node)
{
	const int err = read_record();

	return err != 0 ? err : load_keys(node, node->message, 0);
}

int ntru_node_flash_store_key(void *user, const uint8_t *key, size_t len)
{
	const int err = ntru_node_store_gateway_key(key, len);

	if (err == 0) {
		LOG_INF("the gateway's key is now %08x",
			sys_get_be32(ntru_node_keys.identity.gateway.fingerprint));
	}
	return err;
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
	err = ntru_node_store_counters(&node->boot, &sender);
	if (err != 0) {
		return ntru_node_stop("counter store", err);
	}
	node->sender = &sender;
	LOG_INF("node %u, boot %u, %s", ntru_node_keys.identity.node, node->boot,
		ntru_set_info(ntru_node_keys.identity.gateway.set)->name);
	return open_for_sessions(node, scratch);
}
