/* SPDX-License-Identifier: Apache-2.0 */

/* Any one packet into a channel, whose reassemblies are in any state and of any size. */

#include "transfer_stubs.h"

#include "link/channel/fragment.c"
#include "link/channel/fragment_receive.c"

#define SLOTS 2

/* Counting bits is hard for a SAT solver, so `missing` is followed only up to this many. */
#define COUNTED 16

static uint8_t *arriving;
static size_t arriving_len;

static int any_arrival(struct ntru_transport *transport, struct ntru_address *from,
		       uint8_t **packet, uint32_t timeout_ms)
{
	*packet = arriving;
	return nondet_bool() ? (int)arriving_len : any_status();
}

/* dispatch.c takes over from these two. */
int ntru_dispatch_take_request(struct ntru_channel *channel, const uint8_t *packet)
{
	READABLE(packet, CONTROL_SIZE);
	CLAIM(packet[0] < TYPE_FRAGMENT, "a request is no fragment");
	return nondet_bool() ? 0 : -EBADMSG;
}

uint32_t ntru_dispatch_service(struct ntru_channel *channel)
{
	return nondet_u32();
}

static uint8_t gaps(const struct ntru_reassembly *slot)
{
	uint8_t count = 0;

	for (size_t i = 0; i < COUNTED; i++) {
		count += i < slot->transfer.count && !bitmap_get(slot->have, i);
	}
	return count;
}

static bool invariant(const struct ntru_reassembly *slot, size_t index)
{
	const struct ntru_transfer *transfer = &slot->transfer;

	/* A free slot keeps what it had, and may be revived. */
	return (transfer->phase == TRANSFER_FREE && transfer_length(transfer) == 0) ||
	       (transfer_sound(transfer, index) && transfer_length(transfer) <= slot->size &&
		(transfer->count > COUNTED ||
		 (transfer->missing == gaps(slot) &&
		  (transfer->phase != TRANSFER_DONE || transfer->missing == 0))));
}

/* Takes the place of request(), which changes no slot. */
void request_contract(struct ntru_channel *channel, const struct ntru_reassembly *slot,
		      const struct ntru_address *to, uint8_t round)
{
	READABLE(to, sizeof(*to));
	CLAIM(slot->transfer.count <= NTRU_FRAGMENT_COUNT_MAX, "a request is for a sound transfer");
}

void prove_request(void)
{
	const struct ntru_address to = {0};
	struct ntru_reassembly slot;
	struct ntru_channel channel;

	SCRAMBLE(&slot);
	ASSUME(slot.transfer.count <= NTRU_FRAGMENT_COUNT_MAX);
	request(&channel, &slot, &to, nondet_u8());
	REACH(slot.transfer.count == NTRU_FRAGMENT_COUNT_MAX, "the most fragments");
}

void prove_reassembly(void)
{
	struct ntru_transport transport = {.receive = any_arrival};
	struct ntru_reassembly slots[SLOTS];
	struct ntru_reassembly old[SLOTS];
	struct ntru_channel channel;
	struct ntru_address from;
	uint8_t *message;

	any_channel(&channel, &transport);
	channel.reassemblies = slots;
	channel.reassembly_count = SLOTS;
	arriving_len = any_length();
	arriving = any_bytes(arriving_len);

	const size_t named =
		arriving_len < 2 ? 0 : get_be16(arriving) & (NTRU_FRAGMENT_COUNT_MAX - 1);

	SCRAMBLE(slots);
	for (size_t i = 0; i < SLOTS; i++) {
		slots[i].size = any_length();
		slots[i].buffer = any_bytes(slots[i].size);
		ASSUME(invariant(&slots[i], watched) && invariant(&slots[i], named));
		old[i] = slots[i];
	}

	const int result = ntru_channel_receive(&channel, &from, &message, 0);

	if (result > 0) {
		WRITABLE(message, (size_t)result);
	}
	for (size_t i = 0; i < SLOTS; i++) {
		const struct ntru_reassembly *slot = &slots[i];

		CLAIM(invariant(slot, watched), "the invariant is kept");
		CLAIM(verified || slot->transfer.phase == TRANSFER_FREE ||
			      (slot->transfer.phase == old[i].transfer.phase &&
			       bitmap_get(slot->have, watched) == bitmap_get(old[i].have, watched)),
		      "a forged packet opens no slot and marks no fragment");
		if (result > 0 && message == slot->buffer && slot->transfer.count <= COUNTED) {
			CLAIM(gaps(slot) == 0, "a message has all its fragments");
		}
	}
	REACH(old[1].transfer.phase == TRANSFER_FREE && slots[1].transfer.phase != TRANSFER_FREE,
	      "an offer opens a slot");
	REACH(result > 0 && message == slots[1].buffer && slots[1].transfer.count == COUNTED,
	      "a fragment completes a message");
}
