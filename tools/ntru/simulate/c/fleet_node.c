/* SPDX-License-Identifier: Apache-2.0 */

/* One simulated node: a made-up sensor, flash in RAM, and a bad line around the node service. */

#include "fleet.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

#define COUNTER_BLOCK 16
/* A device doubles its wait up to ten minutes, which nobody wants to sit through. */
#define RETRY_MAX_FACTOR 8

bool ntru_fleet_happens(struct ntru_fleet_plan *plan, double chance)
{
	plan->chance += UINT64_C(0x9e3779b97f4a7c15);
	return (double)(ntru_host_mix(plan->chance) >> 11) * 0x1p-53 < chance;
}

static bool is_lost(struct ntru_fleet_node *node)
{
	const bool lost = ntru_fleet_happens(node->plan, node->plan->loss);

	node->counts->packets_lost += lost;
	return lost;
}

static int put_packet(struct ntru_transport *transport, const struct ntru_address *to,
		      const uint8_t *packet, size_t len)
{
	struct ntru_fleet_node *node = (struct ntru_fleet_node *)transport;

	(void)to;
	node->counts->bytes_up += len;
	if (!is_lost(node)) {
		/* A gateway that is away is one more cause of loss. */
		(void)send(node->socket, packet, len, 0);
	}
	return 0;
}

static int get_packet(struct ntru_transport *transport, struct ntru_address *from, uint8_t **packet,
		      uint32_t timeout_ms)
{
	struct ntru_fleet_node *node = (struct ntru_fleet_node *)transport;
	const ssize_t len = recv(node->socket, node->packet, NTRU_FRAME_MESSAGE_MAX, 0);

	(void)from;
	(void)timeout_ms;
	*packet = node->packet;
	node->drained = len < 0;
	return len <= 0 || is_lost(node) ? -EAGAIN : (int)len;
}

static int64_t now(void *user)
{
	(void)user;
	return ntru_host_now();
}

static int reserve(void *user, uint32_t reserved)
{
	((struct ntru_fleet_node *)user)->flash->reserved = reserved;
	return 0;
}

static int read_flash(const void *pages, uint32_t offset, uint8_t *data, size_t len)
{
	memcpy(data, (const uint8_t *)pages + offset, len);
	return 0;
}

static int write_flash(const void *pages, uint32_t offset, const uint8_t *data, size_t len)
{
	memcpy((uint8_t *)pages + offset, data, len);
	return 0;
}

static int erase_flash(const void *pages, uint32_t offset, uint32_t len)
{
	memset((uint8_t *)pages + offset, 0, len);
	return 0;
}

static int load(void *user, unsigned int id, uint8_t *value, size_t size)
{
	const struct ntru_fleet_node *node = user;
	const size_t len = id == NTRU_KEPT_NAMES        ? node->shape_len
			   : id == NTRU_KEPT_RESUMPTION ? node->ticket_len
							: 0;

	if (len == 0 || len > size) {
		return ntru_fleet_load(user, id, value, size);
	}
	memcpy(value, id == NTRU_KEPT_NAMES ? node->shape : node->ticket, len);
	return (int)len;
}

static int save(void *user, unsigned int id, const uint8_t *value, size_t len)
{
	struct ntru_fleet_node *node = user;

	if (id == NTRU_KEPT_NAMES && len <= sizeof(node->shape)) {
		memcpy(node->shape, value, len);
		node->shape_len = len;
	} else if (id == NTRU_KEPT_RESUMPTION && len <= sizeof(node->ticket)) {
		memcpy(node->ticket, value, len);
		node->ticket_len = len;
	} else {
		return ntru_fleet_save(node, id, value, len);
	}
	return 0;
}

/* Rises from 0 to `height` and falls back, once in `period` steps. */
static int64_t wave(int64_t step, int64_t period, int64_t height)
{
	const int64_t phase = step % period;

	return 2 * height * (phase < period / 2 ? phase : period - phase) / period;
}

static void event(void *user, enum ntru_session_event what)
{
	struct ntru_fleet_counts *counts = ((struct ntru_fleet_node *)user)->counts;

	counts->handshakes += what == NTRU_SESSION_OPENED || what == NTRU_SESSION_RENEWED;
	counts->resumptions += what == NTRU_SESSION_RESUMED;
	counts->refusals += what == NTRU_SESSION_KEY_UNKNOWN || what == NTRU_SESSION_REVOKED ||
			    what == NTRU_SESSION_KEY_MISMATCH;
}

static const struct ntru_node_host host = {.now = now, .load = load, .save = save, .event = event};

