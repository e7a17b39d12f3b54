/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A node with no ntru_partition: one partition each for its record, its keys and its queue, and the
 * rest in the settings. An image that MCUboot puts back reads them as it left them.
 */

#include "os/service/node_store.h"

#include <errno.h>

#include <zephyr/settings/settings.h>

#include <ntru/queue_flash.h>
#include <ntru/update.h>

#include "os/storage/counter_store.h"
#include "os/storage/ecc.h"
#include "os/storage/layout.h"
#include "os/storage/spare_page.h"

/* The last character is the id, from 'a'. */
#define VALUE_SETTING "ntru/kept/?"
/* 1 once an image with this service has been confirmed. */
#define SERVICE_COUNTER "ntru/service"

#if defined(CONFIG_SETTINGS_NVS) && !DT_HAS_CHOSEN(zephyr_settings_partition)
BUILD_ASSERT(
	DT_PROP_OR(NTRU_PARTITION_MEMORY(storage_partition), erase_block_size, 1) <= KB(64),
	"NTRU: NVS cannot use sectors this large. Give the node one ntru_partition, in place of "
	"ntru_provision_partition and its like.");
#endif

int ntru_node_store_identity(void)
{
	size_t size;
	const uint8_t *record = ntru_provision_partition(&size);

	return ntru_provision_node_read(&ntru_node_keys.identity, record, size);
}

int ntru_node_store_counters(uint32_t *boot, struct ntru_link_sender *sender)
{
	const int err = ntru_count_boot(boot);

	return err != 0 ? err : ntru_sender_init(sender, &ntru_node_keys.identity);
}

#ifdef CONFIG_NTRU_NODE_MODE_SESSION

static struct ntru_queue *opened;

int ntru_node_store_own_key(const struct ntru_ctx *ctx, uint8_t *scratch, size_t size)
{
	const int err = ntru_key_store_open_default(&ntru_node_keys.store);

	return err != 0 ? err : ntru_node_keys_load(ctx, &ntru_node_keys, scratch, size);
}

int ntru_node_store_gateway_key(const uint8_t *key, size_t len)
{
	return ntru_node_keys_set_gateway(&ntru_node_keys, key, len);
}

int ntru_node_store_queue(struct ntru_queue *queue, uint32_t boot)
{
	opened = queue;
	return ntru_queue_open(queue, PARTITION_ID(ntru_queue_partition),
			       ntru_node_keys.identity.node, boot, 0);
}

/* Keeps from the queue what the last image could not read. */
void ntru_node_flash_tend(void)
{
	static uint32_t is_established;

	if (!IS_ENABLED(CONFIG_NTRU_UPDATE)) {
		return;
	}
	opened->keeps_format = ntru_update_on_trial();
	if (is_established == 0 && ntru_counter_load(SERVICE_COUNTER, &is_established) == 0 &&
	    is_established == 0 && !opened->keeps_format) {
		is_established = ntru_counter_store(SERVICE_COUNTER, 1) == 0;
	}
	opened->is_frozen = opened->keeps_format && is_established == 0;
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
		return ntru_spare_load(&ntru_node_keys.store, value, size);
	}
	name[sizeof(name) - 2] = (char)('a' + id);

	const uint32_t begun = ntru_ecc_begin();
	const int err = settings_load_subtree_direct(name, take_value, &loading);

	(void)ntru_ecc_end(begun);
	return err != 0 ? -EIO : loading.result;
}

int ntru_node_flash_save(void *user, unsigned int id, const uint8_t *value, size_t len)
{
	char name[] = VALUE_SETTING;

	if (id == NTRU_KEPT_RESUMPTION) {
		return ntru_spare_save(&ntru_node_keys.store, value, len);
	}
	name[sizeof(name) - 2] = (char)('a' + id);

	const uint32_t begun = ntru_ecc_begin();
	const int err = settings_save_one(name, len == 0 ? NULL : value, len);

	(void)ntru_ecc_end(begun);
	return err;
}

#else

void ntru_node_flash_tend(void)
{
}

#endif /* CONFIG_NTRU_NODE_MODE_SESSION */
