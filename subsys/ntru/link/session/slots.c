/* SPDX-License-Identifier: Apache-2.0 */

/* A gateway's tables of sessions and of replies. */

#include "link/session/gateway.h"

#ifdef CONFIG_NTRU_SESSION

#include "base/bytes.h"

/* Any later, the same hello is from a node that has been given the same seed again. */
#define LATE_HELLO_MS 10000

static bool in_use(const struct ntru_session_slot *slot)
{
	return slot->live.open || slot->pending.open || slot->ticket.valid || slot->came_spent;
}

static bool is_of(const struct ntru_session_slot *slot, uint32_t node)
{
	return in_use(slot) && slot->node == node;
}

size_t ntru_gateway_place(const struct ntru_session_gateway *gateway, uint32_t node)
{
	size_t place = 0;

	while (place < gateway->slot_count && !is_of(&gateway->slots[place], node)) {
		place++;
	}
	return place;
}

static struct ntru_session_slot *find_slot(const struct ntru_session_gateway *gateway,
					   uint32_t node)
{
	for (size_t i = 0; gateway != NULL && gateway->slots != NULL && i < gateway->slot_count;
	     i++) {
		if (is_of(&gateway->slots[i], node)) {
			return &gateway->slots[i];
		}
	}
	return NULL;
}

struct ntru_session_reply *ntru_gateway_reply(const struct ntru_session_gateway *gateway,
					      uint32_t node)
{
	for (size_t i = 0; i < gateway->reply_count; i++) {
		struct ntru_session_reply *reply = &gateway->replies[i];

		if (reply->len != 0 && get_be32(reply->message + HEADER_NODE) == node) {
			return reply;
		}
	}
	return NULL;
}

struct ntru_session_reply *ntru_gateway_claim_reply(const struct ntru_session_gateway *gateway,
						    uint32_t node)
{
	struct ntru_session_reply *chosen = ntru_gateway_reply(gateway, node);

	if (chosen == NULL) {
		chosen = gateway->replies;
		for (size_t i = 1; i < gateway->reply_count && chosen->len != 0; i++) {
			struct ntru_session_reply *reply = &gateway->replies[i];

			if (reply->len == 0 || reply->made < chosen->made) {
				chosen = reply;
			}
		}
	}
	chosen->len = 0;
	return chosen;
}

void ntru_gateway_drop_pending(const struct ntru_session_gateway *gateway,
			       struct ntru_session_slot *slot)
{
	struct ntru_session_reply *reply = ntru_gateway_reply(gateway, slot->node);

	if (reply != NULL) {
		reply->len = 0;
	}
	ntru_wipe(&slot->pending, sizeof(slot->pending));
	ntru_wipe(&slot->pending_ticket, sizeof(slot->pending_ticket));
}

static void release(const struct ntru_session_gateway *gateway, struct ntru_session_slot *slot)
{
	if (in_use(slot)) {
		ntru_gateway_drop_pending(gateway, slot);
	}
	ntru_wipe(slot, sizeof(*slot));
}

static bool has_expired(const struct ntru_session_gateway *gateway,
			const struct ntru_session *session)
{
	return session->open && (session->sent == UINT32_MAX ||
				 gateway->now(gateway->user) - session->born >=
					 or_default(gateway->expiry_ms, NTRU_SESSION_EXPIRY_MS));
}

static void expire(const struct ntru_session_gateway *gateway, struct ntru_session_slot *slot)
{
	if (has_expired(gateway, &slot->live)) {
		ntru_wipe(&slot->live, sizeof(slot->live));
	}
	if (has_expired(gateway, &slot->pending)) {
		ntru_gateway_drop_pending(gateway, slot);
	}
}

struct ntru_session_slot *ntru_gateway_slot(struct ntru_session_gateway *gateway, uint32_t node)
{
	struct ntru_session_slot *slot = find_slot(gateway, node);

	if (slot == NULL) {
		return NULL;
	}
	expire(gateway, slot);
	return in_use(slot) ? slot : NULL;
}

struct ntru_session_slot *ntru_gateway_claim_slot(struct ntru_session_gateway *gateway,
						  uint32_t node)
{
	struct ntru_session_slot *chosen = find_slot(gateway, node);

	if (chosen != NULL) {
		return chosen;
	}
	chosen = gateway->slots;
	for (size_t i = 1; i < gateway->slot_count && in_use(chosen); i++) {
		struct ntru_session_slot *slot = &gateway->slots[i];

		if (!in_use(slot) || slot->heard < chosen->heard) {
			chosen = slot;
		}
	}
	release(gateway, chosen);
	chosen->node = node;
	return chosen;
}

/* A hello can come again after its session has opened, or for one whose welcome was lost. */
static bool is_harmless(const struct ntru_session_gateway *gateway,
			const struct ntru_session_slot *slot, const uint8_t *hello, size_t len)
{
	return (slot->live.open || slot->ticket.valid) &&
	       (get_be32(hello + HEADER_COUNTER) > slot->arrival.session ||
		(slot->live.open && ntru_gateway_hello_tag(hello, len) == slot->live_hello &&
		 gateway->now(gateway->user) - slot->live.born < LATE_HELLO_MS));
}

void ntru_gateway_note_spent(struct ntru_session_gateway *gateway, const uint8_t *hello, size_t len)
{
	const uint32_t node = get_be32(hello + HEADER_NODE);
	struct ntru_session_slot *slot = find_slot(gateway, node);

	for (size_t i = 0; slot == NULL && i < gateway->slot_count; i++) {
		if (!in_use(&gateway->slots[i])) {
			slot = ntru_gateway_claim_slot(gateway, node);
		}
	}
	if (slot != NULL && !is_harmless(gateway, slot, hello, len)) {
		slot->came_spent = true;
	}
}

bool ntru_session_gateway_is_open(const struct ntru_session_gateway *gateway, uint32_t node)
{
	const struct ntru_session_slot *slot = find_slot(gateway, node);

	return slot != NULL && slot->live.open && !has_expired(gateway, &slot->live);
}

void ntru_session_gateway_forget(struct ntru_session_gateway *gateway, uint32_t node)
{
	struct ntru_session_slot *slot = find_slot(gateway, node);

	if (slot != NULL) {
		release(gateway, slot);
	}
}

void ntru_session_gateway_expire(struct ntru_session_gateway *gateway)
{
	for (size_t i = 0; gateway != NULL && gateway->slots != NULL && i < gateway->slot_count;
	     i++) {
		expire(gateway, &gateway->slots[i]);
	}
}

#endif /* CONFIG_NTRU_SESSION */
