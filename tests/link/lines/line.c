/* SPDX-License-Identifier: Apache-2.0 */

#include "line.h"

#include "link/channel/fragment.h"

#define FLIGHTS   2048
#define PAGES     8
#define PAGE_SIZE 8192
#define ALLOWANCE (HOUR / 100)

struct line line;

/* The gateway is the last. */
static struct station {
	struct ntru_transport transport;
	int64_t free_at;
	struct {
		int64_t end;
		uint32_t ms;
	} sent[256];
	uint8_t sent_count; /* it wraps */
	uint8_t held[NTRU_SESSION_WELCOME_SIZE_MAX];
	uint8_t flash[PAGES * PAGE_SIZE];
} stations[ENDS_NODES + 1];

static struct flight {
	int64_t arrives;
	uint8_t from;
	uint8_t to;
	size_t len;
	uint8_t *bytes;
} flights[FLIGHTS];
static size_t flight_count;

int64_t ends_now(void)
{
	return line.now;
}

/* Returns when the packet has left. */
static int64_t take_air(struct station *station, uint32_t ms)
{
	int64_t start = station->free_at > line.now ? station->free_at : line.now;
	uint32_t used = ms;

	for (uint8_t back = 1; back != 0 && used <= ALLOWANCE; back++) {
		const uint8_t i = (uint8_t)(station->sent_count - back);

		used += station->sent[i].ms;
		if (used > ALLOWANCE && station->sent[i].end + HOUR > start) {
			start = station->sent[i].end + HOUR;
		}
	}
	station->free_at = station->sent[station->sent_count].end = start + ms;
	station->sent[station->sent_count++].ms = ms;
	return station->free_at;
}

static uint32_t backlog_ms(struct ntru_transport *transport)
{
	const struct station *station = (struct station *)transport;

	return station->free_at > line.now ? (uint32_t)(station->free_at - line.now) : 0;
}

static int send(struct ntru_transport *transport, const struct ntru_address *to,
		const uint8_t *bytes, size_t len)
{
	struct station *station = (struct station *)transport;
	struct flight flight = {line.now, (uint8_t)(station - stations),
				to->len == 0 ? ENDS_NODES : to->bytes[0], len, NULL};
	struct line_counts *counts = flight.to == ENDS_NODES ? &line.up : &line.down;

	assert_in_range(len, 1, transport->mtu);
	/* A radio does not queue what it is holding already. */
	for (size_t i = 0; line.air_ms != NULL && i < flight_count; i++) {
		if (flights[i].to == flight.to && flights[i].len == len &&
		    memcmp(flights[i].bytes, bytes, len) == 0) {
			return 0;
		}
	}
	if (line.air_ms != NULL) {
		flight.arrives = take_air(station, line.air_ms(len));
		counts->air_ms += line.air_ms(len);
	}
	counts->packets++;
	counts->bytes += (uint32_t)len;
	counts->longest = len > counts->longest ? (uint32_t)len : counts->longest;
	counts->of_type[bytes[0] < TYPE_OFFER ? bytes[1] : 0] += (uint32_t)len;
	if (!line.is_cut && !(line.loses_answers && counts == &line.down) &&
	    prng_below(&line.prng, 100) >= line.loss) {
		assert_true(flight_count < FLIGHTS);
		flight.arrives += line.delay_ms;
		flight.bytes = memcpy(malloc(len), bytes, len);
		flights[flight_count++] = flight;
	}
	return 0;
}

