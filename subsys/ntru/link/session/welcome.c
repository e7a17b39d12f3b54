/* SPDX-License-Identifier: Apache-2.0 */

/* The gateway's handshakes, renewals and notices. The checks run from cheap to dear. */

#include "link/session/gateway.h"

#ifdef CONFIG_NTRU_SESSION

#include <string.h>

#include "base/compiler.h"
#include "link/common/admit.h"
#include "base/bytes.h"
#include "link/common/hedge.h"
#include "seal/scrub.h"

void ntru_gateway_notify(const struct ntru_session_gateway *gateway,
			 const struct ntru_link_peer *peer, enum notice_reason reason,
			 uint32_t value, const uint8_t *cause, size_t len)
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
	ntru_gateway_notify(gateway, &peer, peer.revoked ? REASON_REVOKED : REASON_NO_SESSION,
			    record_is_short(record) ? short_session_name(record[SHORT_SESSION])
						    : get_be16(record + RECORD_SESSION),
			    record, len);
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
		ntru_gateway_notify(gateway, peer, REASON_STALE, peer->counter, hello, len);
	}
}

/* Sets the reply's length only if it succeeds. */
static int write_welcome(const struct ntru_ctx *ctx, struct ntru_noise *noise,
			 const uint8_t *secret, const uint8_t *hello, size_t hello_len,
			 struct ntru_session_reply *reply)
{
	const struct ntru_set *set = noise->local_static->public_key.set;
	const bool renews = hello[HEADER_TYPE] == TYPE_RENEW;
	const size_t len = renews ? renewed_size(set) : welcome_size(set);
	uint8_t *welcome = reply->message;
	struct ntru_hedge hedge;
	struct ntru_ctx hedged = *ctx;

	hedged.random = ntru_hedge_random;
	hedged.random_user = &hedge;
	memcpy(reply->hello_gate, hello + hello_len - GATE_SIZE, GATE_SIZE);
	memcpy(welcome, hello, HEADER_SIZE);
	welcome[HEADER_TYPE] = renews ? TYPE_RENEWED : TYPE_WELCOME;

	int err = ntru_hedge_init(&hedge, ctx, secret, welcome, reply->hello_gate, GATE_SIZE);

	if (err == 0) {
		err = ntru_link_psk(secret, noise->psk);
	}
	if (err == 0) {
		err = ntru_noise_write(noise, &hedged, welcome, 0, welcome + HEADER_SIZE);
	}
	if (err == 0) {
		err = ntru_link_gate_write(secret, welcome, len);
	}
	reply->len = err == 0 ? len : 0;
	ntru_wipe(&hedge, sizeof(hedge));
	return err;
}

static void make_pending(struct ntru_session_gateway *gateway, const struct ntru_session *session,
			 const uint8_t *ticket, const uint8_t *hello, size_t len,
			 struct ntru_session_reply *reply)
{
	struct ntru_session_slot *slot =
		ntru_gateway_claim_slot(gateway, get_be32(hello + HEADER_NODE));

	slot->pending = *session;
	slot->heard = session->born;
	slot->suite = hello[HEADER_SUITE];
	memcpy(slot->pending_key, hello + HEADER_KEY_ID, KEY_ID_SIZE);
	reply->made = session->born;
	slot->pending_counter = get_be32(hello + HEADER_COUNTER);
	slot->pending_hello = ntru_gateway_hello_tag(hello, len);
	slot->pending_resumes = false;
	/* The welcome's MAC is public, and as fresh as the gateway's randomness. */
	memcpy(slot->pending_nonce, reply->message + reply->len - GATE_SIZE, RESUME_NONCE_SIZE);
	slot->pending_ticket.valid = gateway->extended;
	slot->pending_ticket.keyed = session->born;
	memcpy(slot->pending_ticket.secret, ticket, TICKET_SECRET_SIZE);
	memcpy(slot->pending_ticket.key_id, slot->pending_key, KEY_ID_SIZE);
	if (hello[HEADER_TYPE] == TYPE_RENEW) {
		ntru_session_extend(&slot->pending);
	}
}

/*
 * Makes the pending session and the reply. The node's live session is not touched. A renewal has a
 * ticket in place of the node's key.
 */
static NTRU_NOINLINE int shake_hands(struct ntru_session_gateway *gateway,
				     const struct ntru_private_key *key,
				     const struct ntru_public_key *node_key,
				     const struct ntru_session_ticket *ticket,
				     const uint8_t *secret, const uint8_t *hello, size_t len)
{
	struct ntru_session_reply *reply = NULL;
	struct ntru_session session;
	struct ntru_noise noise = {
		.pattern = ticket != NULL ? &ntru_noise_pq_nn_psk0 : &ntru_noise_pq_kk_psk2,
		.local_static = key,
		.remote_static = node_key,
	};
	int err = ntru_noise_start(&noise, gateway->ctx, hello, HEADER_SIZE);

	if (err == 0 && ticket != NULL) {
		err = ntru_ticket_psk(ticket->secret, noise.psk);
	}
	if (err == 0) {
		err = ntru_noise_read(&noise, gateway->ctx, hello + HEADER_SIZE, gateway->buffer,
				      0);
	}
	if (err == 0) {
		reply = ntru_gateway_claim_reply(gateway, get_be32(hello + HEADER_NODE));
		err = write_welcome(gateway->ctx, &noise, secret, hello, len, reply);
	}
	if (err == 0) {
		err = ntru_session_start(&session, &noise, hello, gateway->now(gateway->user));
	}
	/* The psk is spent, so its room takes the new ticket. */
	memset(noise.psk, 0, sizeof(noise.psk));
	if (err == 0 && gateway->extended) {
		err = ntru_ticket_issue(&noise, noise.psk);
	}
	if (err == 0) {
		make_pending(gateway, &session, noise.psk, hello, len, reply);
	} else if (reply != NULL) {
		reply->len = 0;
	}
	ntru_wipe(&session, sizeof(session));
	ntru_wipe(&noise, sizeof(noise));
	ntru_link_scrub_stack();
	return err;
}

