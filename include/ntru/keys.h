/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief Keys in flash, on Zephyr: a node's identity, and a gateway's keys and enrolled nodes.
 *
 * Needs CONFIG_NTRU_KEYS. docs/reference/keys.md tells how to use and lay out the flash. A change
 * is in flash when its call returns 0, and a power cut leaves it either done or not done. Besides
 * the errors listed, a call returns -EIO when the flash fails. A thread in user mode can only read
 * a store that is open, and otherwise gets -EPERM.
 */

#ifndef NTRU_KEYS_H_
#define NTRU_KEYS_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <zephyr/kernel.h>
#include <zephyr/storage/flash_map.h>

#include <ntru/check.h>
#include <ntru/link.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A partition of memory-mapped flash, with one key in each page. The members are private. */
struct ntru_key_store {
	/** @cond INTERNAL */
	const struct flash_area *area;
	const uint8_t *memory;
	size_t page_size;
	size_t pages;
	/** @endcond */
};

/**
 * Open the store in a partition. This writes nothing.
 *
 * @param partition Its FIXED_PARTITION_ID().
 * @param memory    Where the core can read it.
 * @retval -ENOTSUP A later release wrote to it.
 * @retval -EINVAL  It is not three or more whole pages, each large enough for a key. Smaller
 *                  sectors count as pages of 2 KB.
 */
NTRU_MUST_CHECK int ntru_key_store_open(struct ntru_key_store *store, uint8_t partition,
					const uint8_t *memory);

/** ntru_key_store_open(), for the partition labelled ntru_keys_partition. */
NTRU_MUST_CHECK int ntru_key_store_open_default(struct ntru_key_store *store);

/** @return How many pages hold a record that fails its checksum. */
size_t ntru_key_store_damaged(const struct ntru_key_store *store);

/** @name The node */
/** @{ */

/** A node's keys. They point into flash. */
struct ntru_node_keys {
	struct ntru_key_store store;        /**< Yours to open. */
	struct ntru_link_identity identity; /**< Yours to read from the node's record. */
	struct ntru_private_key key;        /**< Set by ntru_node_keys_load(). */
};

/**
 * Load the node's private key, or make and store one if it has none. If the gateway has sent a
 * newer key than that of the node's record, put it in ntru_node_keys::identity.
 *
 * Open ntru_node_keys::store, and read the identity with ntru_provision_node_read(), first.
 *
 * @param scratch NTRU_PRIVATE_KEY_SIZE() bytes, for the gateway's set. They are wiped.
 * @return 1 if it made a key, or else 0.
 * @retval -EBADMSG The key is damaged. It is not replaced.
 * @retval -EEXIST  The key in flash was made for another node.
 * @retval -ENOENT  There is no key, and CONFIG_NTRU_KEYGEN is off.
 */
NTRU_MUST_CHECK int ntru_node_keys_load(const struct ntru_ctx *ctx, struct ntru_node_keys *keys,
					uint8_t *scratch, size_t scratch_size);

/**
 * Store the gateway's new public key, and put it in ntru_node_keys::identity.
 *
 * @return 0, or an error of ntru_public_key_import().
 */
NTRU_MUST_CHECK int ntru_node_keys_set_gateway(struct ntru_node_keys *keys, const uint8_t *key,
					       size_t key_len);

/** @} */

/**
 * @name The gateway
 *
 * Needs CONFIG_NTRU_KEYRING. Hold ntru_keyring::lock during each call but ntru_keyring_load(), and
 * while you use the keys or the context's workspace.
 */
/** @{ */

/** How many keys of its own a gateway can hold at a time. */
#define NTRU_KEYRING_KEYS 3

/**
 * A gateway's keys and enrolled nodes. Set the first three members. The rest is set by
 * ntru_keyring_load(), and is only to be read.
 */
struct ntru_keyring {
	struct ntru_key_store store;
	/** Called when a node is revoked, to end its session. May be NULL. */
	void (*revoked)(void *user, uint32_t node);
	void *user;

	const struct ntru_ctx *ctx;
	struct k_mutex lock;
	struct ntru_private_key keys[NTRU_KEYRING_KEYS]; /**< The newest first. */
	uint32_t numbers[NTRU_KEYRING_KEYS]; /**< 1 for the first key ever, and so on. */
	/** The keys, nodes and counters, for the link. Its stats are yours to set. */
	struct ntru_link_gateway link;
};

/** An enrolled node. It points into flash, and is valid until the node is revoked. */
struct ntru_enrolment {
	uint32_t node;
	const uint8_t *secret; /**< #NTRU_LINK_SECRET_SIZE bytes. */
	struct ntru_public_key key;
};

/**
 * Validate the keys in ntru_keyring::store, which must be open. There may be none. Fails with
 * -EIO if the settings do not mount.
 *
 * @param ctx Must stay in place.
 * @return 0, or an error of ntru_private_key_import().
 */
NTRU_MUST_CHECK int ntru_keyring_load(struct ntru_keyring *ring, const struct ntru_ctx *ctx);

