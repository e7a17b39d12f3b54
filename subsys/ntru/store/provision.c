/* SPDX-License-Identifier: Apache-2.0 */

/* The records of a node and of a gateway. */

#include <ntru/provision.h>

#ifdef CONFIG_NTRU_LINK

#include <errno.h>
#include <string.h>

#include "base/bytes.h"
#include "store/record.h"

#define ENTRY_SIZE   ((size_t)4 + NTRU_LINK_SECRET_SIZE) /* node, secret */
#define GATEWAY_HEAD 4

static void put_entry(uint8_t *out, uint32_t node, const uint8_t *secret)
{
	put_be32(out, node);
	memcpy(out + 4, secret, NTRU_LINK_SECRET_SIZE);
}

int ntru_provision_node_read(struct ntru_link_identity *identity, const uint8_t *data, size_t size)
{
	if (identity == NULL || data == NULL) {
		return -EINVAL;
	}
	memset(identity, 0, sizeof(*identity));

	int len = ntru_record_open(data, size, RECORD_NODE, ENTRY_SIZE);

	if (len < 0) {
		return len;
	}

	const uint8_t *body = data + RECORD_BODY;
	int err = ntru_public_key_import(&identity->gateway, body + ENTRY_SIZE,
					 (size_t)len - ENTRY_SIZE);

	if (err < 0) {
		return err;
	}
	identity->node = get_be32(body);
	identity->secret = body + 4;
	return 0;
}

int ntru_provision_node_write(const struct ntru_link_identity *identity, uint8_t *out,
			      size_t out_size)
{
	if (identity == NULL || identity->secret == NULL || out == NULL) {
		return -EINVAL;
	}
	if (out_size < RECORD_ENVELOPE + ENTRY_SIZE) {
		return -ENOBUFS;
	}

	int len = ntru_public_key_export(&identity->gateway, NTRU_FORMAT_BLOB,
					 out + RECORD_BODY + ENTRY_SIZE,
					 out_size - RECORD_ENVELOPE - ENTRY_SIZE);

	if (len < 0) {
		return len;
	}
	put_entry(out + RECORD_BODY, identity->node, identity->secret);
	return ntru_record_close(out, RECORD_NODE, ENTRY_SIZE + (size_t)len);
}

#ifdef CONFIG_NTRU_DECRYPT

int ntru_provision_gateway_read(const struct ntru_ctx *ctx, struct ntru_provision_gateway *gateway,
				const uint8_t *data, size_t size)
{
	if (gateway == NULL || data == NULL) {
		return -EINVAL;
	}
	memset(gateway, 0, sizeof(*gateway));

	int len = ntru_record_open(data, size, RECORD_GATEWAY, GATEWAY_HEAD);

	if (len < 0) {
		return len;
	}

	const uint8_t *body = data + RECORD_BODY;
	const size_t key_len = get_be16(body);
	const size_t count = get_be16(body + 2);
	const size_t rest = (size_t)len - GATEWAY_HEAD;

	if (count > NTRU_PROVISION_NODES_MAX || key_len > rest ||
	    rest - key_len != count * ENTRY_SIZE) {
		return -EBADMSG;
	}

	const uint8_t *list = body + GATEWAY_HEAD + key_len;

	for (size_t i = 1; i < count; i++) {
		if (get_be32(list + (i - 1) * ENTRY_SIZE) >= get_be32(list + i * ENTRY_SIZE)) {
			return -EBADMSG;
		}
	}

	int err = ntru_private_key_import(ctx, &gateway->key, body + GATEWAY_HEAD, key_len);

	if (err < 0) {
		return err;
	}
	gateway->node_count = count;
	gateway->list = list;
	return 0;
}

#endif /* CONFIG_NTRU_DECRYPT */

int ntru_provision_gateway_find(const struct ntru_provision_gateway *gateway, uint32_t node,
				const uint8_t **secret)
{
	if (gateway == NULL || secret == NULL) {
		return -EINVAL;
	}

	size_t low = 0;
	size_t high = gateway->node_count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;
		const uint8_t *entry = gateway->list + middle * ENTRY_SIZE;

		if (get_be32(entry) == node) {
			*secret = entry + 4;
			return (int)middle;
		}
		if (get_be32(entry) < node) {
			low = middle + 1;
		} else {
			high = middle;
		}
	}
	return -ENOENT;
}

int ntru_provision_gateway_write(const uint8_t *key, size_t key_len,
				 const struct ntru_provision_entry *entries, size_t entry_count,
				 uint8_t *out, size_t out_size)
{
	if (key == NULL || (entries == NULL && entry_count != 0) || out == NULL) {
		return -EINVAL;
	}
	if (entry_count > NTRU_PROVISION_NODES_MAX ||
	    key_len > RECORD_BODY_MAX - GATEWAY_HEAD - entry_count * ENTRY_SIZE) {
		return -EMSGSIZE;
	}
	for (size_t i = 0; i < entry_count; i++) {
		if (entries[i].secret == NULL ||
		    (i > 0 && entries[i - 1].node >= entries[i].node)) {
			return -EINVAL;
		}
	}

	const size_t len = GATEWAY_HEAD + key_len + entry_count * ENTRY_SIZE;

	if (out_size < RECORD_ENVELOPE + len) {
		return -ENOBUFS;
	}

	uint8_t *body = out + RECORD_BODY;

	put_be16(body, (uint16_t)key_len);
	put_be16(body + 2, (uint16_t)entry_count);
	memcpy(body + GATEWAY_HEAD, key, key_len);
	for (size_t i = 0; i < entry_count; i++) {
		put_entry(body + GATEWAY_HEAD + key_len + i * ENTRY_SIZE, entries[i].node,
			  entries[i].secret);
	}
	return ntru_record_close(out, RECORD_GATEWAY, len);
}

#endif /* CONFIG_NTRU_LINK */
