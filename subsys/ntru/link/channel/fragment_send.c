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

/* With the default timers, the wait doubles after every second offer of a round, so many times. */
#define DOUBLINGS 5

static int offer(struct ntru_channel *channel, struct ntru_dispatch *slot)
{
	uint8_t packet[CONTROL_SIZE] = {TYPE_OFFER | slot->round};

	memcpy(packet + 1, slot->transfer.name, NAME_SIZE);

	const int err =
		ntru_transfer_send(channel, &slot->transfer, &slot->to, packet, sizeof(packet));

	const uint32_t backlog = channel_backlog_ms(channel);
	const uint32_t doublings =
		channel->retry_ms == 0 ? sooner(slot->offers / 2U, DOUBLINGS) : 0;
	const uint32_t measured = slot->transfer.round_trip;

	slot->transfer.phase = TRANSFER_MOVING;
	slot->transfer.since = channel->now(channel->user);
	slot->wait =
		backlog + longer(channel_retry_ms(channel) << doublings, measured + measured / 2);
	if (slot->offers++ == 0) {
		slot->round_began = slot->transfer.since + backlog;
	}
	slot->tries++;
	return err;
}

/*
 * An answer that closely follows the last offer is taken to be for that one. Any other may be for
 * the first of the round, and after a repeat may only double what is known, as in Karn's algorithm.
 */
static void measure(const struct ntru_channel *channel, struct ntru_dispatch *slot)
{
	const uint32_t known = slot->transfer.round_trip;
	const uint32_t now = channel->now(channel->user);
	const uint32_t since_last = now - slot->transfer.since;
	const uint32_t taken =
		since_last < channel_retry_ms(channel) / 2 ? since_last : now - slot->round_began;
	const uint32_t most = slot->offers > 1 && known != 0
				      ? 2 * longer(known, channel_retry_ms(channel))
				      : ROUND_TRIP_MAX_MS;

	slot->transfer.round_trip =
		taken > INT32_MAX ? known
				  : longer(sooner(sooner(taken, most), ROUND_TRIP_MAX_MS), 1);
	slot->offers = 0;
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
	channel_note_busy(channel, 0);
	if (next != NULL) {
		next->transfer.round_trip = slot->transfer.round_trip;
		(void)offer(channel, next);
	}
}

static void abandon(struct ntru_channel *channel, struct ntru_dispatch *slot)
{
	channel->stats.abandoned++;
	finish(channel, slot);
}

/* A name comes from the message, so one that is sent again continues where it stopped. */
static int name_message(uint8_t *name, uint32_t node, const uint8_t *message, size_t len,
			size_t mtu)
{
	const size_t packet = mtu < NTRU_FRAGMENT_PACKET_MAX ? mtu : NTRU_FRAGMENT_PACKET_MAX;

	put_be32(name + NAME_NODE, node);
	put_be16(name + NAME_LENGTH, (uint16_t)len);
	name[NAME_PIECE] = (uint8_t)(packet - NTRU_FRAGMENT_OVERHEAD);
	return ntru_transfer_digest(message, len, name + NAME_DIGEST);
}

static bool is_notice(const uint8_t *message, size_t len)
{
	return len > HEADER_TYPE && message[HEADER_VERSION] == LINK_VERSION &&
	       message[HEADER_TYPE] == TYPE_NOTICE;
}

static bool holds_notice(const struct ntru_dispatch *slot)
{
	return is_notice(slot->message, transfer_length(&slot->transfer));
}

/*
 * Anyone can make a gateway send a notice, so one must never stand in the way of a message. Nor
 * may one whose receiver seems to be gone, once it has had the time of all tries at the first wait.
 */
static bool gives_way(const struct ntru_channel *channel, const struct ntru_dispatch *slot,
		      const uint8_t *message, size_t len)
{
	const uint32_t silence = channel->now(channel->user) - slot->round_began;

	return holds_notice(slot) ||
	       (!is_notice(message, len) && slot->transfer.phase == TRANSFER_MOVING &&
		silence <= INT32_MAX && silence >= transfer_patience_ms(channel, &slot->transfer));
}

static int dispatch(struct ntru_channel *channel, const uint8_t *name,
		    const struct ntru_address *to, const uint8_t *message, size_t len)
{
	struct ntru_dispatch *slot = NULL;
	struct ntru_dispatch *yielding = NULL;
	const uint32_t now = channel->now(channel->user);
	uint32_t round_trip = 0;
	uint32_t measured_ago = UINT32_MAX;
	int err = -EMSGSIZE;

	for (size_t i = 0; i < channel->dispatch_count; i++) {
		struct ntru_dispatch *other = &channel->dispatches[i];
		const bool same_node =
			transfer_node(&other->transfer) == get_be32(name + NAME_NODE);
		const uint32_t idle = transfer_idle_ms(&other->transfer, now);

		if (same_node && idle < measured_ago) {
			round_trip = other->transfer.round_trip;
			measured_ago = idle;
		}
		if (other->transfer.phase != TRANSFER_FREE) {
			if (memcmp(other->transfer.name, name, NAME_SIZE) == 0) {
				other->to = *to;
				return 0;
			}
			/* What it borrowed is overwritten, or the new message would wait for it. */
			if (other->message == message ||
			    (same_node && gives_way(channel, other, message, len))) {
				abandon(channel, other);
			}
		}
		if (len <= other->size || other->borrow) {
			err = -EBUSY;
			if (other->transfer.phase == TRANSFER_FREE) {
				if (slot == NULL ||
				    transfer_idle_ms(&other->transfer, now) >
					    transfer_idle_ms(&slot->transfer, now)) {
					slot = other;
				}
			} else if (gives_way(channel, other, message, len) &&
				   (yielding == NULL || other->offers > yielding->offers ||
				    holds_notice(other))) {
				yielding = other;
			}
		}
	}
	if (slot == NULL && yielding != NULL) {
		abandon(channel, yielding);
		slot = yielding;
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
		slot->offers = 0;
		transfer->round_trip = round_trip;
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
	if (channel_is_congested(channel)) {
		return 0;
	}

	uint16_t missing = (uint16_t)(transfer->count - first);

	measure(channel, slot);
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
	const uint32_t patience = transfer_patience_ms(channel, transfer);

	if (transfer->phase != TRANSFER_FREE ||
	    transfer_label(transfer) != request[REQUEST_LABEL] ||
	    transfer_idle_ms(transfer, channel->now(channel->user)) >= patience) {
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
	uint32_t wait = NTRU_FOREVER;

	for (size_t i = 0; i < channel->dispatch_count; i++) {
		struct ntru_dispatch *slot = &channel->dispatches[i];

		if (slot->transfer.phase != TRANSFER_MOVING) {
			continue;
		}

		const uint32_t waited = channel->now(channel->user) - slot->transfer.since;

		if (waited < slot->wait) {
			wait = sooner(wait, slot->wait - waited);
		} else if (slot->tries >= channel_tries(channel)) {
			abandon(channel, slot);
			wait = sooner(wait, channel_retry_ms(channel)); /* for the next in turn */
		} else {
			(void)offer(channel, slot);
			wait = sooner(wait, slot->wait);
		}
	}
	return wait;
}

#endif /* CONFIG_NTRU_LINK */
