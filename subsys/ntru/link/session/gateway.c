/* SPDX-License-Identifier: Apache-2.0 */

/* A gateway's records: readings and receipts in; acknowledgements, commands and keys out. */

#include "link/session/gateway.h"

#ifdef CONFIG_NTRU_SESSION

#include <string.h>

#include "link/common/admit.h"
#include "base/bytes.h"
#include "seal/scrub.h"

static bool is_usable(const struct ntru_session_gateway *gateway)
{
	return gateway != NULL && gateway->ctx != NULL && gateway->ctx->workspace != NULL &&
	       gateway->ctx->random != NULL && gateway->link != NULL &&
	       gateway->link->keys != NULL && gateway->link->find != NULL &&
	       gateway->link->store != NULL && gateway->slots != NULL && gateway->slot_count != 0 &&
	       gateway->replies != NULL && gateway->reply_count != 0 && gateway->buffer != NULL &&
	       gateway->buffer_size >= NTRU_SESSION_OVERHEAD + NTRU_PUBLIC_KEY_SIZE_MAX &&
	       gateway->now != NULL && gateway->send != NULL && gateway->deliver != NULL &&
	       (gateway->command == NULL || gateway->command_done != NULL);
}

/* Sends the payload that is in the buffer at RECORD_PAYLOAD. */
static int send_record(const struct ntru_session_gateway *gateway, struct ntru_session_slot *slot,
		       enum message_type type, size_t payload_len, bool is_short)
{
	uint8_t *record = gateway->buffer;
	int len = ntru_session_encrypt(&slot->live, type, slot->node, record, payload_len);

	if (len < 0) {
		return len;
	}
	if (is_short) {
		ntru_session_shorten(record);
		record += SHORT_SAVING;
		len -= SHORT_SAVING;
	}
	return ntru_session_status(gateway->send(gateway->user, slot->node, record, (size_t)len));
}

/* The key that the node should have and has not, or NULL. */
static const struct ntru_public_key *newer_key(const struct ntru_link_gateway *link,
					       const struct ntru_session_slot *slot)
{
	for (size_t i = 0; i < link->key_count; i++) {
		const struct ntru_public_key *key = &link->keys[i].public_key;

		if (key->set != NULL && ntru_set_info(key->set)->id == slot->suite) {
			return memcmp(key->fingerprint, slot->live_key, KEY_ID_SIZE) != 0 ? key
											  : NULL;
		}
	}
	return NULL;
}

/* Sets `*waiting` to whether there was one. */
static int push_command(const struct ntru_session_gateway *gateway, struct ntru_session_slot *slot,
			bool *waiting)
{
	size_t room = gateway->buffer_size - NTRU_SESSION_OVERHEAD;
	uint32_t id = 0;

	room = room < NTRU_LINK_PAYLOAD_MAX ? room : NTRU_LINK_PAYLOAD_MAX;

	int len = gateway->command == NULL
			  ? -ENODATA
			  : gateway->command(gateway->user, slot->node,
					     gateway->buffer + RECORD_PAYLOAD, room, &id);

	*waiting = len != -ENODATA;
	if (len < 0 || (size_t)len > room) {
		return len >= 0 ? -EMSGSIZE : *waiting ? len : 0;
	}
	if (!slot->commanding || id != slot->command_id) {
		slot->command_id = id;
		slot->command_first = slot->live.sent;
	}
	slot->command_last = slot->live.sent;
	slot->commanding = true;
	return send_record(gateway, slot, TYPE_DATA, (size_t)len, false);
}

/* If a key and a command both wait they take turns, so a node that refuses one gets the other. */
static int push(struct ntru_session_gateway *gateway, struct ntru_session_slot *slot)
{
	const struct ntru_public_key *key = newer_key(gateway->link, slot);

	gateway->extended_peer = slot->live.extended;
	if (key == NULL || slot->key_was_last) {
		bool waiting;
		int err = push_command(gateway, slot, &waiting);

		slot->key_was_last = false;
		if (key == NULL || waiting) {
			return err;
		}
	}
	slot->key_was_last = true;

	int len = ntru_public_key_export(key, NTRU_FORMAT_BLOB, gateway->buffer + RECORD_PAYLOAD,
					 gateway->buffer_size - NTRU_SESSION_OVERHEAD);

	return len < 0 ? len : send_record(gateway, slot, TYPE_KEY, (size_t)len, false);
}

