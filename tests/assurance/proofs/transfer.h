/* SPDX-License-Identifier: Apache-2.0 */

/* The contract of fragment_tag.c: transfer.c proves it, and transfer_stubs.h stands in for it. */

#ifndef TESTS_TRANSFER_H_
#define TESTS_TRANSFER_H_

#include <string.h>

#include "link/channel/fragment.h"
#include "proof.h"

/*
 * Copies of any length are hard for CBMC. A buffer from any_bytes() holds any bytes as it is, and
 * no claim is about them, so a copy into one is only checked. So is a tag of either size.
 */
static inline void checked_copy(void *to, const void *from, size_t len)
{
	READABLE(from, len);
	WRITABLE(to, len);
	if (len == NAME_SIZE && !__CPROVER_DYNAMIC_OBJECT(to)) {
		memcpy(to, from, NAME_SIZE);
	}
}

#undef memcpy
#define memcpy checked_copy

/* Of a transfer that has begun, this is true for every index. */
static inline bool transfer_sound(const struct ntru_transfer *transfer, size_t index)
{
	return transfer->count >= 1 && transfer->count <= NTRU_FRAGMENT_COUNT_MAX &&
	       transfer_length(transfer) >= 1 &&
	       transfer_length(transfer) <= NTRU_FRAME_MESSAGE_MAX &&
	       (index >= transfer->count ||
		piece_offset(transfer, index) < transfer_length(transfer));
}

/* What sending and verifying ask of their callers. */
static inline bool holds_tag(const uint8_t *packet, size_t len)
{
	return len > 0 &&
	       len >= (packet[0] >= TYPE_FRAGMENT ? FRAGMENT_TAG_SIZE : CONTROL_TAG_SIZE);
}

static inline size_t any_index(void)
{
	return nondet_size() & (NTRU_FRAGMENT_COUNT_MAX - 1);
}

/* The index that a proof follows. It is any, so what holds for it holds for all. */
extern size_t watched;

/* Whether ntru_transfer_verify() has passed a packet. */
extern bool verified;

/* A channel with any settings and no slots, whose clock may jump anywhere. */
void any_channel(struct ntru_channel *channel, struct ntru_transport *transport);

#endif /* TESTS_TRANSFER_H_ */
