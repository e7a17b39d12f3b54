/* SPDX-License-Identifier: Apache-2.0 */

/* The gateway's end of a resumption. It does no NTRU work, and stores nothing. */

#include "link/session/gateway.h"

#ifdef CONFIG_NTRU_SESSION

#include <string.h>

#include "base/ct.h"
#include "link/common/admit.h"

/* Each answer to the same request takes a counter, which the node must be able to complete. */
#define ANSWERS_MAX 64

/* A ticket ends with the gateway key of its handshake. */
static bool has_key(const struct ntru_link_gateway *link, const uint8_t *key_id)
{
	for (size_t i = 0; i < link->key_count; i++) {
		const struct ntru_public_key *key = &link->keys[i].public_key;

		if (key->set != NULL && memcmp(key->fingerprint, key_id, KEY_ID_SIZE) == 0) {
			return true;
		}
	}
	return false;
}

/* Returns -ENOENT unless the request was made with `ticket`. */
static int check_binder(const struct ntru_link_gateway *link,
			const struct ntru_session_ticket *ticket, const uint8_t *request)
{
	uint8_t binder[RESUME_BINDER_SIZE];

	if (!ticket->valid || !has_key(link, ticket->key_id)) {
		return -ENOENT;
	}

	const int err = ntru_ticket_bind(ticket->secret, ticket->key_id, request, binder);
	const uint32_t wrong =
		ct_nonzero(ct_differ(binder, request + RESUME_BINDER, sizeof(binder)));

	ntru_wipe(binder, sizeof(binder));
	return err != 0 ? err : ct_reveal(wrong) != 0 ? -ENOENT : 0;
}

/* A node that lost power before its first record already has the pending session's ticket. */
static int find_ticket(const struct ntru_session_gateway *gateway, struct ntru_session_slot *slot,
		       const uint8_t *request)
{
	int err = check_binder(gateway->link, &slot->ticket, request);

	if (err == -ENOENT) {
		err = check_binder(gateway->link, &slot->pending_ticket, request);
		if (err == 0) {
			slot->ticket = slot->pending_ticket;
			ntru_gateway_drop_pending(gateway, slot);
		}
	}
	return err;
}

/* A request that was held back must not displace what the node has begun since. */
static bool is_overtaken(const struct ntru_session_slot *slot, uint32_t counter)
{
	return slot->pending.open && (counter < slot->pending_counter ||
				      (counter == slot->pending_counter && !slot->pending_resumes));
}

static int make_pending(const struct ntru_session_gateway *gateway, struct ntru_session_slot *slot,
			const uint8_t *request)
{
	const struct ntru_ctx *ctx = gateway->ctx;

	/* Only a node that has lost its session asks, and no late record may outdate the memo. */
	ntru_wipe(&slot->live, sizeof(slot->live));
	ntru_gateway_drop_pending(gateway, slot);
	slot->pending_ticket = slot->ticket;

	int err = ntru_session_status(
		ctx->random(ctx->random_user, slot->pending_nonce, RESUME_NONCE_SIZE));

	if (err == 0) {
		err = ntru_ticket_advance(slot->ticket.secret, slot->pending_ticket.secret);
	}
	if (err == 0) {
		err = ntru_ticket_open(slot->ticket.secret, request, slot->pending_nonce, true,
				       &slot->pending);
	}
	if (err != 0) {
		ntru_gateway_drop_pending(gateway, slot);
		return err;
	}
	slot->heard = slot->pending.born = gateway->now(gateway->user);
	slot->pending_counter = get_be32(request + HEADER_COUNTER);
	slot->pending_hello = ntru_gateway_hello_tag(request, RESUME_SIZE);
	slot->pending_resumes = true;
	memcpy(slot->pending_key, slot->ticket.key_id, KEY_ID_SIZE);
	return 0;
}

