/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The sender offers a message, sends what the receiver requests, and offers it again to learn what
 * is still missing. Only the sender has a timer. A request counts only in its own round, so a
 * repeated one does not double the traffic.
 */

#include "link/channel/fragment.h"

#ifdef CONFIG_NTRU_LINK

#include <errno.h>
#include <string.h>

#include "base/compiler.h"
#include "link/common/message.h"
#include "symmetric/hash.h"

static int offer(struct ntru_channel *channel, struct ntru_dispatch *slot)
{
	uint8_t packet[CONTROL_SIZE] = {TYPE_OFFER | slot->round};

	memcpy(packet + 1, slot->transfer.name, NAME_SIZE);

	const int err =
		ntru_transfer_send(channel, &slot->transfer, &slot->to, packet, sizeof(packet));

	slot->transfer.phase = TRANSFER_MOVING;
	slot->transfer.since = channel->now(channel->user);
	slot->tries++;
	return err;
}

/* The slot of `node` that has been longest in `phase`, or NULL. */
static struct ntru_dispatch *oldest(const struct ntru_channel *channel, uint32_t node,
				    enum transfer_phase phase)
{
	const uint32_t now = channel->now(channel->user);
	struct ntru_dispatch *found = NULL;

	for (size_t i = 0; i < channel->dispatch_count; i++) {
		struct ntru_dispatch *slot = &channel->dispatches[i];

		if (slot->transfer.phase == phase && transfer_node(&slot->transfer) == node &&
		    (found == NULL || now - slot->transfer.since > now - found->transfer.since)) {
			found = slot;
		}
	}
	return found;
}

/* Frees a slot, and gives the node's next message its turn. The name stays, for is_late(). */
static void finish(struct ntru_channel *channel, struct ntru_dispatch *slot)
{
	struct ntru_dispatch *next = NULL;

	if (slot->transfer.phase == TRANSFER_MOVING) {
		next = oldest(channel, transfer_node(&slot->transfer), TRANSFER_WAITING);
	}
	ntru_wipe(slot->transfer.key, sizeof(slot->transfer.key));
	slot->transfer.phase = TRANSFER_FREE;
	slot->transfer.since = channel->now(channel->user);
	if (next != NULL) {
		(void)offer(channel, next);
	}
}

static void abandon(struct ntru_channel *channel, struct ntru_dispatch *slot)
{
	channel->stats.abandoned++;
	finish(channel, slot);
}

/* A name comes from the message, so one that is sent again continues where it stopped. */
static NTRU_NOINLINE int name_message(uint8_t *name, uint32_t node, const uint8_t *message,
				      size_t len, size_t mtu)
{
	const size_t packet = mtu < NTRU_FRAGMENT_PACKET_MAX ? mtu : NTRU_FRAGMENT_PACKET_MAX;
	uint8_t digest[NTRU_SHA256_SIZE];
	struct ntru_hash hash;

	ntru_hash_init(&hash, &ntru_sha256);
	ntru_hash_update(&hash, message, len);

	const int err = ntru_hash_final(&hash, digest);

	put_be32(name + NAME_NODE, node);
	memcpy(name + NAME_DIGEST, digest, NAME_LENGTH - NAME_DIGEST);
	put_be16(name + NAME_LENGTH, (uint16_t)len);
	name[NAME_PIECE] = (uint8_t)(packet - NTRU_FRAGMENT_OVERHEAD);
	return err;
}

/* Anyone can make a gateway send a notice, so one must never stand in the way of a message. */
static bool holds_notice(const struct ntru_dispatch *slot)
{
	return slot->transfer.phase != TRANSFER_FREE &&
	       transfer_length(&slot->transfer) > HEADER_TYPE &&
	       slot->message[HEADER_VERSION] == LINK_VERSION &&
	       slot->message[HEADER_TYPE] == TYPE_NOTICE;
}

static uint32_t idle_for(const struct ntru_dispatch *slot, uint32_t now)
{
	return transfer_length(&slot->transfer) == 0 ? UINT32_MAX : now - slot->transfer.since;
}

