/* SPDX-License-Identifier: Apache-2.0 */

/* What surrounds a reassembly or a dispatch. Any tag may pass, as if the sender had the keys. */

#ifndef TESTS_TRANSFER_STUBS_H_
#define TESTS_TRANSFER_STUBS_H_

#include "transfer.h"

size_t watched;
bool verified;

/* To CBMC this is any function at all, which spares its solver the multiplication. */
size_t __CPROVER_uninterpreted_offset(size_t index, uint8_t piece);

size_t any_offset(const struct ntru_transfer *transfer, size_t index)
{
	return __CPROVER_uninterpreted_offset(index, transfer->name[NAME_PIECE]);
}

int ntru_transfer_begin(const struct ntru_channel *channel, struct ntru_transfer *transfer,
			bool from_gateway)
{
	const int status = any_status();

	transfer->count = (uint16_t)nondet_u32();
	ASSUME(status != 0 || transfer_sound(transfer, watched));
	return status;
}

int ntru_transfer_digest(const uint8_t *message, size_t len, uint8_t digest[DIGEST_SIZE])
{
	READABLE(message, len);
	put_be32(digest, nondet_u32());
	return any_status();
}

int ntru_transfer_send(struct ntru_channel *channel, const struct ntru_transfer *transfer,
		       const struct ntru_address *to, uint8_t *packet, size_t len)
{
	READABLE(transfer, sizeof(*transfer));
	READABLE(to, sizeof(*to));
	WRITABLE(packet, len);
	CLAIM(holds_tag(packet, len), "a packet to send has room for its tag");
	return any_status();
}

bool ntru_transfer_verify(const struct ntru_transfer *transfer, const uint8_t *packet, size_t len)
{
	const bool right = nondet_u8() != 0;

	READABLE(transfer, sizeof(*transfer));
	READABLE(packet, len);
	CLAIM(holds_tag(packet, len), "a packet to verify has room for its tag");
	verified |= right;
	return right;
}

static uint32_t any_time(void *user)
{
	return nondet_u32();
}

void any_channel(struct ntru_channel *channel, struct ntru_transport *transport)
{
	watched = any_index();
	*channel = (struct ntru_channel){
		.transport = transport,
		.gateway = nondet_u8() != 0,
		.now = any_time,
		.retry_ms = (uint16_t)nondet_u32(),
		.tries = nondet_u8(),
	};
}

#endif /* TESTS_TRANSFER_STUBS_H_ */