/* A record of the pending session has verified: the node holds its private key. */
static void go_live(const struct ntru_session_gateway *gateway, struct ntru_session_slot *slot)
{
	slot->live = slot->pending;
	if (!slot->live.extended && gateway->extended &&
	    slot->live.window.next > EXTENDED_COUNTER) {
		slot->live.extended = true;
		slot->live.sent = EXTENDED_COUNTER;
	}
	if (slot->live.extended) {
		slot->ticket = slot->pending_ticket;
	} else {
		ntru_wipe(&slot->ticket, sizeof(slot->ticket));
	}
	slot->arrival = (struct ntru_session_arrival){
		.session = slot->pending_counter,
		.nonce = get_be32(slot->pending_nonce),
		.anew = slot->came_spent,
	};
	slot->batch_next = 0;
	slot->live_hello = slot->pending_hello;
	slot->commanding = false;
	memcpy(slot->live_key, slot->pending_key, KEY_ID_SIZE);
	ntru_gateway_drop_pending(gateway, slot);
	if (gateway->opened != NULL) {
		gateway->opened(gateway->user, slot->node, slot->live_key);
	}
}

/* Puts the payload at the start of the buffer. Two sessions may have one id, so both are tried. */
static int decrypt(const struct ntru_session_gateway *gateway, struct ntru_session_slot *slot,
		   const uint8_t *record, size_t len)
{
	int result = -EBADMSG;

	if (ntru_session_owns(&slot->live, record)) {
		result = ntru_session_decrypt(&slot->live, record, len, gateway->buffer);
	}
	if (result == -EBADMSG && ntru_session_owns(&slot->pending, record)) {
		result = ntru_session_decrypt(&slot->pending, record, len, gateway->buffer);
		if (result >= 0) {
			go_live(gateway, slot);
		}
	}
	return result;
}

/* In an extended session the ack comes last, so that a node can stop listening when it has it. */
static int acknowledge(struct ntru_session_gateway *gateway, struct ntru_session_slot *slot,
		       uint32_t counter, bool is_short)
{
	const bool extended = slot->live.extended;
	const int pushed = extended ? push(gateway, slot) : 0;
	const bool has_mail = extended && gateway->has_mail != NULL &&
			      gateway->has_mail(gateway->user, slot->node);

	put_be32(gateway->buffer + RECORD_PAYLOAD, counter);
	gateway->buffer[RECORD_PAYLOAD + RECEIPT_SIZE] = 1;

	const int err = send_record(gateway, slot, TYPE_ACK, RECEIPT_SIZE + has_mail, is_short);

	return err != 0 ? err : extended ? pushed : push(gateway, slot);
}

/* A batch rests on the one before it, so one that was overtaken cannot be read. */
static int take_batch(struct ntru_session_gateway *gateway, struct ntru_session_slot *slot,
		      uint32_t counter, size_t len)
{
	if (counter < slot->batch_next) {
		return ntru_link_drop(gateway->link->stats, NTRU_DROP_REPLAYED, -EALREADY);
	}
	slot->batch_next = counter + 1;

	const int err = gateway->deliver_batch(gateway->user, slot->node,
					       ntru_gateway_place(gateway, slot->node),
					       gateway->buffer, len);

	if (err == -EBADMSG) {
		return ntru_link_drop(gateway->link->stats, NTRU_DROP_MALFORMED, err);
	}
	return err != 0 ? ntru_link_local_error(gateway->link, err) : 0;
}

static int take_single(struct ntru_session_gateway *gateway, const struct ntru_session_slot *slot,
		       size_t len)
{
	const int err = gateway->deliver(gateway->user, slot->node, gateway->buffer, len);

	if (err != 0) {
		return ntru_link_local_error(gateway->link, err);
	}
	if (gateway->link->stats != NULL) {
		gateway->link->stats->accepted++;
	}
	return 0;
}

static int take_readings(struct ntru_session_gateway *gateway, struct ntru_session_slot *slot,
			 const uint8_t *record, size_t len)
{
	const uint32_t counter = ntru_session_counter(&slot->live, record);

	gateway->extended_peer = slot->live.extended;
	gateway->arrival = slot->arrival;
	gateway->arrival.record = counter - (slot->live.extended ? EXTENDED_COUNTER : 0);
	/* Even a plain reading may have been in a batch of the session before. */
	gateway->arrival.batch = slot->live.extended;

	const int err = record[HEADER_TYPE] == TYPE_BATCH ? take_batch(gateway, slot, counter, len)
							  : take_single(gateway, slot, len);

	if (err != 0) {
		return err;
	}
	slot->came_spent = false;
	return acknowledge(gateway, slot, counter, record_is_short(record));
}

