/* SPDX-License-Identifier: Apache-2.0 */

/* The hub's transports: a UDP socket, or frames on a serial line. Both hold back what they send. */

#define _GNU_SOURCE

#include "hub.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "route.h"
#include "triage.h"

/* So many messages can be under way in fragments, each way. */
#define TRANSFERS 256
/* Datagrams for one system call. */
#define BATCH 32
/* How long a socket may keep the store and the other ports waiting. */
#define TURN_MS 5

#define MESSAGE_IN_MAX  NTRU_LINK_MESSAGE_SIZE_MAX(NTRU_LINK_PAYLOAD_MAX)
#define MESSAGE_OUT_MAX NTRU_SESSION_WELCOME_SIZE_MAX

/* In the outbox of a socket, each datagram follows one of these. */
struct envelope {
	struct ntru_address to;
	size_t len;
};

struct ntru_port {
	struct ntru_transport transport;
	struct ntru_channel channel;
	struct ntru_hub *hub;
	struct ntru_host_bytes outbox;
	int socket;

	/* What has arrived, and is not yet taken: bytes of `line`, or datagrams of the batch. */
	size_t taken;
	size_t arrived;
	const uint8_t *line;
	struct ntru_frame_reader reader;
	struct mmsghdr headers[BATCH];
	struct iovec vectors[BATCH];
	struct ntru_route arrivals[BATCH];
	struct ntru_routes routes;

	struct ntru_triage triage;
	uint64_t source; /* of the last datagram taken */
	uint32_t shed;

	struct ntru_reassembly reassemblies[TRANSFERS];
	struct ntru_dispatch dispatches[TRANSFERS];
	uint8_t packets[BATCH][NTRU_FRAME_MESSAGE_MAX];
	uint8_t incoming[TRANSFERS][MESSAGE_IN_MAX];
	uint8_t outgoing[TRANSFERS][MESSAGE_OUT_MAX];
};

static struct ntru_port *port_of(struct ntru_transport *transport)
{
	return (struct ntru_port *)transport;
}

static uint32_t now(void *user)
{
	(void)user;
	return (uint32_t)ntru_host_now();
}

static int hold_datagram(struct ntru_transport *transport, const struct ntru_address *to,
			 const uint8_t *packet, size_t len)
{
	struct ntru_host_bytes *outbox = &port_of(transport)->outbox;
	const struct envelope envelope = {*to, len};
	uint8_t *room = ntru_host_room(outbox, sizeof(envelope) + len);

	if (room == NULL) {
		return -ENOMEM;
	}
	memcpy(room, &envelope, sizeof(envelope));
	memcpy(room + sizeof(envelope), packet, len);
	outbox->len += sizeof(envelope) + len;
	return 0;
}

static int next_datagram(struct ntru_transport *transport, struct ntru_address *from,
			 uint8_t **packet, uint32_t timeout_ms)
{
	struct ntru_port *port = port_of(transport);

	(void)timeout_ms;
	while (port->taken < port->arrived) {
		const size_t i = port->taken++;
		const struct mmsghdr *header = &port->headers[i];

		ntru_route_pack(&port->routes, &port->headers[i].msg_hdr, from);
		port->source = ntru_triage_source(&port->triage, from);
		if (!ntru_triage_admits(&port->triage, port->source)) {
			port->shed++;
			continue;
		}
		*packet = port->packets[i];
		return header->msg_len == 0 || (header->msg_hdr.msg_flags & MSG_TRUNC) != 0
			       ? -EBADMSG
			       : (int)header->msg_len;
	}
	return -EAGAIN;
}

static size_t fetch_datagrams(struct ntru_port *port)
{
	for (size_t i = 0; i < BATCH; i++) {
		port->vectors[i] = (struct iovec){port->packets[i], sizeof(port->packets[i])};
		port->headers[i].msg_hdr = ntru_route_expect(&port->arrivals[i], &port->vectors[i]);
	}

	ntru_triage_begin(&port->triage, port->socket, ntru_host_now());

	const int count = recvmmsg(port->socket, port->headers, BATCH, MSG_DONTWAIT, NULL);

	return count < 0 ? 0 : (size_t)count;
}

static int put_byte(void *user, uint8_t byte)
{
	struct ntru_host_bytes *outbox = user;

	outbox->data[outbox->len++] = byte;
	return 0;
}

static int hold_frame(struct ntru_transport *transport, const struct ntru_address *to,
		      const uint8_t *packet, size_t len)
{
	struct ntru_host_bytes *outbox = &port_of(transport)->outbox;

	(void)to;
	if (ntru_host_room(outbox, NTRU_FRAME_SIZE(len)) == NULL) {
		return -ENOMEM;
	}

	const int written = ntru_frame_write(packet, len, put_byte, outbox);

	return written < 0 ? written : 0;
}