/** @return How many nodes the store has room for. */
size_t ntru_keyring_capacity(const struct ntru_keyring *ring);

/** @return How many nodes are enrolled. */
size_t ntru_keyring_count(const struct ntru_keyring *ring);

/**
 * Enrol a node. To do so again with the same secret and key changes nothing.
 *
 * @param key The node's public key, as a blob or in DER.
 * @return 0, or an error of ntru_public_key_import().
 * @retval -EEXIST It is enrolled with another secret or key, or another node has this secret.
 * @retval -ENOSPC The list is full.
 */
NTRU_MUST_CHECK int ntru_keyring_enrol(struct ntru_keyring *ring, uint32_t node,
				       const uint8_t *secret, const uint8_t *key, size_t key_len);

/**
 * Erase a node's enrolment.
 *
 * @retval -ENOENT It is not enrolled. What a power cut left of any record has been erased.
 */
NTRU_MUST_CHECK int ntru_keyring_revoke(struct ntru_keyring *ring, uint32_t node);

/** Look up a node. @retval -ENOENT It is not enrolled. */
NTRU_MUST_CHECK int ntru_keyring_find(const struct ntru_keyring *ring, uint32_t node,
				      struct ntru_enrolment *found);

/**
 * Go through the enrolled nodes, in no order.
 *
 * @param[in,out] cursor Start it at 0.
 * @retval -ENOENT There are no more.
 */
NTRU_MUST_CHECK int ntru_keyring_next(const struct ntru_keyring *ring, size_t *cursor,
				      struct ntru_enrolment *found);

/**
 * Make a new key, of the newest key's set or else of the default one. The older keys stay.
 *
 * @retval -ENOSPC There are #NTRU_KEYRING_KEYS already.
 */
NTRU_MUST_CHECK int ntru_keyring_rotate(struct ntru_keyring *ring);

/**
 * The same, for any linked set. A gateway with keys of several sets serves nodes of each, and sends
 * a node the newest key of the node's own set.
 */
NTRU_MUST_CHECK int ntru_keyring_add(struct ntru_keyring *ring, const struct ntru_set *set);

/**
 * Record which key @p node holds. Call it from ntru_session_gateway::opened.
 *
 * @retval -ENOENT The node or the key is gone.
 */
NTRU_MUST_CHECK int ntru_keyring_note_use(const struct ntru_keyring *ring, uint32_t node,
					  const uint8_t *key_id);

/**
 * Read what ntru_keyring_note_use() recorded. Fails like ntru_sender_init().
 *
 * @param[out] number The newest key that @p node is known to hold, or 0 if none.
 */
NTRU_MUST_CHECK int ntru_keyring_last_use(const struct ntru_enrolment *node, uint32_t *number);

/**
 * Erase an old key.
 *
 * @retval -EBUSY  An enrolled node of its set is not known to hold a newer key, and @p force is
 *                 false.
 * @retval -EPERM  This is the newest key.
 * @retval -ENOENT There is no such key. What a power cut left of any record has been erased.
 */
NTRU_MUST_CHECK int ntru_keyring_retire(struct ntru_keyring *ring, uint32_t number, bool force);

/** The longest record of a backup. */
#define NTRU_KEYRING_RECORD_MAX                                                                    \
	(20 + MAX(NTRU_PRIVATE_KEY_SIZE_MAX, NTRU_LINK_SECRET_SIZE + NTRU_PUBLIC_KEY_SIZE_MAX))

/**
 * Go through the records of a backup: the keys, then the nodes. All are secret.
 *
 * @param[in,out] cursor Start it at 0.
 * @return The length of @p record, or -ENOENT if there are no more.
 */
NTRU_MUST_CHECK int ntru_keyring_backup(const struct ntru_keyring *ring, size_t *cursor,
					const uint8_t **record);

/**
 * Add one record of a backup. To do so again changes nothing.
 *
 * @retval -EBADMSG The record is damaged, or is not of a backup.
 * @retval -ENOTSUP It is of a later version, or of a set that is not linked.
 * @retval -EEXIST  The gateway has another key of this number, or node of this id.
 * @retval -ENOSPC  There is no room.
 */
NTRU_MUST_CHECK int ntru_keyring_restore(struct ntru_keyring *ring, const uint8_t *record,
					 size_t record_len);

/** Make the shell's "ntru login", "node", "key", "backup" and "restore" work on @p attached. */
void ntru_keyring_shell_attach(struct ntru_keyring *attached);

struct shell;

/**
 * For a command of your own that not everyone on the console may give. Tells @p sh if not.
 *
 * @return Whether it came through `ntru manage`, after a login. Its output is then encrypted.
 */
NTRU_MUST_CHECK bool ntru_shell_permitted(const struct shell *sh);

/** Read a number as those commands do, for commands of your own. Tells @p sh if it is none. */
NTRU_MUST_CHECK bool ntru_shell_number(const struct shell *sh, const char *text, uint32_t *number);

/** @} */

#ifdef __cplusplus
}
#endif

#endif /* NTRU_KEYS_H_ */
