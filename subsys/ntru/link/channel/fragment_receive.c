/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Only an authentic offer opens a reassembly, and only an authentic fragment changes one. Once it
 * holds a fragment, nothing ends it but its last fragment or its timeout. A slot that has timed out
 * keeps what it has until another message needs it, so no fragment need cross a slow link twice.
 */

#include "link/channel/fragment.h"

#ifdef CONFIG_NTRU_LINK

#include <errno.h>
#include <string.h>

/* Tells the sender what is missing, which may be nothing. */
static void request(struct ntru_channel *channel, const struct ntru_reassembly *slot,
		    const struct ntru_address *to, uint8_t round)
{
	const struct ntru_transfer *transfer = &slot->transfer;
	uint8_t packet[CONTROL_SIZE] = {TYPE_REQUEST | round, transfer_label(transfer)};
	size_t first = 0;

	while (first < transfer->count && bitmap_get(slot->have, first)) {
		first++;
	}
	put_be16(packet + REQUEST_FIRST, (uint16_t)first);
	for (size_t i = 0; i < REQUEST_SPAN && first + i < transfer->count; i++) {
		if (!bitmap_get(slot->have, first + i)) {
			bitmap_set(packet + REQUEST_BITMAP, i);
		}
	}
	/* After a failure the sender asks again. */
	(void)ntru_transfer_send(channel, transfer, to, packet, sizeof(packet));
}

/* One for a message that a node has given up, and one for its next. Replays get no more. */
#define SLOTS_PER_NODE 2

/* From the worst slot for an offer to the best. */
enum claim {
	CLAIM_NONE,
	CLAIM_OWN_EMPTY, /* the node seems to have moved on from a message of which nothing came */
	CLAIM_FINISHED,  /* costs another node a resend, if it missed its confirmation */
	CLAIM_FREE,
	CLAIM_OWN_FINISHED,
	CLAIM_KEPT,
	CLAIM_SAME,
};

static bool is_own(const struct ntru_transfer *held, const struct ntru_transfer *offered)
{
	return held->phase != TRANSFER_FREE && transfer_node(held) == transfer_node(offered);
}

static enum claim claim(const struct ntru_reassembly *slot, const struct ntru_transfer *offered,
			bool may_grow)
{
	const struct ntru_transfer *held = &slot->transfer;

	if (transfer_length(offered) > slot->size) {
		return CLAIM_NONE;
	}
	if (is_own(held, offered)) {
		if (memcmp(held->name, offered->name, NAME_SIZE) == 0) {
			return CLAIM_SAME;
		}
		if (held->phase == TRANSFER_DONE) {
			return CLAIM_OWN_FINISHED;
		}
		return held->missing == held->count ? CLAIM_OWN_EMPTY : CLAIM_NONE;
	}
	if (!may_grow || held->phase == TRANSFER_MOVING) {
		return CLAIM_NONE;
	}
	if (held->phase == TRANSFER_DONE) {
		return CLAIM_FINISHED;
	}
	return memcmp(held->name, offered->name, NAME_SIZE) == 0 ? CLAIM_KEPT : CLAIM_FREE;
}

/* Until the first fragment, the time since the first offer is about the sender's round trip. */
static void note_packet(const struct ntru_channel *channel, struct ntru_transfer *transfer)
{
	const uint32_t now = channel->now(channel->user);

	if (transfer->missing == transfer->count) {
		transfer->round_trip = sooner(
			transfer->round_trip + sooner(now - transfer->since, ROUND_TRIP_MAX_MS),
			ROUND_TRIP_MAX_MS);
	}
	transfer->since = now;
}

/* The caller may have changed a message that it was given. */
static bool is_intact(const struct ntru_reassembly *slot)
{
	uint8_t digest[DIGEST_SIZE];

	return ntru_transfer_digest(slot->buffer, transfer_length(&slot->transfer), digest) == 0 &&
	       memcmp(digest, slot->transfer.name + NAME_DIGEST, DIGEST_SIZE) == 0;
}

static void revive(const struct ntru_channel *channel, struct ntru_transfer *transfer,
		   const struct ntru_transfer *offered)
{
	const uint32_t now = channel->now(channel->user);

	memcpy(transfer->key, offered->key, sizeof(transfer->key));
	transfer->phase = transfer->missing == 0 ? TRANSFER_DONE : TRANSFER_MOVING;
	transfer->round_trip = sooner(now - transfer->since, ROUND_TRIP_MAX_MS);
	transfer->since = now;
}

