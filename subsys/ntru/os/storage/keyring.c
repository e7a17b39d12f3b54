/* SPDX-License-Identifier: Apache-2.0 */

/* A gateway's keys and enrolled nodes. The flash is the only list of the nodes. */

#include <errno.h>

#include "base/ct.h"
#include "link/common/message.h"
#include "os/storage/counter_store.h"
#include "os/storage/key_store.h"

#define USED_KEY "ntru/ky/"

static bool same(const uint8_t *a, const uint8_t *b, size_t len)
{
	uint32_t differs = 0;

	for (size_t i = 0; i < len; i++) {
		differs |= a[i] ^ b[i];
	}
	return ct_reveal(ct_nonzero(differs)) == 0;
}

static int load_keys(struct ntru_keyring *ring)
{
	/* In software, so that one fault of an accelerator does not leave the ring empty. */
	const struct ntru_ctx alone = {.workspace = ring->ctx->workspace};
	struct ntru_stored stored;
	int err = 0;

	ring->link.key_count = 0;
	for (uint32_t limit = UINT32_MAX;
	     err == 0 && limit != 0 && ring->link.key_count < NTRU_KEYRING_KEYS &&
	     ntru_stored_newest(&ring->store, RECORD_GATEWAY_KEY, limit, &stored);
	     limit = stored.number - 1) {
		err = stored.number == 0
			      ? -EBADMSG
			      : ntru_private_key_import(&alone, &ring->keys[ring->link.key_count],
							stored.content, stored.len);
		ring->numbers[ring->link.key_count] = stored.number;
		ring->link.key_count += err == 0;
	}
	return err;
}

/* Even a change that failed may have reached the flash. Returns the first error. */
static int after_change(struct ntru_keyring *ring, int err)
{
	const int loaded = load_keys(ring);

	return err != 0 ? err : loaded;
}

static int find_peer(void *user, uint32_t node, struct ntru_link_peer *peer)
{
	const struct ntru_keyring *ring = user;
	struct ntru_stored stored;

	if (!ntru_stored_find(&ring->store, RECORD_ENROLMENT, node, &stored) ||
	    stored.len < NTRU_LINK_SECRET_SIZE) {
		return -ENOENT;
	}
	peer->secret = stored.content;
	peer->key = stored.content + NTRU_LINK_SECRET_SIZE;
	peer->key_len = stored.len - NTRU_LINK_SECRET_SIZE;
	return ntru_counter_load_for(NTRU_COUNTER_RECEIVED, peer->secret, &peer->counter);
}

static int store_peer(void *user, uint32_t node, uint32_t counter)
{
	struct ntru_enrolment enrolled;
	const int err = ntru_keyring_find(user, node, &enrolled);

	return err != 0 ? err
			: ntru_counter_store_for(NTRU_COUNTER_RECEIVED, enrolled.secret, counter);
}

int ntru_keyring_load(struct ntru_keyring *ring, const struct ntru_ctx *ctx)
{
	if (k_is_user_context()) {
		return -EPERM;
	}
	k_mutex_init(&ring->lock);
	ring->ctx = ctx;
	ring->link = (struct ntru_link_gateway){
		.keys = ring->keys,
		.find = find_peer,
		.store = store_peer,
		.user = ring,
		.stats = ring->link.stats,
	};
	return ntru_counter_mount() == 0 ? load_keys(ring) : -EIO;
}

size_t ntru_keyring_capacity(const struct ntru_keyring *ring)
{
	return ring->store.pages - MIN(ring->store.pages, NTRU_KEYRING_KEYS);
}

size_t ntru_keyring_count(const struct ntru_keyring *ring)
{
	struct ntru_stored stored;
	size_t count = 0;

	for (size_t cursor = 0;
	     ntru_stored_next(&ring->store, RECORD_ENROLMENT, &cursor, &stored);) {
		count++;
	}
	return count;
}

static int read_enrolment(const struct ntru_stored *stored, struct ntru_enrolment *found)
{
	if (stored->len < NTRU_LINK_SECRET_SIZE) {
		return -EBADMSG;
	}
	found->node = stored->number;
	found->secret = stored->content;
	return ntru_public_key_import(&found->key, stored->content + NTRU_LINK_SECRET_SIZE,
				      stored->len - NTRU_LINK_SECRET_SIZE);
}

