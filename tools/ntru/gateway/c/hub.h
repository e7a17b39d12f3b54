/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The link's gateway, fitted to a host: hub.py is its only caller.
 *
 * The link wants a reading or counter stored before its callback returns, which would cost one
 * write to the disk each. Here the callbacks only note an event, and a port holds back all that the
 * link sends. The caller stores the events in one transaction, and only then releases the ports.
 */

#ifndef NTRU_GATEWAY_HUB_H_
#define NTRU_GATEWAY_HUB_H_

#include <ntru/fragment.h>
#include <ntru/session.h>

#include "host.h"

/*
 * An event is three uint32_t: its kind, its node and a number. For the first five kinds, so many
 * bytes follow. A reading's start with the session, nonce, record and batch of its arrival.
 * The nonce is the tag of the session's hello: a store accepts no counter twice, so it need not be
 * random.
 */
enum ntru_hub_event {
	NTRU_HUB_SENML,   /* a reading, as JSON */
	NTRU_HUB_PAYLOAD, /* a reading that is not SenML */
	NTRU_HUB_SEALED,  /* the int64_t that ends the MAC of a sealed message that was admitted */
	NTRU_HUB_REQUEST, /* a struct ntru_hub_sender, and what the node asks */
	NTRU_HUB_SPENT,   /* the session and nonce of a hello whose counter may be spent */
	NTRU_HUB_COUNTER, /* the node's new counter */
	NTRU_HUB_OPENED,  /* a session, with the gateway key of this id */
	NTRU_HUB_REJECTS, /* so many more messages in the node's name were dropped */
};

/*
 * Whether an authentic sealed message is new, although its counter is spent. With no way back, a
 * node that has been erased cannot be told to count on from where it was.
 */
typedef bool (*ntru_hub_unheard_fn)(uint32_t node, uint32_t counter, int64_t mac);

/*
 * Fetches a node's public key, which may be empty, and returns its length or a negative errno.
 * The keys of a large fleet would take more memory than all else, and only a hello needs one.
 */
typedef int (*ntru_hub_key_fn)(uint32_t node, uint8_t *key, size_t size);

struct ntru_hub;
struct ntru_port;

/* `stats` stays the caller's. Returns NULL if memory has run out, as do the ports. */
struct ntru_hub *ntru_hub_new(struct ntru_link_stats *stats, ntru_hub_unheard_fn unheard,
			      ntru_hub_key_fn fetch_key);
void ntru_hub_free(struct ntru_hub *hub);

/* The newest first. They stay the caller's. */
void ntru_hub_set_keys(struct ntru_hub *hub, const struct ntru_private_key *keys, size_t count);

/* Copies the secret. Ends any session of that node. */
int ntru_hub_enrol(struct ntru_hub *hub, uint32_t node, const uint8_t *secret, uint32_t counter,
		   bool revoked);
void ntru_hub_remove(struct ntru_hub *hub, uint32_t node);

/* What waits for the nodes. The last two are for nodes that make no requests. */
struct ntru_hub_mail {
	bool (*has_mail)(void *user, uint32_t node);
	int (*command)(void *user, uint32_t node, uint8_t *payload, size_t size, uint32_t *id);
	void (*command_done)(void *user, uint32_t node, uint32_t id);
};

void ntru_hub_set_mail(struct ntru_hub *hub, const struct ntru_hub_mail *mail);

/* Where a request came from. */
struct ntru_hub_sender {
	struct ntru_channel *channel;
	struct ntru_address address;
};

/* `event` is the bytes of a NTRU_HUB_REQUEST. Its port holds the answer back like any other. */
void ntru_hub_answer(struct ntru_hub *hub, uint32_t node, const uint8_t *event,
		     const uint8_t *answer, size_t len);

/* Erases expired sessions, and notes each node's rejects. */
void ntru_hub_sweep(struct ntru_hub *hub);

/* Returns the length of the events since the last call. They last until the next event. */
size_t ntru_hub_take_events(struct ntru_hub *hub, const uint8_t **events);

/* For ports. */
struct ntru_link_stats *ntru_hub_stats(struct ntru_hub *hub);
int ntru_hub_secret(void *hub, uint32_t node, uint8_t secret[NTRU_LINK_SECRET_SIZE]);
/* Returns whether the message was authentic and fresh. */
bool ntru_hub_receive(struct ntru_hub *hub, struct ntru_channel *channel,
		      const struct ntru_address *from, const uint8_t *message, size_t len);

/* A port on a UDP socket, which stays the caller's; or with a `socket` of -1, on a serial line. */
struct ntru_port *ntru_port_new(struct ntru_hub *hub, int socket, size_t mtu, uint16_t retry_ms);
void ntru_port_free(struct ntru_port *port);

/*
 * Takes all of `line`, or for a few milliseconds what waits in the socket, and does what is due.
 * Returns whether fragments are under way, so that it must soon be called again.
 */
bool ntru_port_serve(struct ntru_port *port, const uint8_t *line, size_t len);

/*
 * Sends the datagrams that were held back. For a serial line it returns the length of the frames
 * to write instead, which last until the next ntru_port_serve().
 */
size_t ntru_port_release(struct ntru_port *port, const uint8_t **line);

/* What a port has dropped itself. */
struct ntru_port_drops {
	uint32_t bad_fragment; /* or offer or request */
	uint32_t overload;     /* unread: see triage.h */
};

/* The counts since the last call. */
void ntru_port_take_drops(struct ntru_port *port, struct ntru_port_drops *drops);

#endif /* NTRU_GATEWAY_HUB_H_ */