static int admit(struct ntru_channel *channel, const struct ntru_transfer *offered,
		 const struct ntru_address *from, uint8_t round, uint8_t **message)
{
	const uint32_t now = channel->now(channel->user);
	struct ntru_reassembly *slot = NULL;
	enum claim best = CLAIM_NONE;
	size_t own = 0;

	for (size_t i = 0; i < channel->reassembly_count; i++) {
		own += is_own(&channel->reassemblies[i].transfer, offered) ? 1 : 0;
	}
	for (size_t i = 0; i < channel->reassembly_count; i++) {
		const enum claim found =
			claim(&channel->reassemblies[i], offered, own < SLOTS_PER_NODE);

		if (found > best || (found == CLAIM_FREE && best == CLAIM_FREE &&
				     transfer_idle_ms(&channel->reassemblies[i].transfer, now) >
					     transfer_idle_ms(&slot->transfer, now))) {
			best = found;
			slot = &channel->reassemblies[i];
		}
	}
	if (slot == NULL) {
		channel->stats.no_room++;
		return 0;
	}

	struct ntru_transfer *transfer = &slot->transfer;

	if (best == CLAIM_KEPT) {
		revive(channel, transfer, offered);
	}

	/* Round 0 of a finished message means that its sender wants it delivered once more. */
	const bool again = best >= CLAIM_KEPT && transfer->phase == TRANSFER_DONE && round == 0;

	if (best < CLAIM_KEPT || (again && !is_intact(slot))) {
		*transfer = *offered;
		transfer->phase = TRANSFER_MOVING;
		transfer->missing = offered->count;
		transfer->since = now;
		memset(slot->have, 0, sizeof(slot->have));
	} else if (transfer->missing == transfer->count) {
		note_packet(channel, transfer);
	}
	request(channel, slot, from, round);
	if (!again || transfer->phase != TRANSFER_DONE) {
		return 0;
	}
	*message = slot->buffer;
	return (int)transfer_length(transfer);
}

int ntru_reassembly_take_offer(struct ntru_channel *channel, const struct ntru_address *from,
			       const uint8_t *packet, uint8_t **message)
{
	struct ntru_transfer offered = {0};
	int result = -EBADMSG;

	memcpy(offered.name, packet + 1, NAME_SIZE);
	if (ntru_transfer_begin(channel, &offered, !channel->gateway) == 0 &&
	    ntru_transfer_verify(&offered, packet, CONTROL_SIZE)) {
		result = admit(channel, &offered, from, packet[0] & ROUND_MASK, message);
	}
	ntru_wipe(&offered, sizeof(offered));
	return result;
}

int ntru_reassembly_take_fragment(struct ntru_channel *channel, const struct ntru_address *from,
				  const uint8_t *packet, size_t len, uint8_t **message)
{
	const size_t index = get_be16(packet) & (NTRU_FRAGMENT_COUNT_MAX - 1);
	const uint8_t label = (uint8_t)(get_be16(packet) >> INDEX_BITS & LABEL_MASK);

	for (size_t i = 0; i < channel->reassembly_count; i++) {
		struct ntru_reassembly *slot = &channel->reassemblies[i];
		struct ntru_transfer *transfer = &slot->transfer;

		if (transfer->phase == TRANSFER_FREE || transfer_label(transfer) != label ||
		    index >= transfer->count ||
		    len != piece_length(transfer, index) + NTRU_FRAGMENT_OVERHEAD ||
		    !ntru_transfer_verify(transfer, packet, len)) {
			continue;
		}
		if (bitmap_get(slot->have, index)) {
			return 0;
		}
		memcpy(slot->buffer + piece_offset(transfer, index), packet + FRAGMENT_HEAD_SIZE,
		       len - NTRU_FRAGMENT_OVERHEAD);
		bitmap_set(slot->have, index);
		note_packet(channel, transfer);
		channel_note_busy(channel, 0);
		if (--transfer->missing > 0) {
			return 0;
		}
		/* Confirm at once: the caller may be busy with this message for seconds. */
		transfer->phase = TRANSFER_DONE;
		request(channel, slot, from, 0);
		*message = slot->buffer;
		return (int)transfer_length(transfer);
	}
	return -EBADMSG;
}

uint32_t ntru_reassembly_service(struct ntru_channel *channel)
{
	const uint32_t now = channel->now(channel->user);
	uint32_t wait = NTRU_FOREVER;

	for (size_t i = 0; i < channel->reassembly_count; i++) {
		struct ntru_transfer *transfer = &channel->reassemblies[i].transfer;
		const uint32_t waited = now - transfer->since;

		if (transfer->phase == TRANSFER_FREE) {
			continue;
		}

		const uint32_t patience = transfer_patience_ms(channel, transfer);

		if (waited >= patience) {
			channel->stats.expired += transfer->phase == TRANSFER_MOVING ? 1 : 0;
			ntru_wipe(transfer->key, sizeof(transfer->key));
			transfer->phase = TRANSFER_FREE;
		} else if (patience - waited < wait) {
			wait = patience - waited;
		}
	}
	return wait;
}

#endif /* CONFIG_NTRU_LINK */