static int answer(struct ntru_session_gateway *gateway, const struct ntru_link_peer *peer,
		  const struct ntru_private_key *key, const struct ntru_public_key *node_key,
		  const struct ntru_session_ticket *ticket, const uint8_t *hello, size_t len)
{
	const struct ntru_link_gateway *link = gateway->link;
	const uint32_t node = get_be32(hello + HEADER_NODE);

	/* Stored first, so that no hello, good or bad, can cost a second decryption. */
	int err = link->store(link->user, node, get_be32(hello + HEADER_COUNTER));

	if (err != 0) {
		return ntru_link_local_error(link, err);
	}
	err = shake_hands(gateway, key, node_key, ticket, peer->secret, hello, len);
	if (err == -EBADMSG) {
		ntru_gateway_notify(gateway, peer,
				    ticket != NULL ? REASON_NO_SESSION : REASON_KEY_MISMATCH, 0,
				    hello, len);
		return ntru_link_drop(link->stats, NTRU_DROP_UNDECRYPTABLE, err);
	}
	if (err != 0) {
		return ntru_link_local_error(link, err);
	}

	const struct ntru_session_reply *reply = ntru_gateway_reply(gateway, node);

	return ntru_session_status(gateway->send(gateway->user, node, reply->message, reply->len));
}

/* A renewal that has passed the gate. */
static int take_renewal(struct ntru_session_gateway *gateway, const struct ntru_link_peer *peer,
			const uint8_t *hello, size_t len)
{
	const struct ntru_private_key *key = ntru_link_find_key(gateway->link, hello);
	const struct ntru_session_slot *slot =
		ntru_gateway_slot(gateway, get_be32(hello + HEADER_NODE));

	if (key == NULL || slot == NULL || !slot->ticket.valid ||
	    memcmp(slot->ticket.key_id, hello + HEADER_KEY_ID, KEY_ID_SIZE) != 0) {
		ntru_gateway_notify(gateway, peer, REASON_NO_SESSION, 0, hello, len);
		return ntru_link_drop(gateway->link->stats, NTRU_DROP_NO_SESSION, -ENOENT);
	}
	if (len != renew_size(key->public_key.set)) {
		return ntru_link_drop(gateway->link->stats, NTRU_DROP_MALFORMED, -EBADMSG);
	}
	return answer(gateway, peer, key, NULL, &slot->ticket, hello, len);
}

/* A hello that has passed the gate. */
static int take_fresh(struct ntru_session_gateway *gateway, const struct ntru_link_peer *peer,
		      const uint8_t *hello, size_t len)
{
	const struct ntru_link_gateway *link = gateway->link;
	const struct ntru_private_key *key = ntru_link_find_key(link, hello);
	struct ntru_public_key node_key;

	if (key == NULL) {
		ntru_gateway_notify(gateway, peer, REASON_KEY_UNKNOWN, 0, hello, len);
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
		ntru_gateway_notify(gateway, peer, REASON_KEY_MISMATCH, 0, hello, len);
		return ntru_link_drop(link->stats, NTRU_DROP_UNKNOWN_KEY, -ENOENT);
	}
	return answer(gateway, peer, key, &node_key, NULL, hello, len);
}

int ntru_gateway_take_hello(struct ntru_session_gateway *gateway, const uint8_t *hello, size_t len)
{
	struct ntru_link_peer peer = {0};
	enum ntru_link_drop refusal;
	const bool renews =
		gateway->extended && len > HEADER_TYPE && hello[HEADER_TYPE] == TYPE_RENEW;
	int err = ntru_link_admit(gateway->link, renews ? TYPE_RENEW : TYPE_HELLO, hello, len,
				  &peer, &refusal);

	if (err == 0) {
		return renews ? take_renewal(gateway, &peer, hello, len)
			      : take_fresh(gateway, &peer, hello, len);
	}
	if (refusal == NTRU_DROP_REPLAYED) {
		answer_again(gateway, &peer, hello, len);
	} else if (refusal == NTRU_DROP_REVOKED) {
		ntru_gateway_notify(gateway, &peer, REASON_REVOKED, 0, hello, len);
	}
	return ntru_link_drop(gateway->link->stats, refusal, err);
}

#endif /* CONFIG_NTRU_SESSION */
