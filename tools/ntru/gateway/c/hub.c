/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The link searches its tables from the start, which suits a microcontroller's few nodes. So each
 * node here has a slot of its own, and the link is shown only the slot of the message at hand.
 */

#include "hub.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"
#include "link/common/admit.h"
#include "link/session/gateway.h"
#include "service/gateway.h"

/* Nodes share these. A node whose welcome is both lost and overwritten makes a new hello. */
#define REPLIES 2048

#define EVENT_HEAD_SIZE (3 * sizeof(uint32_t))
#define ARRIVAL_SIZE    (4 * sizeof(uint32_t))

struct peer {
	struct ntru_session_slot slot;
	struct ntru_session_reply *reply;
	struct ntru_dictionary *dictionary; /* from its first extended session on */
	uint32_t counter;
	uint32_t rejects;
	bool revoked;
	uint8_t secret[NTRU_LINK_SECRET_SIZE];
};

struct entry {
	uint32_t node;
	struct peer *peer;
};

struct ntru_hub {
	struct ntru_gateway service; /* first, since it is what the link's callbacks get */
	struct ntru_workspace workspace;
	struct ntru_ctx ctx;
	struct ntru_link_gateway link;
	struct ntru_host_bytes events;
	ntru_hub_unheard_fn unheard;
	int (*command)(void *user, uint32_t node, uint8_t *payload, size_t size, uint32_t *id);
	ntru_hub_key_fn fetch_key;

	struct entry *entries; /* by node */
	size_t entry_count;
	size_t enrolments;

	/* Of the message at hand. */
	struct peer *peer;
	struct ntru_session_arrival sealed;
	bool forgiven; /* its counter is spent, and does not count */
	size_t key_len;
	uint8_t key[2 * NTRU_PUBLIC_KEY_SIZE_MAX]; /* in either format */

	struct ntru_session_slot no_slot; /* for a node that is not enrolled */
	struct ntru_session_reply replies[REPLIES];
	uint8_t buffer[NTRU_SESSION_OVERHEAD + NTRU_LINK_PAYLOAD_MAX];
	char json[NTRU_SENML_JSON_SIZE(NTRU_LINK_PAYLOAD_MAX)];
};

/* Where `node` is, or would go. */
static size_t place_of(const struct ntru_hub *hub, uint32_t node)
{
	size_t low = 0;
	size_t high = hub->entry_count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (hub->entries[middle].node < node) {
			low = middle + 1;
		} else {
			high = middle;
		}
	}
	return low;
}

static struct peer *peer_of(const struct ntru_hub *hub, uint32_t node)
{
	const size_t place = place_of(hub, node);

	return place < hub->entry_count && hub->entries[place].node == node
		       ? hub->entries[place].peer
		       : NULL;
}

static void turn_to(struct ntru_hub *hub, struct peer *peer)
{
	hub->peer = peer;
	hub->service.sessions.slots = peer != NULL ? &peer->slot : &hub->no_slot;
	hub->service.sessions.replies = peer != NULL ? peer->reply : hub->replies;
	hub->service.dictionaries = peer != NULL ? peer->dictionary : NULL;
}

/* Any bytes of the event are in place already. */
static int note(struct ntru_hub *hub, enum ntru_hub_event kind, uint32_t node, uint32_t number)
{
	const uint32_t head[] = {kind, node, number};
	uint8_t *event = ntru_host_room(&hub->events, sizeof(head));

	if (event == NULL) {
		return -ENOMEM;
	}
	memcpy(event, head, sizeof(head));
	hub->events.len += sizeof(head) + (kind <= NTRU_HUB_SPENT ? number : 0);
	return 0;
}

static int note_bytes(struct ntru_hub *hub, enum ntru_hub_event kind, uint32_t node,
		      const void *bytes, size_t len)
{
	uint8_t *event = ntru_host_room(&hub->events, EVENT_HEAD_SIZE + len);

	if (event == NULL) {
		return -ENOMEM;
	}
	memcpy(event + EVENT_HEAD_SIZE, bytes, len);
	return note(hub, kind, node, (uint32_t)len);
}