int ntru_keyring_find(const struct ntru_keyring *ring, uint32_t node, struct ntru_enrolment *found)
{
	struct ntru_stored stored;

	return ntru_stored_find(&ring->store, RECORD_ENROLMENT, node, &stored)
		       ? read_enrolment(&stored, found)
		       : -ENOENT;
}

int ntru_keyring_next(const struct ntru_keyring *ring, size_t *cursor, struct ntru_enrolment *found)
{
	struct ntru_stored stored;

	return ntru_stored_next(&ring->store, RECORD_ENROLMENT, cursor, &stored)
		       ? read_enrolment(&stored, found)
		       : -ENOENT;
}

int ntru_keyring_enrol(struct ntru_keyring *ring, uint32_t node, const uint8_t *secret,
		       const uint8_t *key, size_t key_len)
{
	uint8_t blob[NTRU_PUBLIC_KEY_SIZE_MAX];
	struct ntru_public_key imported;
	struct ntru_stored each;
	size_t count = 0;
	int len = ntru_public_key_import(&imported, key, key_len);

	if (len == 0) {
		len = ntru_public_key_export(&imported, NTRU_FORMAT_BLOB, blob, sizeof(blob));
	}
	if (len < 0) {
		return len;
	}

	/* Counters are named by the secret, so two nodes must not share one. */
	for (size_t cursor = 0; ntru_stored_next(&ring->store, RECORD_ENROLMENT, &cursor, &each);
	     count++) {
		const bool same_secret = same(each.content, secret, NTRU_LINK_SECRET_SIZE);

		if (each.number == node || same_secret) {
			const bool same_key = each.len == NTRU_LINK_SECRET_SIZE + (size_t)len &&
					      same(each.content + NTRU_LINK_SECRET_SIZE, blob, len);

			return each.number == node && same_secret && same_key ? 0 : -EEXIST;
		}
	}
	if (count >= ntru_keyring_capacity(ring)) {
		return -ENOSPC;
	}

	const struct ntru_span parts[] = {{secret, NTRU_LINK_SECRET_SIZE}, {blob, len}};

	return ntru_stored_add(&ring->store, RECORD_ENROLMENT, node, parts, ARRAY_SIZE(parts));
}

/* The record may be missing because the power failed while it was being erased. */
static int finish_erasing(const struct ntru_keyring *ring)
{
	const int err = ntru_stored_erase_remains(&ring->store);

	return err != 0 ? err : -ENOENT;
}

int ntru_keyring_revoke(struct ntru_keyring *ring, uint32_t node)
{
	struct ntru_stored stored;
	const bool enrolled = ntru_stored_find(&ring->store, RECORD_ENROLMENT, node, &stored);

	/* A node whose record has decayed can still have a session. */
	if (ring->revoked != NULL) {
		ring->revoked(ring->user, node);
	}
	return enrolled ? ntru_stored_erase(&ring->store, &stored) : finish_erasing(ring);
}

static int add_key(struct ntru_keyring *ring, uint32_t number, const uint8_t *key, size_t len)
{
	if (ring->link.key_count == NTRU_KEYRING_KEYS) {
		return -ENOSPC;
	}
	return after_change(ring, ntru_stored_add(&ring->store, RECORD_GATEWAY_KEY, number,
						  &(struct ntru_span){key, len}, 1));
}

int ntru_keyring_add(struct ntru_keyring *ring, const struct ntru_set *set)
{
	struct ntru_stored newest;
	const uint32_t number =
		ntru_stored_newest(&ring->store, RECORD_GATEWAY_KEY, UINT32_MAX, &newest)
			? newest.number + 1
			: 1;
	uint8_t key[NTRU_PRIVATE_KEY_SIZE_MAX];

	if (number == 0) {
		return -EOVERFLOW;
	}

	int result = ntru_keygen(ring->ctx, set, NULL, key, sizeof(key));

	if (result >= 0) {
		result = add_key(ring, number, key, result);
	}
	ntru_wipe(key, sizeof(key));
	return result;
}

int ntru_keyring_rotate(struct ntru_keyring *ring)
{
	return ntru_keyring_add(ring, ring->link.key_count == 0 ? NTRU_SET(NTRU_DEFAULT)
								: ring->keys[0].public_key.set);
}

int ntru_keyring_last_use(const struct ntru_enrolment *node, uint32_t *number)
{
	return ntru_counter_load_for(USED_KEY, node->secret, number);
}