static int next_frame(struct ntru_transport *transport, struct ntru_address *from, uint8_t **packet,
		      uint32_t timeout_ms)
{
	struct ntru_port *port = port_of(transport);

	(void)from;
	(void)timeout_ms;
	while (port->taken < port->arrived) {
		const int len = ntru_frame_read(&port->reader, port->line[port->taken++]);

		if (len > 0) {
			*packet = port->reader.buffer;
			return len;
		}
	}
	return -EAGAIN;
}

struct ntru_port *ntru_port_new(struct ntru_hub *hub, int socket, size_t mtu, uint16_t retry_ms)
{
	/* Most of it is never touched, and so takes no memory. */
	struct ntru_port *port = calloc(1, sizeof(*port));

	if (port == NULL) {
		return NULL;
	}
	(void)ntru_host_random(NULL, (uint8_t *)&port->triage.key, sizeof(port->triage.key));
	port->hub = hub;
	port->socket = socket;
	if (socket >= 0) {
		ntru_route_watch(socket);
	}
	port->transport = (struct ntru_transport){
		.mtu = mtu,
		.send = socket < 0 ? hold_frame : hold_datagram,
		.receive = socket < 0 ? next_frame : next_datagram,
	};
	port->reader = (struct ntru_frame_reader){
		.buffer = port->packets[0],
		.size = sizeof(port->packets[0]),
		.stats = ntru_hub_stats(hub),
	};
	port->channel = (struct ntru_channel){
		.transport = &port->transport,
		.gateway = true,
		.now = now,
		.secret = ntru_hub_secret,
		.user = hub,
		.reassemblies = port->reassemblies,
		.reassembly_count = TRANSFERS,
		.dispatches = port->dispatches,
		.dispatch_count = TRANSFERS,
		.retry_ms = retry_ms,
	};
	for (size_t i = 0; i < TRANSFERS; i++) {
		port->reassemblies[i].buffer = port->incoming[i];
		port->reassemblies[i].size = MESSAGE_IN_MAX;
		port->dispatches[i].buffer = port->outgoing[i];
		port->dispatches[i].size = MESSAGE_OUT_MAX;
	}
	return port;
}

void ntru_port_free(struct ntru_port *port)
{
	free(port->outbox.data);
	free(port);
}

/* Even with nothing to take, the channel gets one call, for its timers. */
static void take(struct ntru_port *port, size_t arrived)
{
	port->taken = 0;
	port->arrived = arrived;
	do {
		struct ntru_address from;
		uint8_t *message;
		const uint32_t refused = port->channel.stats.refused;
		const int len = ntru_channel_receive(&port->channel, &from, &message, 0);

		if (len > 0 &&
		    ntru_hub_receive(port->hub, &port->channel, &from, message, (size_t)len)) {
			ntru_triage_prove(&port->triage, port->source);
		} else if (len > 0 || port->channel.stats.refused != refused) {
			ntru_triage_strike(&port->triage, port->source);
		}
	} while (port->taken < port->arrived);
}

bool ntru_port_serve(struct ntru_port *port, const uint8_t *line, size_t len)
{
	const int64_t end = ntru_host_now() + TURN_MS;

	port->line = line;
	do {
		take(port, port->socket < 0 ? len : fetch_datagrams(port));
	} while (port->socket >= 0 && port->arrived == BATCH && ntru_host_now() < end);
	return ntru_channel_sending(&port->channel);
}

size_t ntru_port_release(struct ntru_port *port, const uint8_t **line)
{
	const size_t len = port->outbox.len;

	port->outbox.len = 0;
	*line = port->outbox.data;
	if (port->socket < 0) {
		return len;
	}
	for (size_t at = 0; at < len;) {
		struct envelope envelope;
		struct ntru_route route;

		memcpy(&envelope, port->outbox.data + at, sizeof(envelope));
		at += sizeof(envelope);

		struct iovec datagram = {port->outbox.data + at, envelope.len};
		const struct msghdr header =
			ntru_route_unpack(&port->routes, &envelope.to, &route, &datagram);

		/* A failure is a loss like any other. */
		(void)sendmsg(port->socket, &header, MSG_DONTWAIT);
		at += envelope.len;
	}
	return 0;
}

void ntru_port_take_drops(struct ntru_port *port, struct ntru_port_drops *drops)
{
	*drops = (struct ntru_port_drops){port->channel.stats.refused, port->shed};
	port->channel.stats.refused = 0;
	port->shed = 0;
}