void ntru_fleet_node_init(struct ntru_fleet_node *node, const struct ntru_ctx *ctx)
{
	node->transport = (struct ntru_transport){
		.mtu = node->plan->mtu, .send = put_packet, .receive = get_packet};
	node->channel = (struct ntru_channel){
		.transport = &node->transport,
		.reassemblies = &node->in,
		.reassembly_count = 1,
		.dispatches = node->out,
		.dispatch_count = 2,
	};
	node->session.key = &node->key;
	node->session.retry_ms = node->plan->retry_ms;
	node->session.retry_max_ms = RETRY_MAX_FACTOR * node->plan->retry_ms;
	node->service.ctx = ctx;
}

/* Forgets all that a device would have in RAM. */
static void boot(struct ntru_fleet_node *node)
{
	node->booted = true;
	node->flash->boot++;
	node->sender = (struct ntru_link_sender){
		.identity = &node->identity,
		.reserved = node->flash->reserved,
		.block = COUNTER_BLOCK,
		.reserve = reserve,
		.user = node,
	};
	node->in = (struct ntru_reassembly){.buffer = node->message,
					    .size = node->sealed ? 0 : sizeof(node->message)};
	for (size_t i = 0; i < 2; i++) {
		node->out[i] = (struct ntru_dispatch){
			.buffer = node->copies[i], .size = sizeof(node->copies[i]), .borrow = true};
	}
	node->queue = (struct ntru_queue){
		.flash = {read_flash, write_flash, erase_flash, node->pages, NTRU_FLEET_PAGE_SIZE,
			  NTRU_FLEET_PAGES, 1, 0},
		.node = node->identity.node,
		.boot = node->flash->boot,
	};
	node->service = (struct ntru_node){
		.host = &host,
		.user = node,
		.ctx = node->service.ctx,
		.sender = &node->sender,
		.channel = &node->channel,
		.record = node->record,
		.queue = &node->queue,
		.session = node->sealed ? NULL : &node->session,
		.message = node->message,
		.boot = node->flash->boot,
	};
	ntru_fleet_control_init(node);
	ntru_session_node_reset(&node->session);
	ntru_node_core_init(&node->service);
}

static bool is_busy(const struct ntru_fleet_node *node)
{
	return node->sealed ? ntru_channel_sending(&node->channel) : node->waiting > 0;
}

static uint32_t interval_ms(const struct ntru_fleet_node *node)
{
	const uint32_t seconds = node->service.control.interval_s;

	return seconds != 0 ? seconds * 1000 : node->plan->interval_ms;
}

/* A sealed node has no queue, so its next reading waits for the last to leave. */
static bool may_measure(const struct ntru_fleet_node *node)
{
	return node->readings < node->plan->readings &&
	       !(is_busy(node) && (node->sealed || interval_ms(node) == 0));
}

static bool measure(struct ntru_fleet_node *node, int64_t time)
{
	const uint32_t interval = interval_ms(node);
	const int64_t step = time + INT64_C(7919) * node->identity.node;
	const struct ntru_value values[] = {
		NTRU_FIXED("temperature", "Cel", 1800 + wave(step, 600000, 600) + step % 17, -2),
		NTRU_FIXED("humidity", "%RH", 3500 + wave(step, 840000, 2500) + step % 41, -2),
	};

	if (!may_measure(node) || time < node->next_reading) {
		return false;
	}
	/* A program that has fallen behind keeps its phase, but makes up for nothing. */
	if (interval != 0) {
		node->next_reading += ((time - node->next_reading) / interval + 1) * interval;
	}
	if (node->waiting == NTRU_FLEET_QUEUE) {
		node->queue.sequence++; /* so that the gateway sees the gap */
		node->counts->overflowed++;
	} else if (ntru_node_core_send(&node->service, values, sizeof(values) / sizeof(*values)) <
		   0) {
		node->counts->overflowed++;
	} else if (node->sealed) {
		node->counts->sealed++;
	} else {
		node->waiting++;
	}
	node->readings++;
	node->counts->measured++;
	return true;
}

static int64_t earlier(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

int64_t ntru_fleet_node_step(struct ntru_fleet_node *node)
{
	if (!node->booted) {
		boot(node);
	}

	const uint32_t before = node->service.acknowledged;

	do {
		(void)ntru_node_core_receive(&node->service, 0);
	} while (!node->drained && node->booted);
	node->waiting -= node->service.acknowledged - before;
	node->counts->acknowledged += node->service.acknowledged - before;

	const int64_t time = ntru_host_now();

	if (!node->booted) {
		return time;
	}

	const bool measured = measure(node, time);
	uint32_t wait_ms;

	(void)ntru_node_core_poll(&node->service, &wait_ms);
	/* The worst moment: the reading is on its way, and its acknowledgement will be in vain. */
	if (measured && ntru_fleet_happens(node->plan, node->plan->reboots)) {
		node->counts->reboots++;
		boot(node);
		return time;
	}

	const int64_t due = time + wait_ms;

	return may_measure(node) ? earlier(due, node->next_reading) : due;
}

bool ntru_fleet_node_is_done(const struct ntru_fleet_node *node)
{
	return node->readings >= node->plan->readings && !is_busy(node);
}
