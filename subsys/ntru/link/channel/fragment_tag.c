/* SPDX-License-Identifier: Apache-2.0 */

/* Each transfer has a key of its own, which binds its packets to the node, direction and message.
 */

#include "link/channel/fragment.h"

#ifdef CONFIG_NTRU_LINK

#include <errno.h>
#include <string.h>

#include "base/ct.h"
#include "seal/scrub.h"
#include "symmetric/hmac.h"

int ntru_transfer_digest(const uint8_t *message, size_t len, uint8_t digest[DIGEST_SIZE])
{
	uint8_t whole[NTRU_SHA256_SIZE];
	struct ntru_hash hash;

	ntru_hash_init(&hash, &ntru_sha256);
	ntru_hash_update(&hash, message, len);

	const int err = ntru_hash_final(&hash, whole);

	memcpy(digest, whole, DIGEST_SIZE);
	return err;
}

static NTRU_NOINLINE int derive(const struct ntru_channel *channel, struct ntru_transfer *transfer,
				uint8_t direction)
{
	static const char label[] = "zephyr-ntru link v1 fragment";
	uint8_t secret[NTRU_LINK_SECRET_SIZE];
	int err = channel->secret(channel->user, transfer_node(transfer), secret);

	if (err == 0) {
		struct ntru_hmac hmac;

		ntru_hmac_init(&hmac, secret);
		ntru_hmac_update(&hmac, label, sizeof(label) - 1);
		ntru_hmac_update(&hmac, &direction, 1);
		ntru_hmac_update(&hmac, transfer->name, NAME_SIZE);
		err = ntru_hmac_final(&hmac, transfer->key);
	}
	ntru_wipe(secret, sizeof(secret));
	return err;
}

int ntru_transfer_begin(const struct ntru_channel *channel, struct ntru_transfer *transfer,
			bool from_gateway)
{
	const size_t length = transfer_length(transfer);
	uint32_t covered = 0;

	/* The core has no division. */
	for (transfer->count = 0; covered < length && transfer->count < NTRU_FRAGMENT_COUNT_MAX;
	     transfer->count++) {
		covered += transfer->name[NAME_PIECE];
	}
	if (length == 0 || length > NTRU_FRAME_MESSAGE_MAX || covered < length) {
		return -EMSGSIZE;
	}
	if (channel->secret == NULL) {
		return -EINVAL;
	}

	const int err = derive(channel, transfer, from_gateway ? 1 : 0);

	ntru_link_scrub_stack();
	return err;
}

static size_t tag_size(const uint8_t *packet)
{
	return packet[0] >= TYPE_FRAGMENT ? FRAGMENT_TAG_SIZE : CONTROL_TAG_SIZE;
}

static NTRU_NOINLINE int compute(const struct ntru_transfer *transfer, const uint8_t *packet,
				 size_t len, uint8_t *tag)
{
	uint8_t mac[NTRU_SHA256_SIZE];
	struct ntru_hmac hmac;

	ntru_hmac_init(&hmac, transfer->key);
	ntru_hmac_update(&hmac, packet, len - tag_size(packet));

	const int err = ntru_hmac_final(&hmac, mac);

	memcpy(tag, mac, tag_size(packet));
	return err;
}

int ntru_transfer_send(struct ntru_channel *channel, const struct ntru_transfer *transfer,
		       const struct ntru_address *to, uint8_t *packet, size_t len)
{
	const int err = compute(transfer, packet, len, packet + len - tag_size(packet));

	ntru_link_scrub_stack();
	return err != 0 ? err : ntru_channel_put(channel, to, packet, len);
}

/* Not inlined, so that no byte of the right tag is in a register when the stack is scrubbed. */
static NTRU_NOINLINE bool tag_is_right(const struct ntru_transfer *transfer, const uint8_t *packet,
				       size_t len)
{
	const size_t size = tag_size(packet);
	uint8_t tag[CONTROL_TAG_SIZE];
	const bool right = compute(transfer, packet, len, tag) == 0 &&
			   ct_reveal(ct_nonzero(ct_differ(tag, packet + len - size, size))) == 0;

	ntru_wipe(tag, sizeof(tag));
	return right;
}

bool ntru_transfer_verify(const struct ntru_transfer *transfer, const uint8_t *packet, size_t len)
{
	const bool right = tag_is_right(transfer, packet, len);

	ntru_link_scrub_stack();
	return right;
}

#endif /* CONFIG_NTRU_LINK */