static int send_answer(const struct ntru_session_gateway *gateway, struct ntru_session_slot *slot)
{
	uint8_t *record = gateway->buffer;
	const uint64_t age =
		(uint64_t)(gateway->now(gateway->user) - slot->ticket.keyed) >> RESUMED_AGE_SHIFT;
	size_t payload_len = RESUMED_AGE_SIZE;

	put_be16(record + RECORD_PAYLOAD, age < UINT16_MAX ? (uint16_t)age : UINT16_MAX);
	if (gateway->memo != NULL) {
		payload_len += gateway->memo(gateway->user, slot->node,
					     ntru_gateway_place(gateway, slot->node),
					     record + RECORD_PAYLOAD + RESUMED_AGE_SIZE);
	}

	const int len =
		ntru_session_encrypt(&slot->pending, TYPE_RESUMED, slot->node, record, payload_len);

	if (len < 0) {
		return ntru_link_local_error(gateway->link, len);
	}
	ntru_session_shorten(record);
	memcpy(record + len, slot->pending_nonce, RESUME_NONCE_SIZE);
	return ntru_session_status(gateway->send(gateway->user, slot->node, record + SHORT_SAVING,
						 (size_t)len - SHORT_SAVING + RESUME_NONCE_SIZE));
}

/* A request that has passed the gate. */
static int take_authentic(struct ntru_session_gateway *gateway, const struct ntru_link_peer *peer,
			  const uint8_t *request)
{
	struct ntru_link_stats *stats = gateway->link->stats;
	const uint32_t counter = get_be32(request + HEADER_COUNTER);
	struct ntru_session_slot *slot =
		ntru_gateway_slot(gateway, get_be32(request + HEADER_NODE));
	int err = slot == NULL || is_overtaken(slot, counter) ? -ENOENT
							      : find_ticket(gateway, slot, request);

	if (err == -ENOENT) {
		const bool spent = counter <= peer->counter ||
				   (slot != NULL && counter <= slot->arrival.session);

		if (spent) {
			ntru_gateway_note_spent(gateway, request, RESUME_SIZE);
		}
		ntru_gateway_notify(gateway, peer, REASON_NO_SESSION, (uint16_t)counter, request,
				    RESUME_SIZE);
		return spent ? ntru_link_drop(stats, NTRU_DROP_REPLAYED, -EALREADY)
			     : ntru_link_drop(stats, NTRU_DROP_NO_SESSION, -ENOENT);
	}

	const bool is_repeat =
		err == 0 && slot->pending.open && slot->pending_resumes &&
		slot->pending_hello == ntru_gateway_hello_tag(request, RESUME_SIZE) &&
		slot->pending.sent - EXTENDED_COUNTER < ANSWERS_MAX;

	if (err == 0 && !is_repeat) {
		err = make_pending(gateway, slot, request);
	}
	return err != 0 ? ntru_link_local_error(gateway->link, err) : send_answer(gateway, slot);
}

int ntru_gateway_take_resume(struct ntru_session_gateway *gateway, const uint8_t *request)
{
	struct ntru_link_stats *stats = gateway->link->stats;
	struct ntru_link_peer peer = {0};
	enum ntru_link_drop refusal;
	int err = ntru_link_find_peer(gateway->link, request, &peer, &refusal);

	if (err != 0) {
		return ntru_link_drop(stats, refusal, err);
	}
	err = ntru_link_gate_check(peer.secret, request, RESUME_SIZE);
	if (err != 0) {
		return ntru_link_drop(
			stats, err == -EBADMSG ? NTRU_DROP_ALTERED : NTRU_DROP_LOCAL_ERROR, err);
	}
	if (peer.revoked) {
		ntru_gateway_notify(gateway, &peer, REASON_REVOKED, 0, request, RESUME_SIZE);
		return ntru_link_drop(stats, NTRU_DROP_REVOKED, -EACCES);
	}
	return take_authentic(gateway, &peer, request);
}

#endif /* CONFIG_NTRU_SESSION */
