/* SPDX-License-Identifier: Apache-2.0 */

/* A node's three pages: its private key, the gateway's newest key, and room for the next one. */

#include <errno.h>
#include <string.h>

#include <ntru/keys.h>

#include "os/storage/key_store.h"

static int make_key(const struct ntru_ctx *ctx, const struct ntru_node_keys *keys, uint8_t *scratch,
		    size_t scratch_size)
{
	if (ntru_key_store_damaged(&keys->store) != 0) {
		return -EBADMSG;
	}
	if (!IS_ENABLED(CONFIG_NTRU_KEYGEN)) {
		return -ENOENT;
	}

	int result = ntru_keygen(ctx, keys->identity.gateway.set, NULL, scratch, scratch_size);

	if (result >= 0) {
		result = ntru_stored_add(&keys->store, RECORD_NODE_KEY, keys->identity.node,
					 &(struct ntru_span){scratch, result}, 1);
		ntru_wipe(scratch, scratch_size);
	}
	return result;
}

static int use_newest_gateway_key(struct ntru_node_keys *keys)
{
	struct ntru_public_key key = keys->identity.gateway;
	struct ntru_stored newest;
	int err = 0;

	if (ntru_stored_newest(&keys->store, RECORD_GATEWAY_PUBLIC_KEY, UINT32_MAX, &newest)) {
		err = ntru_public_key_import(&key, newest.content, newest.len);
	}
	if (err == 0) {
		keys->identity.gateway = key;
	}
	return err;
}

int ntru_node_keys_load(const struct ntru_ctx *ctx, struct ntru_node_keys *keys, uint8_t *scratch,
			size_t scratch_size)
{
	struct ntru_stored own;
	const bool is_new = !ntru_stored_newest(&keys->store, RECORD_NODE_KEY, UINT32_MAX, &own);
	int err = is_new ? make_key(ctx, keys, scratch, scratch_size) : 0;

	if (err != 0) {
		return err;
	}
	if (!ntru_stored_find(&keys->store, RECORD_NODE_KEY, keys->identity.node, &own)) {
		return -EEXIST;
	}
	err = ntru_private_key_import(ctx, &keys->key, own.content, own.len);
	if (err == 0) {
		err = use_newest_gateway_key(keys);
	}
	return err == 0 ? is_new : err;
}

int ntru_node_keys_set_gateway(struct ntru_node_keys *keys, const uint8_t *key, size_t key_len)
{
	const struct ntru_key_store *store = &keys->store;
	struct ntru_public_key offered;
	struct ntru_stored newest = {0};
	int err = ntru_public_key_import(&offered, key, key_len);

	/* An earlier call may have failed after its key had reached the flash. */
	if (err == 0) {
		err = use_newest_gateway_key(keys);
	}
	if (err != 0 || memcmp(offered.fingerprint, keys->identity.gateway.fingerprint,
			       NTRU_FINGERPRINT_SIZE) == 0) {
		return err;
	}

	ntru_stored_newest(store, RECORD_GATEWAY_PUBLIC_KEY, UINT32_MAX, &newest);
	err = ntru_stored_erase_older(store, RECORD_GATEWAY_PUBLIC_KEY);
	if (err == 0) {
		err = ntru_stored_add(store, RECORD_GATEWAY_PUBLIC_KEY, newest.number + 1,
				      &(struct ntru_span){key, key_len}, 1);
	}
	return err == 0 ? use_newest_gateway_key(keys) : err;
}