static int dispatch(struct ntru_channel *channel, const uint8_t *name,
		    const struct ntru_address *to, const uint8_t *message, size_t len)
{
	struct ntru_dispatch *slot = NULL;
	struct ntru_dispatch *notice = NULL;
	const uint32_t now = channel->now(channel->user);
	int err = -EMSGSIZE;

	for (size_t i = 0; i < channel->dispatch_count; i++) {
		struct ntru_dispatch *other = &channel->dispatches[i];

		if (other->transfer.phase != TRANSFER_FREE) {
			if (memcmp(other->transfer.name, name, NAME_SIZE) == 0) {
				other->to = *to;
				return 0;
			}
			/* What it borrowed is overwritten, or the new message would wait for it. */
			if (other->message == message ||
			    (holds_notice(other) &&
			     transfer_node(&other->transfer) == get_be32(name + NAME_NODE))) {
				abandon(channel, other);
			}
		}
		if (len <= other->size || other->borrow) {
			err = -EBUSY;
			if (holds_notice(other)) {
				notice = other;
			} else if (other->transfer.phase == TRANSFER_FREE &&
				   (slot == NULL || idle_for(other, now) > idle_for(slot, now))) {
				slot = other;
			}
		}
	}
	if (slot == NULL && notice != NULL) {
		abandon(channel, notice);
		slot = notice;
	}
	if (slot == NULL) {
		return err;
	}

	struct ntru_transfer *transfer = &slot->transfer;

	memcpy(transfer->name, name, NAME_SIZE);
	err = ntru_transfer_begin(channel, transfer, channel->gateway);
	if (err == 0) {
		slot->message = len <= slot->size ? memmove(slot->buffer, message, len) : message;
		slot->to = *to;
		slot->round = 0;
		slot->tries = 0;
		transfer->missing = UINT16_MAX;
		transfer->since = now;
		transfer->phase = TRANSFER_WAITING;
		if (oldest(channel, transfer_node(transfer), TRANSFER_MOVING) == NULL) {
			err = offer(channel, slot);
		}
	}
	if (err != 0) {
		finish(channel, slot);
	}
	return err;
}

int ntru_channel_send(struct ntru_channel *channel, uint32_t node, const struct ntru_address *to,
		      const uint8_t *message, size_t len)
{
	static const struct ntru_address nowhere;
	uint8_t name[NAME_SIZE];

	if (channel == NULL || channel->transport == NULL || channel->now == NULL ||
	    channel->transport->mtu < NTRU_TRANSPORT_MTU_MIN || message == NULL) {
		return -EINVAL;
	}
	if (len == 0 || len > NTRU_FRAME_MESSAGE_MAX) {
		return -EMSGSIZE;
	}
	if (to == NULL) {
		to = &nowhere;
	}
	if (len <= channel->transport->mtu && message[0] < TYPE_OFFER) {
		return ntru_channel_put(channel, to, message, len);
	}

	const int err = name_message(name, node, message, len, channel->transport->mtu);

	return err != 0 ? err : dispatch(channel, name, to, message, len);
}

bool ntru_channel_sending(const struct ntru_channel *channel)
{
	for (size_t i = 0; i < channel->dispatch_count; i++) {
		if (channel->dispatches[i].transfer.phase != TRANSFER_FREE) {
			return true;
		}
	}
	return false;
}

static NTRU_NOINLINE void send_fragment(struct ntru_channel *channel,
					const struct ntru_dispatch *slot, size_t index)
{
	const struct ntru_transfer *transfer = &slot->transfer;
	const size_t len = piece_length(transfer, index);
	uint8_t packet[NTRU_FRAGMENT_PACKET_MAX];

	put_be16(packet, (uint16_t)((size_t)transfer_label(transfer) << INDEX_BITS | index));
	packet[0] |= TYPE_FRAGMENT;
	memcpy(packet + FRAGMENT_HEAD_SIZE, slot->message + piece_offset(transfer, index), len);
	/* A failure is a loss like any other. */
	(void)ntru_transfer_send(channel, transfer, &slot->to, packet,
				 len + NTRU_FRAGMENT_OVERHEAD);
	channel->stats.fragments_sent++;
}