static int take_ack(struct ntru_session_gateway *gateway, struct ntru_session_slot *slot)
{
	const uint32_t counter = get_be32(gateway->buffer);

	if (!slot->commanding || counter < slot->command_first || counter > slot->command_last) {
		return 0;
	}
	slot->commanding = false;
	gateway->command_done(gateway->user, slot->node, slot->command_id);
	return push(gateway, slot);
}

static int take_record(struct ntru_session_gateway *gateway, const uint8_t *record, size_t len)
{
	struct ntru_link_stats *stats = gateway->link->stats;
	struct ntru_session_slot *slot = ntru_gateway_slot(gateway, get_be32(record + HEADER_NODE));

	if (slot == NULL || !(ntru_session_owns(&slot->live, record) ||
			      ntru_session_owns(&slot->pending, record))) {
		return ntru_gateway_take_stray(gateway, record, len);
	}
	if (len - record_head_size(record) - NTRU_AEAD_TAG_SIZE > gateway->buffer_size) {
		return ntru_link_drop(stats, NTRU_DROP_OVERSIZE, -ENOBUFS);
	}

	const uint8_t type = record[HEADER_TYPE];
	const int payload_len = decrypt(gateway, slot, record, len);

	/* After a restore, a replayed hello can take the id of the session that the node still has.
	 */
	if (payload_len == -EBADMSG && !slot->live.open) {
		return ntru_gateway_take_stray(gateway, record, len);
	}
	if (payload_len == -EBADMSG) {
		return ntru_link_drop(stats, NTRU_DROP_ALTERED, payload_len);
	}
	if (payload_len == -EALREADY) {
		return ntru_link_drop(stats, NTRU_DROP_REPLAYED, payload_len);
	}
	if (payload_len < 0) {
		return ntru_link_local_error(gateway->link, payload_len);
	}
	slot->heard = gateway->now(gateway->user);
	if (type == TYPE_DATA ||
	    (type == TYPE_BATCH && slot->live.extended && gateway->deliver_batch != NULL)) {
		return take_readings(gateway, slot, record, (size_t)payload_len);
	}
	if (type == TYPE_ASK && slot->live.extended) {
		if (gateway->request != NULL) {
			gateway->request(gateway->user, slot->node, gateway->buffer,
					 (size_t)payload_len);
		}
		return 0;
	}
	if (type == TYPE_ACK && payload_len == 0) {
		return slot->live.extended
			       ? acknowledge(gateway, slot,
					     ntru_session_counter(&slot->live, record), false)
			       : push(gateway, slot);
	}
	if (type == TYPE_ACK && payload_len == RECEIPT_SIZE) {
		return take_ack(gateway, slot);
	}
	if (type == TYPE_KEY_ACK && payload_len == RECEIPT_SIZE) {
		memcpy(slot->live_key, gateway->buffer, KEY_ID_SIZE);
		return 0;
	}
	return ntru_link_drop(stats, NTRU_DROP_MALFORMED, -EBADMSG);
}

int ntru_session_gateway_receive(struct ntru_session_gateway *gateway, const uint8_t *message,
				 size_t len)
{
	if (!is_usable(gateway) || message == NULL) {
		return -EINVAL;
	}

	int err = gateway->extended && ntru_ticket_is_resume(message, len)
			  ? ntru_gateway_take_resume(gateway, message)
		  : ntru_session_is_record(message, len)
			  ? take_record(gateway, message, len)
			  : ntru_gateway_take_hello(gateway, message, len);

	ntru_link_scrub_stack();
	return err;
}

int ntru_session_gateway_push(struct ntru_session_gateway *gateway, uint32_t node)
{
	if (!is_usable(gateway)) {
		return -EINVAL;
	}

	struct ntru_session_slot *slot = ntru_gateway_slot(gateway, node);
	int err = slot != NULL && slot->live.open ? push(gateway, slot) : -ENOENT;

	ntru_link_scrub_stack();
	return err;
}

int ntru_session_gateway_answer(struct ntru_session_gateway *gateway, uint32_t node,
				const uint8_t *payload, size_t len)
{
	if (!is_usable(gateway) || payload == NULL) {
		return -EINVAL;
	}
	if (len > gateway->buffer_size - NTRU_SESSION_OVERHEAD || len > NTRU_LINK_PAYLOAD_MAX) {
		return -EMSGSIZE;
	}

	struct ntru_session_slot *slot = ntru_gateway_slot(gateway, node);

	if (slot == NULL || !slot->live.extended) {
		return -ENOENT;
	}
	memmove(gateway->buffer + RECORD_PAYLOAD, payload, len);

	int err = send_record(gateway, slot, TYPE_ANSWER, len, false);

	ntru_link_scrub_stack();
	return err;
}

#endif /* CONFIG_NTRU_SESSION */
