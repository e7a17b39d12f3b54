/* SPDX-License-Identifier: Apache-2.0 */

#include "tour.h"

#include <errno.h>
#include <string.h>

#define OUTPUT      tour.out, sizeof(tour.out)
#define INBOX       tour.own.inbox
#define NODE_KEY    (&tour.known.keys[0])
#define GATEWAY_KEY (&tour.known.keys[1])
#define PUBLIC_KEY  (&GATEWAY_KEY->public_key)
#define SPARE_KEY   (&tour.known.keys[2])
#define KEY_SIZE    (ntru_set_info(tour.set)->private_key_size)

/* Keys and the KEM. */

static int keygen(void)
{
	return ntru_keygen(&tour.ctx, tour.set, NULL, OUTPUT);
}

static int keygen_from_seed(void)
{
	return ntru_keygen_from_seed(&tour.ctx, tour.set, tour.own.seed, NULL, OUTPUT);
}

static int keygen_and_import(void)
{
	return ntru_keygen(&tour.ctx, tour.set, SPARE_KEY, OUTPUT);
}

static int import_the_nodes_key(void)
{
	return ntru_private_key_import(&tour.ctx, NODE_KEY, tour.own.blobs[0], KEY_SIZE);
}

static int import_the_gateways_key(void)
{
	return ntru_private_key_import(&tour.ctx, GATEWAY_KEY, tour.own.blobs[1], KEY_SIZE);
}

#ifdef CONFIG_NTRU_NEEDS_SNTRUP
/* The standard's order is f and 1/g, the public key, then a small polynomial and a hash. */
static int import_a_raw_key(void)
{
	const size_t public_size = ntru_set_info(tour.set)->public_key_size - 5U;
	/* Two thirds, in an image that must have no division. */
	const size_t smalls = ((KEY_SIZE - 5U - public_size - 32) * 21846 >> 16) * 2;

	/* Byte by byte, since memcpy() may leave words of the key on the stack. */
	for (size_t i = 0; i < KEY_SIZE - 5U; i++) {
		const size_t from = i < smalls                 ? public_size + i
				    : i < smalls + public_size ? i - smalls
							       : i;

		INBOX[i] = tour.own.blobs[0][5 + from];
	}
	return ntru_private_key_import_raw(&tour.ctx, SPARE_KEY, tour.set, INBOX, KEY_SIZE - 5U);
}
#endif

static int export(void)
{
	return ntru_public_key_export(&NODE_KEY->public_key, NTRU_FORMAT_BLOB, OUTPUT);
}

static int encrypt(void)
{
	return ntru_encrypt(&tour.ctx, PUBLIC_KEY, tour.own.text, TOUR_READING, OUTPUT);
}

static int decrypt_a_forgery(void)
{
	return ntru_decrypt(&tour.ctx, GATEWAY_KEY, INBOX, tour_forged(), OUTPUT);
}

static int decrypt(void)
{
	return ntru_decrypt(&tour.ctx, GATEWAY_KEY, INBOX, tour_take(), OUTPUT);
}

static int encapsulate(void)
{
	return ntru_kem_encapsulate(&tour.ctx, PUBLIC_KEY, OUTPUT, tour.shared);
}

static int decapsulate_a_forgery(void)
{
	return ntru_kem_decapsulate(&tour.ctx, GATEWAY_KEY, INBOX, tour_forged(), tour.shared);
}

static int decapsulate(void)
{
	return ntru_kem_decapsulate(&tour.ctx, GATEWAY_KEY, INBOX, tour_take(), tour.shared);
}

/* Seal, with two chunks. */

static int seal(void)
{
	return ntru_seal(&tour.ctx, PUBLIC_KEY, tour.own.text, TOUR_TEXT, OUTPUT);
}

static int open_a_forgery(void)
{
	return ntru_open(&tour.ctx, GATEWAY_KEY, INBOX, tour_forged(), OUTPUT);
}

static int open_all(void)
{
	return ntru_open(&tour.ctx, GATEWAY_KEY, INBOX, tour_take(), OUTPUT);
}

static int seal_begin(void)
{
	return ntru_seal_begin(&tour.ctx, &tour.stream, PUBLIC_KEY, OUTPUT);
}