static int find(void *user, uint32_t node, struct ntru_link_peer *found)
{
	const struct ntru_hub *hub = user;
	const struct peer *peer = peer_of(hub, node);

	if (peer == NULL) {
		return -ENOENT;
	}
	*found = (struct ntru_link_peer){
		.secret = peer->secret,
		.counter = hub->forgiven ? 0 : peer->counter,
		.key = hub->key,
		.key_len = hub->key_len,
		.revoked = peer->revoked,
	};
	return 0;
}

static int store(void *user, uint32_t node, uint32_t counter)
{
	struct ntru_hub *hub = user;

	if (hub->forgiven) {
		return 0;
	}
	hub->peer->counter = counter;
	return note(hub, NTRU_HUB_COUNTER, node, counter);
}

static int64_t now(void *user)
{
	(void)user;
	return ntru_host_now();
}

static int note_reading(struct ntru_gateway *service, const struct ntru_gateway_reading *reading)
{
	struct ntru_hub *hub = (struct ntru_hub *)service;
	const bool is_sealed = reading->arrival == NULL;
	const struct ntru_session_arrival *from = is_sealed ? &hub->sealed : reading->arrival;
	const uint32_t arrival[] = {from->session,
				    is_sealed ? from->nonce : hub->peer->slot.live_hello,
				    from->record, from->batch};
	const size_t len = reading->is_senml ? reading->json_len : reading->payload_len;
	uint8_t *event = ntru_host_room(&hub->events, EVENT_HEAD_SIZE + ARRIVAL_SIZE + len);

	if (event == NULL) {
		return -ENOMEM;
	}
	memcpy(event + EVENT_HEAD_SIZE, arrival, ARRIVAL_SIZE);
	memcpy(event + EVENT_HEAD_SIZE + ARRIVAL_SIZE,
	       reading->is_senml ? (const void *)reading->json : reading->payload, len);
	return note(hub, reading->is_senml ? NTRU_HUB_SENML : NTRU_HUB_PAYLOAD, reading->node,
		    (uint32_t)(ARRIVAL_SIZE + len));
}

static void opened(void *user, uint32_t node, const uint8_t *key_id)
{
	struct ntru_hub *hub = user;

	if (hub->peer->dictionary == NULL && hub->peer->slot.live.extended) {
		hub->peer->dictionary = calloc(1, sizeof(*hub->peer->dictionary));
		turn_to(hub, hub->peer);
	}
	(void)note(hub, NTRU_HUB_OPENED, node, get_be32(key_id));
}

static int command(void *user, uint32_t node, uint8_t *payload, size_t size, uint32_t *id)
{
	const struct ntru_hub *hub = user;

	return hub->service.sessions.extended_peer ? -ENODATA
						   : hub->command(user, node, payload, size, id);
}

static void note_request(void *user, uint32_t node, const uint8_t *payload, size_t len)
{
	struct ntru_hub *hub = user;
	const struct ntru_hub_sender sender = {hub->service.channel, *hub->service.from};
	uint8_t event[sizeof(sender) + NTRU_SESSION_REQUEST_MAX];

	if (len <= NTRU_SESSION_REQUEST_MAX) {
		memcpy(event, &sender, sizeof(sender));
		memcpy(event + sizeof(sender), payload, len);
		(void)note_bytes(hub, NTRU_HUB_REQUEST, node, event, sizeof(sender) + len);
	}
}

void ntru_hub_answer(struct ntru_hub *hub, uint32_t node, const uint8_t *event,
		     const uint8_t *answer, size_t len)
{
	struct ntru_hub_sender sender;

	memcpy(&sender, event, sizeof(sender));
	turn_to(hub, peer_of(hub, node));
	/* A failure is a loss, and the node asks again. */
	(void)ntru_gateway_core_answer(&hub->service, sender.channel, &sender.address, node, answer,
				       len);
}