static int serve(struct ntru_channel *channel, struct ntru_dispatch *slot, const uint8_t *request)
{
	struct ntru_transfer *transfer = &slot->transfer;
	const size_t first = get_be16(request + REQUEST_FIRST);

	if (first == transfer->count) {
		finish(channel, slot);
		return 0;
	}
	if (first > transfer->count) {
		return -EBADMSG;
	}
	if ((request[0] & ROUND_MASK) != slot->round) {
		return 0; /* On a slow link, an offer is repeated before its answer is back. */
	}

	uint16_t missing = (uint16_t)(transfer->count - first);

	for (size_t i = 0; i < REQUEST_SPAN && first + i < transfer->count; i++) {
		if (bitmap_get(request + REQUEST_BITMAP, i)) {
			send_fragment(channel, slot, first + i);
		} else {
			missing--;
		}
	}
	/* Only progress earns more tries, so replayed requests cannot keep a sender awake. */
	if (missing < transfer->missing) {
		transfer->missing = missing;
		slot->tries = 0;
	}
	if (slot->tries >= channel_tries(channel)) {
		abandon(channel, slot);
	} else {
		slot->round = slot->round == ROUND_MASK ? 1 : (uint8_t)(slot->round + 1);
		(void)offer(channel, slot);
	}
	return 0;
}

/* A receiver confirms the last fragment, and then answers the offer that follows it as well. */
static bool is_late(const struct ntru_channel *channel, struct ntru_dispatch *slot,
		    const uint8_t *request)
{
	struct ntru_transfer *transfer = &slot->transfer;
	const uint32_t patience = channel_retry_ms(channel) * channel_tries(channel);

	if (transfer->phase != TRANSFER_FREE ||
	    transfer_label(transfer) != request[REQUEST_LABEL] ||
	    idle_for(slot, channel->now(channel->user)) >= patience) {
		return false;
	}

	const bool late = ntru_transfer_begin(channel, transfer, channel->gateway) == 0 &&
			  ntru_transfer_verify(transfer, request, CONTROL_SIZE);

	ntru_wipe(transfer->key, sizeof(transfer->key));
	return late;
}

int ntru_dispatch_take_request(struct ntru_channel *channel, const uint8_t *packet)
{
	for (size_t i = 0; i < channel->dispatch_count; i++) {
		struct ntru_dispatch *slot = &channel->dispatches[i];

		if (slot->transfer.phase == TRANSFER_MOVING &&
		    transfer_label(&slot->transfer) == packet[REQUEST_LABEL] &&
		    ntru_transfer_verify(&slot->transfer, packet, CONTROL_SIZE)) {
			return serve(channel, slot, packet);
		}
	}
	for (size_t i = 0; i < channel->dispatch_count; i++) {
		if (is_late(channel, &channel->dispatches[i], packet)) {
			return 0;
		}
	}
	return -EBADMSG;
}

uint32_t ntru_dispatch_service(struct ntru_channel *channel)
{
	const uint32_t retry = channel_retry_ms(channel);
	uint32_t wait = NTRU_FOREVER;

	for (size_t i = 0; i < channel->dispatch_count; i++) {
		struct ntru_dispatch *slot = &channel->dispatches[i];

		if (slot->transfer.phase != TRANSFER_MOVING) {
			continue;
		}

		const uint32_t waited = channel->now(channel->user) - slot->transfer.since;
		uint32_t left = retry;

		if (waited < retry) {
			left -= waited;
		} else if (slot->tries >= channel_tries(channel)) {
			abandon(channel, slot);
		} else {
			(void)offer(channel, slot);
		}
		wait = left < wait ? left : wait;
	}
	return wait;
}

#endif /* CONFIG_NTRU_LINK */