static int seal_a_chunk(void)
{
	return ntru_seal_chunk(&tour.stream, tour.own.text, NTRU_SEAL_CHUNK_SIZE, false, OUTPUT);
}

static int seal_the_last_chunk(void)
{
	return ntru_seal_chunk(&tour.stream, tour.own.text, TOUR_READING, true, OUTPUT);
}

static int open_begin(void)
{
	return ntru_open_begin(&tour.ctx, &tour.stream, GATEWAY_KEY, INBOX, tour_take());
}

static int open_a_chunk(void)
{
	return ntru_open_chunk(&tour.stream, INBOX, tour_take(), false, OUTPUT);
}

static int open_the_last_chunk(void)
{
	return ntru_open_chunk(&tour.stream, INBOX, tour_take(), true, OUTPUT);
}

/* Sealed messages. */

static int send(void)
{
	tour.known.identity.gateway = *PUBLIC_KEY;
	return ntru_link_send(&tour.ctx, &tour.sender, tour.own.text, TOUR_READING, OUTPUT);
}

static int receive_of(size_t len)
{
	static uint32_t node;

	return ntru_link_receive(&tour.ctx, &tour.link, INBOX, len, &node, OUTPUT);
}

static int receive_a_forgery(void)
{
	return receive_of(tour_forged());
}

static int receive(void)
{
	return receive_of(tour_take());
}

/* Sessions. */

static int node_polls(void)
{
	/* It shows the jitter, which is public. */
	static uint32_t wait;
	const int err = ntru_session_node_poll(&tour.node, &wait);

	wait = 0;
	return err;
}

static int node_sends_a_reading(void)
{
	tour.has_reading = true;
	return node_polls();
}

static int node_polls_later(void)
{
	tour.now += TOUR_EXPIRY_MS / 2;
	return node_polls();
}

static int node_polls_much_later(void)
{
	tour.now += NTRU_SESSION_RETRY_MAX_MS;
	return node_polls();
}

static int node_receives(void)
{
	return ntru_session_node_receive(&tour.node, INBOX, tour_take());
}

static int node_receives_a_forgery(void)
{
	return ntru_session_node_receive(&tour.node, INBOX, tour_forged());
}

static int node_resets(void)
{
	ntru_session_node_reset(&tour.node);
	return 0;
}

static int node_offers_an_extended_session(void)
{
	tour.node.extended = tour.gateway.extended = true;
	tour.node.rekey_ms = TOUR_EXPIRY_MS / 2;
	tour.taken = tour.posted;
	return node_polls();
}

/* It only loads its ticket. */
static int node_rests(void)
{
	tour.node.is_resting = true;

	const int err = node_polls();

	tour.node.is_resting = false;
	return err;
}

static int gateway_answers(void)
{
	return ntru_session_gateway_answer(&tour.gateway, TOUR_NODE, tour.own.text, TOUR_READING);
}

static int gateway_receives(void)
{
	return ntru_session_gateway_receive(&tour.gateway, INBOX, tour_take());
}

static int gateway_receives_a_forgery(void)
{
	return ntru_session_gateway_receive(&tour.gateway, INBOX, tour_forged());
}

static int gateway_receives_a_replay(void)
{
	return ntru_session_gateway_receive(&tour.gateway, INBOX, tour_again());
}

static int gateway_pushes_a_command(void)
{
	tour.has_command = true;
	return ntru_session_gateway_push(&tour.gateway, TOUR_NODE);
}

static int gateway_pushes_a_key(void)
{
	tour.link.keys = tour.known.keys;
	tour.link.key_count = 2;
	return ntru_session_gateway_push(&tour.gateway, TOUR_NODE);
}

static int gateway_expires_the_old_session(void)
{
	tour.now += TOUR_EXPIRY_MS / 2;
	ntru_session_gateway_expire(&tour.gateway);
	return 0;
}

static int gateway_forgets(void)
{
	ntru_session_gateway_forget(&tour.gateway, TOUR_NODE);
	return 0;
}

/* A message in two fragments. */

static int channel_sends(void)
{
	static const uint8_t message[sizeof(tour.pieces)] = {1};

	tour.taken = tour.posted;
	return ntru_channel_send(&tour.channels[0], TOUR_NODE, NULL, message, sizeof(message));
}