void ntru_hub_set_mail(struct ntru_hub *hub, const struct ntru_hub_mail *mail)
{
	hub->service.sessions.request = note_request;
	hub->service.sessions.has_mail = mail->has_mail;
	hub->service.sessions.command = command;
	hub->service.sessions.command_done = mail->command_done;
	hub->command = mail->command;
}

struct ntru_hub *ntru_hub_new(struct ntru_link_stats *stats, ntru_hub_unheard_fn unheard,
			      ntru_hub_key_fn fetch_key)
{
	struct ntru_hub *hub = calloc(1, sizeof(*hub));

	if (hub == NULL) {
		return NULL;
	}
	hub->unheard = unheard;
	hub->fetch_key = fetch_key;
	hub->ctx = (struct ntru_ctx){.workspace = &hub->workspace, .random = ntru_host_random};
	hub->link = (struct ntru_link_gateway){
		.find = find, .store = store, .user = hub, .stats = stats};
	hub->service.sessions = (struct ntru_session_gateway){
		.ctx = &hub->ctx,
		.link = &hub->link,
		.slot_count = 1,
		.reply_count = 1,
		.buffer = hub->buffer,
		.buffer_size = sizeof(hub->buffer),
		.now = now,
		.opened = opened,
	};
	hub->service.takes_sealed = true;
	hub->service.json = hub->json;
	hub->service.json_size = sizeof(hub->json);
	hub->service.output = note_reading;
	return hub;
}

void ntru_hub_free(struct ntru_hub *hub)
{
	while (hub->entry_count > 0) {
		ntru_hub_remove(hub, hub->entries[hub->entry_count - 1].node);
	}
	free(hub->entries);
	free(hub->events.data);
	free(hub);
}

void ntru_hub_set_keys(struct ntru_hub *hub, const struct ntru_private_key *keys, size_t count)
{
	hub->link.keys = keys;
	hub->link.key_count = count;
}

int ntru_hub_enrol(struct ntru_hub *hub, uint32_t node, const uint8_t *secret, uint32_t counter,
		   bool revoked)
{
	ntru_hub_remove(hub, node);

	struct entry *entries = realloc(hub->entries, (hub->entry_count + 1) * sizeof(*entries));

	if (entries == NULL) {
		return -ENOMEM;
	}
	hub->entries = entries;

	struct peer *peer = calloc(1, sizeof(*peer));
	const size_t place = place_of(hub, node);

	if (peer == NULL) {
		return -ENOMEM;
	}
	peer->reply = &hub->replies[hub->enrolments++ % REPLIES];
	peer->counter = counter;
	peer->revoked = revoked;
	memcpy(peer->secret, secret, sizeof(peer->secret));
	memmove(&entries[place + 1], &entries[place],
		(hub->entry_count++ - place) * sizeof(*entries));
	entries[place] = (struct entry){node, peer};
	return 0;
}

void ntru_hub_remove(struct ntru_hub *hub, uint32_t node)
{
	struct peer *peer = peer_of(hub, node);
	const size_t place = place_of(hub, node);

	if (peer == NULL) {
		return;
	}
	turn_to(hub, peer);
	ntru_session_gateway_forget(&hub->service.sessions, node);
	turn_to(hub, NULL);
	free(peer->dictionary);
	ntru_wipe(peer, sizeof(*peer));
	free(peer);
	memmove(&hub->entries[place], &hub->entries[place + 1],
		(--hub->entry_count - place) * sizeof(*hub->entries));
}

void ntru_hub_sweep(struct ntru_hub *hub)
{
	for (size_t i = 0; i < hub->entry_count; i++) {
		struct peer *peer = hub->entries[i].peer;

		turn_to(hub, peer);
		ntru_session_gateway_expire(&hub->service.sessions);
		if (peer->rejects != 0 &&
		    note(hub, NTRU_HUB_REJECTS, hub->entries[i].node, peer->rejects) == 0) {
			peer->rejects = 0;
		}
	}
}

