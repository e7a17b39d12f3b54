/* SPDX-License-Identifier: Apache-2.0 */

/* fragment_tag.c keeps its contract, for any name and any packet. */

#include "transfer.h"

#include "link/channel/fragment_tag.c"

#ifndef FIRST_PIECE
#define FIRST_PIECE 0
#endif

size_t watched;

static int any_secret(void *user, uint32_t node, uint8_t secret[NTRU_LINK_SECRET_SIZE])
{
	WRITABLE(secret, NTRU_LINK_SECRET_SIZE);
	return any_status();
}

int ntru_channel_put(struct ntru_channel *channel, const struct ntru_address *to,
		     const uint8_t *packet, size_t len)
{
	READABLE(packet, len);
	return any_status();
}

void prove_transfer(void)
{
	struct ntru_channel channel = {.secret = nondet_bool() ? any_secret : NULL};
	struct ntru_transfer transfer;

	SCRAMBLE(&transfer);

	const int status = ntru_transfer_begin(&channel, &transfer, nondet_bool());

	REACH(status == 0 && transfer.count == NTRU_FRAGMENT_COUNT_MAX, "the most fragments");
}

/* Takes the place of derive(), which writes only the key. */
int any_key(const struct ntru_channel *channel, struct ntru_transfer *transfer, uint8_t direction)
{
	return 0;
}

/* One size of piece at a time, since a solver is slow to multiply two unknowns. */
void prove_pieces(void)
{
	const struct ntru_channel channel = {.secret = any_secret};
	const uint8_t chosen = nondet_u8();
	struct ntru_transfer transfer = {0};

	watched = any_index();
	put_be16(transfer.name + NAME_LENGTH, (uint16_t)nondet_u32());
	for (unsigned int piece = FIRST_PIECE; piece < FIRST_PIECE + 16; piece++) {
		struct ntru_transfer begun = transfer;

		begun.name[NAME_PIECE] = (uint8_t)piece;
		if (piece == chosen && ntru_transfer_begin(&channel, &begun, false) == 0) {
			CLAIM(transfer_sound(&begun, watched), "every piece starts in the message");
			REACH(begun.count > 100, "a long transfer");
		}
	}
}

void prove_tag(void)
{
	struct ntru_channel channel = {0};
	const struct ntru_address to = {0};
	const size_t len = any_length();
	uint8_t *packet = any_bytes(len);
	struct ntru_transfer transfer;

	SCRAMBLE(&transfer);
	ASSUME(holds_tag(packet, len));
	if (nondet_bool()) {
		const bool right = ntru_transfer_verify(&transfer, packet, len);

		REACH(right, "a right tag");
	} else {
		const int status = ntru_transfer_send(&channel, &transfer, &to, packet, len);

		REACH(status == 0, "a packet sent");
	}
}