static int channel_takes(struct ntru_channel *channel, bool forge)
{
	static uint8_t *message;

	tour.forge = forge;
	return ntru_channel_receive(channel, NULL, &message, 0);
}

static int sender_takes_a_packet(void)
{
	return channel_takes(&tour.channels[0], false);
}

static int receiver_takes_a_packet(void)
{
	return channel_takes(&tour.channels[1], false);
}

static int receiver_takes_a_forgery(void)
{
	return channel_takes(&tour.channels[1], true);
}

static int receiver_times_out(void)
{
	tour.now += NTRU_SESSION_RETRY_MAX_MS;
	return receiver_takes_a_packet();
}

#define STEP(call_, error_, flags_, ...)                                                           \
	{                                                                                          \
		.name = #call_, .call = (call_), .error = (error_), .flags = (flags_), __VA_ARGS__ \
	}
#define BOTH    (HELLO | NODE | LIVE)
#define NEXT    (PENDING | NEXT_TICKET)
#define TICKETS (TICKET | KEPT_TICKET)

const struct tour_step tour_steps[] = {
	STEP(keygen, 0, OUT, .keep = tour.own.blobs[0]),
	STEP(keygen_from_seed, 0, OUT, .keep = tour.own.blobs[1]),
	STEP(keygen_and_import, 0, OUT | HASHES_PUBLIC_KEY),
	STEP(import_the_nodes_key, 0, 0),
	STEP(import_the_gateways_key, 0, 0),
#ifdef CONFIG_NTRU_NEEDS_SNTRUP
	STEP(import_a_raw_key, 0, ONLY_SNTRUP),
#endif
	STEP(export, 0, OUT, .keep = tour.known.node_key),
	STEP(encrypt, 0, POST | ONLY_SVES),
	STEP(decrypt_a_forgery, -EBADMSG, ONLY_SVES),
	STEP(decrypt, 0, OUT | ONLY_SVES),
	STEP(encapsulate, 0, POST),
	STEP(decapsulate_a_forgery, -EBADMSG, ONLY_SVES),
	STEP(decapsulate_a_forgery, 0, OUT | ONLY_SNTRUP),
	STEP(decapsulate, 0, OUT),

	STEP(seal, 0, POST),
	STEP(open_a_forgery, -EBADMSG, 0),
	STEP(open_all, 0, OUT),
	STEP(seal_begin, 0, POST | STREAM),
	STEP(seal_a_chunk, 0, POST | STREAM),
	STEP(seal_the_last_chunk, 0, POST),
	STEP(open_begin, 0, STREAM),
	STEP(open_a_chunk, 0, OUT | STREAM),
	STEP(open_the_last_chunk, 0, OUT),

	STEP(send, 0, POST),
	STEP(receive_a_forgery, -EBADMSG, 0),
	STEP(receive, 0, OUT),

	/* A handshake, a reading and a command. */
	STEP(node_polls, 0, HELLO | HANDSHAKE),
	STEP(gateway_receives_a_forgery, -EBADMSG, HELLO | HANDSHAKE),
	STEP(gateway_receives, 0, HELLO | HANDSHAKE | PENDING),
	STEP(node_receives_a_forgery, -EBADMSG, HELLO | HANDSHAKE | PENDING),
	STEP(node_receives, 0, HELLO | NODE | PENDING),
	STEP(node_sends_a_reading, 0, HELLO | NODE | PENDING),
	STEP(gateway_receives, 0, BOTH | OUT),
	STEP(gateway_receives_a_replay, -EALREADY, BOTH),
	STEP(node_receives_a_forgery, -EBADMSG, BOTH),
	STEP(node_receives, 0, BOTH),
	STEP(gateway_pushes_a_command, 0, BOTH),
	STEP(node_receives, 0, BOTH),
	STEP(gateway_receives_a_forgery, -EBADMSG, BOTH),
	STEP(gateway_receives, 0, BOTH),
	/* A new key, and the handshake with it. */
	STEP(gateway_pushes_a_key, 0, BOTH),
	STEP(node_receives, 0, BOTH),
	STEP(gateway_receives, 0, BOTH),
	STEP(node_polls_later, 0, BOTH | HANDSHAKE),
	STEP(gateway_receives, 0, BOTH | HANDSHAKE | PENDING),
	STEP(gateway_expires_the_old_session, 0, HELLO | NODE | HANDSHAKE | PENDING),
	STEP(node_receives, 0, HELLO | NODE | PENDING),
	STEP(node_polls, 0, HELLO | NODE | PENDING),
	STEP(gateway_receives, 0, BOTH),
	/* The gateway forgets the session, and a notice tells the node. */
	STEP(gateway_forgets, 0, HELLO | NODE),
	STEP(node_sends_a_reading, 0, HELLO | NODE),
	STEP(gateway_receives, -ENOENT, HELLO | NODE),
	STEP(node_receives, 0, HELLO),
	STEP(node_polls_much_later, 0, HELLO | HANDSHAKE),
	STEP(node_resets, 0, 0),
	/* An extended session, its renewal, a reset, and the resumption. */
	STEP(node_offers_an_extended_session, 0, HELLO | HANDSHAKE),
	STEP(gateway_receives, 0, HELLO | HANDSHAKE | NEXT),
	STEP(node_receives, 0, HELLO | NODE | TICKET | NEXT),
	STEP(node_sends_a_reading, 0, HELLO | NODE | TICKET | NEXT),
	STEP(gateway_receives, 0, BOTH | TICKETS | OUT),
	STEP(node_receives, 0, BOTH | TICKETS),
	STEP(gateway_answers, 0, BOTH | TICKETS),
	STEP(node_receives, -ENOTSUP, BOTH | TICKETS),
	STEP(node_polls_later, 0, BOTH | TICKETS | HANDSHAKE),
	STEP(gateway_receives, 0, BOTH | TICKETS | HANDSHAKE | NEXT),
	STEP(node_receives, 0, BOTH | TICKETS | NEXT),
	STEP(node_resets, 0, LIVE | KEPT_TICKET | NEXT),
	STEP(node_rests, 0, LIVE | TICKETS | NEXT),
	STEP(node_polls, 0, HELLO | LIVE | TICKETS | NEXT),
	STEP(gateway_receives_a_forgery, -EBADMSG, HELLO | LIVE | TICKETS | NEXT),
	STEP(gateway_receives, 0, HELLO | TICKETS | NEXT),
	STEP(node_receives_a_forgery, -EBADMSG, HELLO | TICKETS | NEXT),
	STEP(node_receives, 0, HELLO | NODE | TICKETS | NEXT),
	STEP(node_polls, 0, HELLO | NODE | TICKETS | NEXT),
	STEP(gateway_receives, 0, BOTH | TICKETS),
	/* The gateway forgets the ticket, and refuses it. */
	STEP(gateway_forgets, 0, HELLO | NODE | TICKET),
	STEP(node_resets, 0, 0),
	STEP(node_rests, 0, TICKET),
	STEP(node_offers_an_extended_session, 0, HELLO | TICKET),
	STEP(gateway_receives, -ENOENT, HELLO | TICKET),
	STEP(node_receives, 0, HELLO),
	STEP(node_resets, 0, 0),

	/* The offer, the request, the fragments, the offer again, and the confirmation. */
	STEP(channel_sends, 0, DISPATCH),
	STEP(receiver_takes_a_forgery, -EAGAIN, DISPATCH),
	STEP(receiver_takes_a_packet, -EAGAIN, DISPATCH | REASSEMBLY),
	STEP(sender_takes_a_packet, -EAGAIN, DISPATCH | REASSEMBLY),
	STEP(receiver_takes_a_forgery, -EAGAIN, DISPATCH | REASSEMBLY),
	STEP(receiver_takes_a_packet, -EAGAIN, DISPATCH | REASSEMBLY),
	STEP(receiver_takes_a_packet, 0, DISPATCH | REASSEMBLY),
	STEP(receiver_takes_a_packet, -EAGAIN, DISPATCH | REASSEMBLY),
	STEP(sender_takes_a_packet, -EAGAIN, REASSEMBLY),
	STEP(receiver_times_out, -EAGAIN, 0),
	{0},
};
