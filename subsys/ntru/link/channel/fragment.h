/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The three packets that move a message in fragments. docs/reference/transports.md describes the
 * exchange.
 *
 * In hexadecimal, with sizes in brackets:
 *
 *   offer     40 + round, name (11), tag (8)
 *   request   50 + round, label, first index (2), bitmap (8), tag (8)
 *   fragment  8000 + label * 200 + index (2), piece, tag (4)
 */

#ifndef NTRU_LINK_FRAGMENT_H_
#define NTRU_LINK_FRAGMENT_H_

#include <ntru/fragment.h>

#include "base/bytes.h"

/* A packet whose first byte is below this is a whole message. */
#define TYPE_OFFER    0x40
#define TYPE_REQUEST  0x50
#define TYPE_FRAGMENT 0x80
#define ROUND_MASK    0x0f

/* The name of a transfer. */
#define NAME_NODE   0
#define NAME_DIGEST 4
#define NAME_LENGTH 8
#define NAME_PIECE  10
#define NAME_SIZE   11
#define DIGEST_SIZE (NAME_LENGTH - NAME_DIGEST)

#define CONTROL_SIZE     20
#define CONTROL_TAG_SIZE 8
#define REQUEST_LABEL    1
#define REQUEST_FIRST    2
#define REQUEST_BITMAP   4
#define REQUEST_SPAN     64

#define FRAGMENT_HEAD_SIZE 2
#define FRAGMENT_TAG_SIZE  4
#define INDEX_BITS         9
#define LABEL_MASK         0x3f

enum transfer_phase {
	TRANSFER_FREE,
	TRANSFER_WAITING, /* a dispatch behind another one for the same node */
	TRANSFER_MOVING,
	TRANSFER_DONE, /* a reassembly that is remembered, in case its sender asks again */
};

static inline uint32_t transfer_node(const struct ntru_transfer *transfer)
{
	return get_be32(transfer->name + NAME_NODE);
}

static inline size_t transfer_length(const struct ntru_transfer *transfer)
{
	return get_be16(transfer->name + NAME_LENGTH);
}

/* Spares a receiver from trying the key of every transfer on a packet. */
static inline uint8_t transfer_label(const struct ntru_transfer *transfer)
{
	return transfer->name[NAME_DIGEST] & LABEL_MASK;
}

static inline size_t piece_offset(const struct ntru_transfer *transfer, size_t index)
{
	return index * transfer->name[NAME_PIECE];
}

static inline size_t piece_length(const struct ntru_transfer *transfer, size_t index)
{
	const size_t rest = transfer_length(transfer) - piece_offset(transfer, index);

	return rest < transfer->name[NAME_PIECE] ? rest : transfer->name[NAME_PIECE];
}

static inline bool bitmap_get(const uint8_t *bitmap, size_t index)
{
	return (bitmap[index >> 3] >> (index & 7) & 1) != 0;
}

static inline void bitmap_set(uint8_t *bitmap, size_t index)
{
	bitmap[index >> 3] |= (uint8_t)(1U << (index & 7));
}

/* A longer measurement is of an end that was away. */
#define ROUND_TRIP_MAX_MS UINT32_C(30000)

static inline uint32_t sooner(uint32_t a, uint32_t b)
{
	return a < b ? a : b;
}

static inline uint32_t longer(uint32_t a, uint32_t b)
{
	return a > b ? a : b;
}

/* A free slot keeps its name. One that has never had any is the longest idle. */
static inline uint32_t transfer_idle_ms(const struct ntru_transfer *transfer, uint32_t now)
{
	return transfer_length(transfer) == 0 ? UINT32_MAX : now - transfer->since;
}

static inline uint32_t channel_retry_ms(const struct ntru_channel *channel)
{
	return longer(channel->retry_ms != 0 ? channel->retry_ms : 250,
		      channel->transport->round_trip_ms);
}

static inline uint32_t channel_backlog_ms(const struct ntru_channel *channel)
{
	struct ntru_transport *transport = channel->transport;

	return transport->backlog_ms != NULL ? transport->backlog_ms(transport) : 0;
}

/*
 * A gateway that is out of air time takes on nothing more. Its nodes ask again, whereas a queue
 * would fill with answers to repeats, and spend each hour's allowance on what is long out of date.
 */
static inline bool channel_is_congested(const struct ntru_channel *channel)
{
	return channel->gateway && channel_backlog_ms(channel) > ROUND_TRIP_MAX_MS;
}

/* Notes that the channel is at work until `ms` from now. */
static inline void channel_note_busy(struct ntru_channel *channel, uint32_t ms)
{
	channel->busy_until = channel->now(channel->user) + ms;
	channel->was_busy = true;
}

static inline uint8_t channel_tries(const struct ntru_channel *channel)
{
	return channel->tries != 0 ? channel->tries : 16;
}

/* For how long the other end may be silent before it seems to be gone. */
static inline uint32_t transfer_patience_ms(const struct ntru_channel *channel,
					    const struct ntru_transfer *transfer)
{
	return channel_retry_ms(channel) * channel_tries(channel) + 4 * transfer->round_trip +
	       channel->transport->hold_ms;
}

/* Writes the digest that is part of a message's name. */
int ntru_transfer_digest(const uint8_t *message, size_t len, uint8_t digest[DIGEST_SIZE]);

/* Sets the count and the key from the name. Returns -EMSGSIZE if no transfer can have that name. */
int ntru_transfer_begin(const struct ntru_channel *channel, struct ntru_transfer *transfer,
			bool from_gateway);

/* Fills in the tag, which is the end of the packet's `len` bytes, and sends the packet. */
int ntru_transfer_send(struct ntru_channel *channel, const struct ntru_transfer *transfer,
		       const struct ntru_address *to, uint8_t *packet, size_t len);

/* Checks the tag of a packet, whose length must be right for its type. */
bool ntru_transfer_verify(const struct ntru_transfer *transfer, const uint8_t *packet, size_t len);

/* Sends a packet as it is, and counts it. */
int ntru_channel_put(struct ntru_channel *channel, const struct ntru_address *to,
		     const uint8_t *packet, size_t len);

/* These do what is due, and return the milliseconds until more is, or NTRU_FOREVER. */
uint32_t ntru_dispatch_service(struct ntru_channel *channel);
uint32_t ntru_reassembly_service(struct ntru_channel *channel);

/* Calls both. */
uint32_t ntru_channel_service(struct ntru_channel *channel);

/* For how long from now the other end may send an answer or a fragment. */
uint32_t ntru_channel_listen_ms(const struct ntru_channel *channel);

/* Since when no message has been moving or held back; or -1 if one is. */
int32_t ntru_channel_idle_ms(const struct ntru_channel *channel);

/* These take a packet. They return the length of `message` if it completes one, 0 or -EBADMSG. */
int ntru_dispatch_take_request(struct ntru_channel *channel, const uint8_t *packet);
int ntru_reassembly_take_offer(struct ntru_channel *channel, const struct ntru_address *from,
			       const uint8_t *packet, uint8_t **message);
int ntru_reassembly_take_fragment(struct ntru_channel *channel, const struct ntru_address *from,
				  const uint8_t *packet, size_t len, uint8_t **message);

#endif /* NTRU_LINK_FRAGMENT_H_ */
