/* SPDX-License-Identifier: Apache-2.0 */

/* Binds the storage callbacks of <ntru/link.h> to the counter store. */

#include <errno.h>
#include <string.h>

#include <zephyr/sys/util.h>

#include <ntru/zephyr.h>

#include "base/wipe.h"
#include "os/storage/counter_store.h"
#include "symmetric/hmac.h"

#define SENT "ntru/tx/"

#define PREFIX_LEN (sizeof(SENT) - 1)
#define TAG_SIZE   8
#define NAME_SIZE  (PREFIX_LEN + 2 * TAG_SIZE + 1)

/* Names a counter by a one-way function of the enrolment secret. */
static int name_for(const char *prefix, const uint8_t *secret, char name[NAME_SIZE])
{
	static const char label[] = "ntru counter name v1";
	uint8_t tag[NTRU_SHA256_SIZE];
	struct ntru_hmac hmac;

	ntru_hmac_init(&hmac, secret);
	ntru_hmac_update(&hmac, label, sizeof(label) - 1);

	const int err = ntru_hmac_final(&hmac, tag);

	memcpy(name, prefix, PREFIX_LEN);
	bin2hex(tag, TAG_SIZE, &name[PREFIX_LEN], NAME_SIZE - PREFIX_LEN);
	ntru_wipe_stack();
	return err;
}

int ntru_counter_load_for(const char *prefix, const uint8_t *secret, uint32_t *value)
{
	char name[NAME_SIZE];
	const int err = name_for(prefix, secret, name);

	return err != 0 ? err : ntru_counter_load(name, value);
}

int ntru_counter_store_for(const char *prefix, const uint8_t *secret, uint32_t value)
{
	char name[NAME_SIZE];
	const int err = name_for(prefix, secret, name);

	return err != 0 ? err : ntru_counter_store(name, value);
}

static int reserve(void *user, uint32_t reserved)
{
	const struct ntru_link_identity *identity = user;

	return ntru_counter_store_for(SENT, identity->secret, reserved);
}

int ntru_sender_init(struct ntru_link_sender *sender, const struct ntru_link_identity *identity)
{
	uint32_t reserved;

	if (sender == NULL || identity == NULL || identity->secret == NULL) {
		return -EINVAL;
	}

	const int err = ntru_counter_load_for(SENT, identity->secret, &reserved);

	if (err != 0) {
		/* ntru_link_send() refuses this, should the caller ignore the error. */
		*sender = (struct ntru_link_sender){0};
		return err;
	}
	*sender = (struct ntru_link_sender){
		.identity = identity,
		.reserved = reserved,
		.block = CONFIG_NTRU_COUNTER_BLOCK,
		.reserve = reserve,
		.user = (void *)identity,
	};
	return 0;
}

static int find_peer(void *user, uint32_t node, struct ntru_link_peer *peer)
{
	const int place = ntru_provision_gateway_find(user, node, &peer->secret);

	return place < 0
		       ? place
		       : ntru_counter_load_for(NTRU_COUNTER_RECEIVED, peer->secret, &peer->counter);
}

static int store_peer(void *user, uint32_t node, uint32_t counter)
{
	const uint8_t *secret;
	const int place = ntru_provision_gateway_find(user, node, &secret);

	return place < 0 ? place : ntru_counter_store_for(NTRU_COUNTER_RECEIVED, secret, counter);
}

int ntru_gateway_init(struct ntru_link_gateway *gateway,
		      const struct ntru_provision_gateway *record, struct ntru_link_stats *stats)
{
	if (gateway == NULL || record == NULL) {
		return -EINVAL;
	}
	*gateway = (struct ntru_link_gateway){
		.keys = &record->key,
		.key_count = 1,
		.find = find_peer,
		.store = store_peer,
		.user = (void *)record,
		.stats = stats,
	};
	if (k_is_user_context()) {
		return -EPERM;
	}
	return ntru_counter_mount() == 0 ? 0 : -EIO;
}

int ntru_count_boot(uint32_t *boot)
{
	uint32_t count;

	if (boot == NULL) {
		return -EINVAL;
	}

	int err = ntru_counter_load(NTRU_COUNTER_BOOTS, &count);

	if (err == 0) {
		err = count == UINT32_MAX ? -EOVERFLOW
					  : ntru_counter_store(NTRU_COUNTER_BOOTS, count + 1);
	}
	if (err == 0) {
		*boot = count + 1;
	}
	return err;
}
