/* SPDX-License-Identifier: Apache-2.0 */

/* The gateway's end of the handshake, and its notices. The checks run from cheap to dear. */

#include "link/session/gateway.h"

#ifdef CONFIG_NTRU_SESSION

#include <string.h>

#include "base/compiler.h"
#include "link/common/admit.h"
#include "base/bytes.h"
#include "link/common/hedge.h"
#include "seal/scrub.h"

/* A notice that cannot be made or sent is lost like any other. */
static void notify(const struct ntru_session_gateway *gateway, const struct ntru_link_peer *peer,
		   enum notice_reason reason, uint32_t value, const uint8_t *cause, size_t len)
{
	const uint32_t node = get_be32(cause + HEADER_NODE);
	uint8_t notice[NOTICE_SIZE] = {LINK_VERSION, TYPE_NOTICE, (uint8_t)reason};

	put_be32(notice + HEADER_NODE, node);
	put_be32(notice + NOTICE_VALUE, value);
	memcpy(notice + NOTICE_CAUSE, cause + len - NOTICE_CAUSE_SIZE, NOTICE_CAUSE_SIZE);
	if (ntru_link_gate_write(peer->secret, notice, sizeof(notice)) == 0) {
		(void)gateway->send(gateway->user, node, notice, sizeof(notice));
	}
}

int ntru_gateway_take_stray(const struct ntru_session_gateway *gateway, const uint8_t *record,
			    size_t len)
{
	struct ntru_link_stats *stats = gateway->link->stats;
	struct ntru_link_peer peer = {0};
	enum ntru_link_drop refusal;
	int err = ntru_link_find_peer(gateway->link, record, &peer, &refusal);

	if (err != 0) {
		return ntru_link_drop(stats, refusal, err);
	}
	/*
	 * The record cannot be checked, so anyone can get this notice. Naming the session as well
	 * as the tag makes it useless for a real record whose session id was altered.
	 */
	notify(gateway, &peer, peer.revoked ? REASON_REVOKED : REASON_NO_SESSION,
	       get_be16(record + RECORD_SESSION), record, len);
	return peer.revoked ? ntru_link_drop(stats, NTRU_DROP_REVOKED, -EACCES)
			    : ntru_link_drop(stats, NTRU_DROP_NO_SESSION, -ENOENT);
}

/* An authentic hello whose counter is spent. */
static void answer_again(struct ntru_session_gateway *gateway, const struct ntru_link_peer *peer,
			 const uint8_t *hello, size_t len)
{
	const uint32_t node = get_be32(hello + HEADER_NODE);
	const struct ntru_session_reply *reply =
		ntru_gateway_slot(gateway, node) != NULL ? ntru_gateway_reply(gateway, node) : NULL;

	if (reply != NULL && memcmp(reply->hello_gate, hello + len - GATE_SIZE, GATE_SIZE) == 0) {
		(void)gateway->send(gateway->user, node, reply->message, reply->len);
	} else {
		ntru_gateway_note_spent(gateway, hello, len);
		notify(gateway, peer, REASON_STALE, peer->counter, hello, len);
	}
}

static int write_welcome(const struct ntru_ctx *ctx, struct ntru_noise *noise,
			 const uint8_t *secret, const uint8_t *hello,
			 struct ntru_session_reply *reply)
{
	const struct ntru_set *set = noise->remote_static->set;
	uint8_t *welcome = reply->message;
	struct ntru_hedge hedge;
	struct ntru_ctx hedged = *ctx;

	hedged.random = ntru_hedge_random;
	hedged.random_user = &hedge;
	memcpy(reply->hello_gate, hello + hello_size(set) - GATE_SIZE, GATE_SIZE);
	memcpy(welcome, hello, HEADER_SIZE);
	welcome[HEADER_TYPE] = TYPE_WELCOME;

	int err = ntru_hedge_init(&hedge, ctx, secret, welcome, reply->hello_gate, GATE_SIZE);

	if (err == 0) {
		err = ntru_link_psk(secret, noise->psk);
	}
	if (err == 0) {
		err = ntru_noise_write(noise, &hedged, welcome, 0, welcome + HEADER_SIZE);
	}
	if (err == 0) {
		err = ntru_link_gate_write(secret, welcome, welcome_size(set));
	}
	ntru_wipe(&hedge, sizeof(hedge));
	return err;
}