static int receive(struct ntru_transport *transport, struct ntru_address *from, uint8_t **bytes,
		   uint32_t timeout_ms)
{
	struct station *station = (struct station *)transport;

	(void)timeout_ms;
	for (size_t i = 0; i < flight_count; i++) {
		const struct flight flight = flights[i];

		if (&stations[flight.to] != station || flight.arrives > line.now) {
			continue;
		}
		*bytes = memcpy(station->held, flight.bytes, flight.len);
		*from = (struct ntru_address){1, {flight.from}};
		free(flight.bytes);
		memmove(&flights[i], &flights[i + 1], (--flight_count - i) * sizeof(flight));
		if (flight.to != ENDS_NODES &&
		    ntru_node_core_listen_ms(&ends_nodes[flight.to].ram.service) == 0) {
			line.unheard++;
			return -EAGAIN;
		}
		return (int)flight.len;
	}
	return -EAGAIN;
}

static int read_flash(const void *flash, uint32_t offset, uint8_t *data, size_t len)
{
	memcpy(data, (const uint8_t *)flash + offset, len);
	return 0;
}

static int write_flash(const void *flash, uint32_t offset, const uint8_t *data, size_t len)
{
	memcpy((uint8_t *)flash + offset, data, len);
	return 0;
}

static int erase_flash(const void *flash, uint32_t offset, uint32_t len)
{
	memset((uint8_t *)flash + offset, 0, len);
	return 0;
}

void line_reset_node(void)
{
	struct station *station = &stations[ends_node - ends_nodes];

	ends_node->queue = (struct ntru_queue){
		.flash = {read_flash, write_flash, erase_flash, station->flash, PAGE_SIZE, PAGES, 1,
			  0},
		.node = ends_node->flash.identity.node,
		.boot = ends_node->queue.boot + 1,
	};
	node_boot(&station->transport);
}

void line_reset_gateway(void)
{
	gateway_boot(&stations[ENDS_NODES].transport);
}

void line_start(const struct ntru_set *set, size_t nodes, struct ntru_transport like, uint64_t seed)
{
	while (flight_count > 0) {
		free(flights[--flight_count].bytes);
	}
	line = (struct line){.prng = {seed}, .delay_ms = 3, .nodes = nodes};
	memset(stations, 0, sizeof(stations));
	like.send = send;
	like.receive = receive;
	like.backlog_ms = backlog_ms;
	for (size_t i = 0; i <= ENDS_NODES; i++) {
		stations[i].transport = like;
	}
	assert_int_equal(ends_enrol(set, seed), 0);
	line_reset_gateway();
	while (nodes-- > 0) {
		ends_node = &ends_nodes[nodes];
		ends_node->queue.boot = 0;
		line_reset_node();
	}
}

void line_measure(uint32_t serial)
{
	const struct ntru_value values[] = {
		NTRU_FIXED("temperature", "Cel", serial, -2),
		NTRU_FIXED("humidity", "%RH", 3000 + serial * 7919 % 7000, -2),
	};

	assert_int_equal(ntru_node_core_send(&ends_node->ram.service, values, 2), 0);
}

/* Gives each end a turn, and moves on to the next moment at which one has work. */
static void turn(int64_t end)
{
	struct ends_node *chosen = ends_node;
	uint32_t wait = NTRU_FOREVER;

	for (ends_node = ends_nodes; ends_node < ends_nodes + line.nodes; ends_node++) {
		wait = sooner(wait, node_step(0));
	}
	ends_node = chosen;
	gateway_step(0);
	wait = sooner(wait, ntru_channel_service(&gateway_channel));
	end = line.now + wait < end ? line.now + wait : end;
	for (size_t i = 0; i < flight_count; i++) {
		end = flights[i].arrives < end ? flights[i].arrives : end;
	}
	line.now = end > line.now ? end : line.now;
}

void line_run(int64_t ms)
{
	for (const int64_t end = line.now + ms; line.now < end;) {
		turn(end);
	}
}

void line_settle(int64_t most_ms)
{
	const int64_t end = line.now + most_ms;

	while (!ntru_node_core_is_settled(&ends_node->ram.service)) {
		assert_true(line.now < end);

		const int64_t then = line.now;

		turn(end);
		if (ntru_node_core_is_settled(&ends_node->ram.service)) {
			line.now = then;
		}
	}
}
