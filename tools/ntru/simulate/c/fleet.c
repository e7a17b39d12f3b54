/* SPDX-License-Identifier: Apache-2.0 */

/* Gives each simulated node its turn, when a packet has come for it or its time is due. */

#include "fleet.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

#include <ntru/provision.h>

/* Answers get their turn after so many timers, or an overloaded fleet would only ever resend. */
#define TIMERS_AT_ONCE  16
#define ANSWERS_AT_ONCE 256

/* A prime above the size of any fleet. */
#define STRIDE 2654435761U

struct ntru_fleet {
	struct ntru_workspace workspace;
	struct ntru_ctx ctx;
	struct ntru_fleet_plan *plan;
	struct ntru_fleet_counts *counts;
	struct ntru_fleet_node *nodes;
	int64_t *due; /* apart from the nodes, so that it is quick to search */
	size_t size;
	size_t count;
	size_t cursor;
	int epoll;
	bool started;
	uint8_t packet[NTRU_FRAME_MESSAGE_MAX];
};

struct ntru_fleet *ntru_fleet_new(struct ntru_fleet_plan *plan, struct ntru_fleet_counts *counts,
				  size_t size)
{
	struct ntru_fleet *fleet = calloc(1, sizeof(*fleet));

	if (fleet == NULL) {
		return NULL;
	}
	fleet->ctx = (struct ntru_ctx){.workspace = &fleet->workspace, .random = ntru_host_random};
	fleet->plan = plan;
	fleet->counts = counts;
	fleet->size = size;
	fleet->nodes = calloc(size, sizeof(*fleet->nodes));
	fleet->due = calloc(size, sizeof(*fleet->due));
	fleet->epoll = epoll_create1(EPOLL_CLOEXEC);
	if (fleet->nodes == NULL || fleet->due == NULL || fleet->epoll < 0) {
		ntru_fleet_free(fleet);
		return NULL;
	}
	return fleet;
}

void ntru_fleet_free(struct ntru_fleet *fleet)
{
	if (fleet->epoll >= 0) {
		close(fleet->epoll);
	}
	for (size_t i = 0; i < fleet->count; i++) {
		free(fleet->nodes[i].slot.data);
	}
	free(fleet->nodes);
	free(fleet->due);
	free(fleet);
}

int ntru_fleet_add(struct ntru_fleet *fleet, const uint8_t *record, size_t record_len,
		   const uint8_t *key, size_t key_len, struct ntru_fleet_flash *flash,
		   struct ntru_fleet_state *state, int socket, uint32_t delay_ms)
{
	if (fleet->count == fleet->size || fleet->started) {
		return -EINVAL;
	}

	struct ntru_fleet_node *node = &fleet->nodes[fleet->count];
	struct epoll_event wanted = {.events = EPOLLIN, .data.u64 = fleet->count};
	int err = ntru_provision_node_read(&node->identity, record, record_len);

	if (err == 0 && key_len != 0) {
		err = ntru_private_key_import(&fleet->ctx, &node->key, key, key_len);
	}
	if (err != 0) {
		return err;
	}
	if (epoll_ctl(fleet->epoll, EPOLL_CTL_ADD, socket, &wanted) != 0) {
		return -errno;
	}
	node->plan = fleet->plan;
	node->counts = fleet->counts;
	node->flash = flash;
	node->state = state;
	node->socket = socket;
	node->sealed = key_len == 0;
	node->packet = fleet->packet;
	ntru_fleet_node_init(node, &fleet->ctx);
	fleet->due[fleet->count++] = delay_ms;
	return 0;
}

static void start(struct ntru_fleet *fleet)
{
	const int64_t now = ntru_host_now();

	for (size_t i = 0; i < fleet->count; i++) {
		fleet->due[i] += now;
		fleet->nodes[i].next_reading = fleet->due[i];
	}
	fleet->started = true;
}

void ntru_fleet_spread(struct ntru_fleet *fleet, uint32_t ms)
{
	const int64_t now = ntru_host_now();

	for (size_t i = 0; i < fleet->count; i++) {
		/* Not in the order of their ids, which would be kind to a store's pages. */
		const uint64_t place = (uint64_t)i * STRIDE % fleet->count;
		const int64_t time = now + (int64_t)(ms * place / fleet->count);

		fleet->nodes[i].next_reading = time;
		fleet->due[i] = fleet->due[i] < time ? fleet->due[i] : time;
	}
}

/* Returns when the next timer is due, but at the latest `end`. */
static int64_t run_timers(struct ntru_fleet *fleet, int64_t now, int64_t end)
{
	size_t left = TIMERS_AT_ONCE;

	for (size_t seen = 0; seen < fleet->count; seen++) {
		const size_t i = fleet->cursor;

		fleet->cursor = i + 1 < fleet->count ? i + 1 : 0;
		if (fleet->due[i] <= now) {
			fleet->due[i] = ntru_fleet_node_step(&fleet->nodes[i]);
			if (--left == 0) {
				return now;
			}
		}
		end = fleet->due[i] < end ? fleet->due[i] : end;
	}
	return end;
}

size_t ntru_fleet_run(struct ntru_fleet *fleet, uint32_t ms)
{
	const int64_t end = ntru_host_now() + ms;
	int64_t wake = 0;
	size_t busy = 0;

	if (!fleet->started) {
		start(fleet);
	}
	for (int64_t now; (now = ntru_host_now()) < end;) {
		struct epoll_event ready[ANSWERS_AT_ONCE];

		if (now >= wake) {
			wake = run_timers(fleet, now, end);
		}

		const int count = epoll_wait(fleet->epoll, ready, ANSWERS_AT_ONCE,
					     wake > now ? (int)(wake - now) : 0);

		for (int j = 0; j < count; j++) {
			const size_t i = ready[j].data.u64;

			fleet->due[i] = ntru_fleet_node_step(&fleet->nodes[i]);
			wake = fleet->due[i] < wake ? fleet->due[i] : wake;
		}
	}
	for (size_t i = 0; i < fleet->count; i++) {
		busy += !ntru_fleet_node_is_done(&fleet->nodes[i]);
	}
	return busy;
}