int ntru_keyring_note_use(const struct ntru_keyring *ring, uint32_t node, const uint8_t *key_id)
{
	struct ntru_enrolment enrolled;
	uint32_t known;
	int err = ntru_keyring_find(ring, node, &enrolled);

	if (err == 0) {
		err = ntru_keyring_last_use(&enrolled, &known);
	}
	for (size_t i = 0; err == 0 && i < ring->link.key_count; i++) {
		if (same(ring->keys[i].public_key.fingerprint, key_id, KEY_ID_SIZE)) {
			return known == ring->numbers[i]
				       ? 0
				       : ntru_counter_store_for(USED_KEY, enrolled.secret,
								ring->numbers[i]);
		}
	}
	return err != 0 ? err : -ENOENT;
}

/* A node that was last seen with an older key may have taken this one since. */
static int check_unneeded(const struct ntru_keyring *ring, uint32_t number)
{
	const struct ntru_set *set = NULL;
	struct ntru_enrolment node;
	size_t cursor = 0;
	uint32_t used;
	int err;

	for (size_t i = 0; i < ring->link.key_count; i++) {
		set = ring->numbers[i] == number ? ring->keys[i].public_key.set : set;
	}
	while ((err = ntru_keyring_next(ring, &cursor, &node)) == 0) {
		if (set != NULL && node.key.set != set) {
			continue;
		}
		err = ntru_keyring_last_use(&node, &used);
		if (err != 0 || used <= number) {
			return err != 0 ? err : -EBUSY;
		}
	}
	return err == -ENOENT ? 0 : err;
}

int ntru_keyring_retire(struct ntru_keyring *ring, uint32_t number, bool force)
{
	struct ntru_stored stored;

	if (!ntru_stored_find(&ring->store, RECORD_GATEWAY_KEY, number, &stored)) {
		return finish_erasing(ring);
	}
	if (number == ring->numbers[0]) {
		return -EPERM;
	}

	const int err = force ? 0 : check_unneeded(ring, number);

	return err != 0 ? err : after_change(ring, ntru_stored_erase(&ring->store, &stored));
}

/* The newest key goes first, so that a gateway that is being restored never offers an old one. */
int ntru_keyring_backup(const struct ntru_keyring *ring, size_t *cursor, const uint8_t **record)
{
	struct ntru_stored stored;

	if (*cursor < ring->link.key_count) {
		if (!ntru_stored_find(&ring->store, RECORD_GATEWAY_KEY, ring->numbers[(*cursor)++],
				      &stored)) {
			return -EIO;
		}
	} else {
		size_t page = *cursor - ring->link.key_count;

		if (!ntru_stored_next(&ring->store, RECORD_ENROLMENT, &page, &stored)) {
			return -ENOENT;
		}
		*cursor = page + ring->link.key_count;
	}
	*record = stored.record;
	return (int)stored.record_len;
}

static int restore_key(struct ntru_keyring *ring, const struct ntru_stored *given)
{
	struct ntru_private_key key;
	struct ntru_stored held;

	if (ntru_stored_find(&ring->store, RECORD_GATEWAY_KEY, given->number, &held)) {
		return held.len == given->len && same(held.content, given->content, held.len)
			       ? 0
			       : -EEXIST;
	}

	const int err = given->number == 0 ? -EBADMSG
					   : ntru_private_key_import(ring->ctx, &key,
								     given->content, given->len);

	return err != 0 ? err : add_key(ring, given->number, given->content, given->len);
}

int ntru_keyring_restore(struct ntru_keyring *ring, const uint8_t *record, size_t record_len)
{
	const bool is_key = record_len > RECORD_KIND && record[RECORD_KIND] == RECORD_GATEWAY_KEY;
	struct ntru_stored given;
	const int err = ntru_stored_parse(&given, is_key ? RECORD_GATEWAY_KEY : RECORD_ENROLMENT,
					  record, record_len);

	if (err != 0 || given.record_len != record_len || given.len < NTRU_LINK_SECRET_SIZE) {
		return err == -ENOTSUP ? err : -EBADMSG;
	}
	if (is_key) {
		return restore_key(ring, &given);
	}
	return ntru_keyring_enrol(ring, given.number, given.content,
				  given.content + NTRU_LINK_SECRET_SIZE,
				  given.len - NTRU_LINK_SECRET_SIZE);
}
