/* SPDX-License-Identifier: Apache-2.0 */

/* A request, a timeout or a new message, for a sender whose slots are in any state. */

#include "transfer_stubs.h"

#include "link/channel/fragment_send.c"

#define SLOTS 2

int ntru_channel_put(struct ntru_channel *channel, const struct ntru_address *to,
		     const uint8_t *packet, size_t len)
{
	READABLE(packet, len);
	return any_status();
}

static bool invariant(const struct ntru_dispatch *slot)
{
	return slot->transfer.phase == TRANSFER_FREE ||
	       (transfer_sound(&slot->transfer, watched) &&
		__CPROVER_r_ok(slot->message, transfer_length(&slot->transfer)));
}

static void any_slot(struct ntru_dispatch *slot)
{
	uint8_t *borrowed = any_bytes(any_length());

	slot->size = any_length();
	slot->buffer = any_bytes(slot->size);
	slot->message = nondet_bool() ? slot->buffer : borrowed;
	ASSUME(invariant(slot));
}

/* Takes the place of send_fragment(), which one request calls up to 64 times. */
void fragment_contract(struct ntru_channel *channel, const struct ntru_dispatch *slot, size_t index)
{
	CLAIM(slot->transfer.phase != TRANSFER_FREE && index < slot->transfer.count,
	      "only fragments of the message are sent");
	channel->stats.fragments_sent = 1;
}

void prove_fragment(void)
{
	struct ntru_channel channel;
	struct ntru_dispatch slot;

	any_channel(&channel, NULL);
	SCRAMBLE(&slot);
	any_slot(&slot);
	ASSUME(slot.transfer.phase != TRANSFER_FREE && watched < slot.transfer.count);
	send_fragment(&channel, &slot, watched);
	REACH(watched == NTRU_FRAGMENT_COUNT_MAX - 1, "the last of the most fragments");
}

void prove_dispatch(void)
{
	struct ntru_transport transport = {.mtu = nondet_size()};
	struct ntru_dispatch slots[SLOTS];
	struct ntru_channel channel;

	any_channel(&channel, &transport);
	channel.dispatches = slots;
	channel.dispatch_count = SLOTS;
	SCRAMBLE(slots);
	for (size_t i = 0; i < SLOTS; i++) {
		any_slot(&slots[i]);
	}

	if (nondet_bool()) {
		const uint8_t *packet = any_bytes(CONTROL_SIZE);

		ASSUME(packet[0] < TYPE_FRAGMENT);
		(void)ntru_dispatch_take_request(&channel, packet);
		CLAIM(verified || channel.stats.fragments_sent == 0, "a forgery gets no fragment");
		REACH(channel.stats.fragments_sent != 0, "a request is served");
	} else if (nondet_bool()) {
		(void)ntru_dispatch_service(&channel);
		REACH(channel.stats.abandoned != 0, "a message is given up");
	} else {
		const size_t len = any_length();
		const int status =
			ntru_channel_send(&channel, nondet_u32(), NULL, any_bytes(len), len);

		REACH(status == 0 && len > transport.mtu, "a long message is taken");
	}
	for (size_t i = 0; i < SLOTS; i++) {
		CLAIM(invariant(&slots[i]), "the invariant is kept");
	}
}