size_t ntru_hub_take_events(struct ntru_hub *hub, const uint8_t **events)
{
	const size_t len = hub->events.len;

	*events = hub->events.data;
	hub->events.len = 0;
	return len;
}

struct ntru_link_stats *ntru_hub_stats(struct ntru_hub *hub)
{
	return hub->link.stats;
}

int ntru_hub_secret(void *hub, uint32_t node, uint8_t secret[NTRU_LINK_SECRET_SIZE])
{
	const struct peer *peer = peer_of(hub, node);

	if (peer == NULL) {
		return -ENOENT;
	}
	memcpy(secret, peer->secret, NTRU_LINK_SECRET_SIZE);
	return 0;
}

/* Notes an authentic sealed message first, so that none can cost a second decryption. */
static int admit_sealed(struct ntru_hub *hub, const uint8_t *message, size_t len)
{
	int64_t mac;

	if (hub->peer == NULL || hub->peer->revoked || len <= SEALED_OVERHEAD ||
	    ntru_link_gate_check(hub->peer->secret, message, len) != 0) {
		return 0; /* The link refuses it, and counts why. */
	}

	const uint32_t node = get_be32(message + HEADER_NODE);
	const uint32_t counter = get_be32(message + HEADER_COUNTER);
	const bool is_fresh = counter > hub->peer->counter;

	memcpy(&mac, message + len - sizeof(mac), sizeof(mac));
	hub->sealed.session = counter;
	hub->sealed.nonce = (uint32_t)mac;
	hub->forgiven = !is_fresh && hub->unheard(node, counter, mac);
	return is_fresh || hub->forgiven ? note_bytes(hub, NTRU_HUB_SEALED, node, &mac, sizeof(mac))
					 : 0;
}

/* Only for an authentic hello, so that junk costs no access to the disk. */
static int fetch_for_hello(struct ntru_hub *hub, uint32_t node, const uint8_t *message, size_t len)
{
	if (hub->peer == NULL || hub->peer->revoked || len <= SEALED_OVERHEAD ||
	    message[HEADER_TYPE] != TYPE_HELLO ||
	    ntru_link_gate_check(hub->peer->secret, message, len) != 0) {
		return 0;
	}

	const int key_len = hub->fetch_key(node, hub->key, sizeof(hub->key));

	if (key_len < 0) {
		return ntru_link_local_error(&hub->link, key_len);
	}
	hub->key_len = (size_t)key_len;
	return 0;
}

/* The store knows more of spent counters than the link: those of resumptions before a restart. */
static bool shows_counter(const struct ntru_hub *hub, int err, const uint8_t *message, size_t len)
{
	if (ntru_ticket_is_resume(message, len)) {
		return hub->peer != NULL && (err == -EALREADY || err == -ENOENT);
	}
	return err == -EALREADY &&
	       (message[HEADER_TYPE] == TYPE_HELLO || message[HEADER_TYPE] == TYPE_RENEW);
}

bool ntru_hub_receive(struct ntru_hub *hub, struct ntru_channel *channel,
		      const struct ntru_address *from, const uint8_t *message, size_t len)
{
	const bool named = len >= HEADER_NODE + sizeof(uint32_t);
	const uint32_t node = named ? get_be32(message + HEADER_NODE) : 0;

	turn_to(hub, named ? peer_of(hub, node) : NULL);

	int err = ntru_link_is_sealed(message, len) ? admit_sealed(hub, message, len)
						    : fetch_for_hello(hub, node, message, len);

	if (err == 0) {
		err = ntru_gateway_core_receive(&hub->service, channel, from, message, len);
	}
	hub->forgiven = false;
	hub->key_len = 0;
	if (shows_counter(hub, err, message, len)) {
		const uint32_t spent[] = {get_be32(message + HEADER_COUNTER),
					  ntru_gateway_hello_tag(message, len)};

		(void)note_bytes(hub, NTRU_HUB_SPENT, node, spent, sizeof(spent));
	}
	if (err != 0 && hub->peer != NULL) {
		hub->peer->rejects++;
	}
	return err == 0;
}