/* Makes the pending session and the reply. The node's live session is not touched. */
static NTRU_NOINLINE int shake_hands(struct ntru_session_gateway *gateway,
				     const struct ntru_private_key *key,
				     const struct ntru_public_key *node_key, const uint8_t *secret,
				     const uint8_t *hello)
{
	const uint32_t node = get_be32(hello + HEADER_NODE);
	struct ntru_session_reply *reply = NULL;
	struct ntru_session session;
	struct ntru_noise noise = {
		.pattern = &ntru_noise_pq_kk_psk2,
		.local_static = key,
		.remote_static = node_key,
	};
	int err = ntru_noise_start(&noise, gateway->ctx, hello, HEADER_SIZE);

	if (err == 0) {
		err = ntru_noise_read(&noise, gateway->ctx, hello + HEADER_SIZE, gateway->buffer,
				      0);
	}
	if (err == 0) {
		reply = ntru_gateway_claim_reply(gateway, node);
		err = write_welcome(gateway->ctx, &noise, secret, hello, reply);
	}
	if (err == 0) {
		err = ntru_session_start(&session, &noise, hello, gateway->now(gateway->user));
	}
	if (err == 0) {
		struct ntru_session_slot *slot = ntru_gateway_claim_slot(gateway, node);

		slot->pending = session;
		slot->heard = session.born;
		slot->suite = hello[HEADER_SUITE];
		memcpy(slot->pending_key, hello + HEADER_KEY_ID, KEY_ID_SIZE);
		reply->made = session.born;
		reply->len = welcome_size(node_key->set);
		slot->pending_counter = get_be32(hello + HEADER_COUNTER);
		slot->pending_hello = ntru_gateway_hello_tag(hello, hello_size(node_key->set));
		/* The welcome's MAC is public, and as fresh as the gateway's randomness. */
		slot->pending_nonce = get_be32(reply->message + reply->len - GATE_SIZE);
	}
	ntru_wipe(&session, sizeof(session));
	ntru_wipe(&noise, sizeof(noise));
	ntru_link_scrub_stack();
	return err;
}

/* A hello that has passed the gate. */
static int take_fresh(struct ntru_session_gateway *gateway, const struct ntru_link_peer *peer,
		      const uint8_t *hello, size_t len)
{
	const struct ntru_link_gateway *link = gateway->link;
	const struct ntru_private_key *key = ntru_link_find_key(link, hello);
	const uint32_t node = get_be32(hello + HEADER_NODE);
	struct ntru_public_key node_key;

	if (key == NULL) {
		notify(gateway, peer, REASON_KEY_UNKNOWN, 0, hello, len);
		return ntru_link_drop(link->stats, NTRU_DROP_UNKNOWN_KEY, -ENOENT);
	}
	if (len != hello_size(key->public_key.set)) {
		return ntru_link_drop(link->stats, NTRU_DROP_MALFORMED, -EBADMSG);
	}

	int err = ntru_public_key_import(&node_key, peer->key, peer->key_len);

	if (err == -EIO) {
		return ntru_link_local_error(link, err);
	}
	if (node_key.set != key->public_key.set) {
		notify(gateway, peer, REASON_KEY_MISMATCH, 0, hello, len);
		return ntru_link_drop(link->stats, NTRU_DROP_UNKNOWN_KEY, -ENOENT);
	}

	/* Stored first, so that no hello, good or bad, can cost a second decryption. */
	err = link->store(link->user, node, get_be32(hello + HEADER_COUNTER));
	if (err != 0) {
		return ntru_link_local_error(link, err);
	}
	err = shake_hands(gateway, key, &node_key, peer->secret, hello);
	if (err == -EBADMSG) {
		notify(gateway, peer, REASON_KEY_MISMATCH, 0, hello, len);
		return ntru_link_drop(link->stats, NTRU_DROP_UNDECRYPTABLE, err);
	}
	if (err != 0) {
		return ntru_link_local_error(link, err);
	}

	const struct ntru_session_reply *reply = ntru_gateway_reply(gateway, node);

	return ntru_session_status(gateway->send(gateway->user, node, reply->message, reply->len));
}

int ntru_gateway_take_hello(struct ntru_session_gateway *gateway, const uint8_t *hello, size_t len)
{
	struct ntru_link_peer peer = {0};
	enum ntru_link_drop refusal;
	int err = ntru_link_admit(gateway->link, TYPE_HELLO, hello, len, &peer, &refusal);

	if (err == 0) {
		return take_fresh(gateway, &peer, hello, len);
	}
	if (refusal == NTRU_DROP_REPLAYED) {
		answer_again(gateway, &peer, hello, len);
	} else if (refusal == NTRU_DROP_REVOKED) {
		notify(gateway, &peer, REASON_REVOKED, 0, hello, len);
	}
	return ntru_link_drop(gateway->link->stats, refusal, err);
}

#endif /* CONFIG_NTRU_SESSION */
