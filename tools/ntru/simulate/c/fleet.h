/* SPDX-License-Identifier: Apache-2.0 */

/* Simulated nodes on the real link code, each with a UDP socket: fleet.py is the only caller. */

#ifndef NTRU_SIMULATE_FLEET_H_
#define NTRU_SIMULATE_FLEET_H_

#include "../../gateway/c/host.h"
#include "service/node.h"

/* The caller may change it between runs. */
struct ntru_fleet_plan {
	double loss;      /* the share of packets that are lost, each way */
	double reboots;   /* the chance of a reset just after a reading */
	double rollbacks; /* the chance that an image fails its trial */
	const char *board;
	uint64_t chance;      /* the state of the generator behind these */
	uint64_t readings;    /* how many each node takes in all */
	uint32_t interval_ms; /* with 0, a node measures whenever its queue is empty */
	uint32_t retry_ms;
	uint32_t mtu;
};

struct ntru_fleet_counts {
	uint64_t measured;
	uint64_t acknowledged;
	uint64_t sealed;     /* sent once, with no acknowledgement to wait for */
	uint64_t overflowed; /* measured while the queue was full */
	uint64_t handshakes;
	uint64_t resumptions;
	uint64_t bytes_up; /* before framing, lost ones included */
	uint64_t refusals; /* notices that a node is revoked, or that a key is wrong */
	uint64_t reboots;
	uint64_t packets_lost;
	uint64_t intervals_set;
	uint64_t updates;
	uint64_t rollbacks;
};

/* What survives a reset, and a run of the program. */
struct ntru_fleet_flash {
	uint32_t boot;
	uint32_t reserved;
};

struct ntru_fleet_value {
	uint8_t len;
	uint8_t bytes[23];
};

/* The same, for what its gateway has told it. A new node's is all zeros. */
struct ntru_fleet_state {
	struct ntru_fleet_value command;
	struct ntru_fleet_value interval;
	struct ntru_fleet_value update;
	uint8_t major;
	uint8_t minor;
	uint16_t revision;
	uint32_t build;
	uint8_t hash[NTRU_FIRMWARE_HASH_SIZE];
};

struct ntru_fleet;

/* `plan` and `counts` stay the caller's. Returns NULL if memory or descriptors have run out. */
struct ntru_fleet *ntru_fleet_new(struct ntru_fleet_plan *plan, struct ntru_fleet_counts *counts,
				  size_t size);
void ntru_fleet_free(struct ntru_fleet *fleet);

/*
 * Adds a node that boots `delay_ms` into the first run. Without a key it uses sealed mode. `socket`
 * is connected to the gateway. All arguments stay the caller's.
 */
int ntru_fleet_add(struct ntru_fleet *fleet, const uint8_t *record, size_t record_len,
		   const uint8_t *key, size_t key_len, struct ntru_fleet_flash *flash,
		   struct ntru_fleet_state *state, int socket, uint32_t delay_ms);

/* Runs for about this long. Returns how many nodes have readings left to take or to deliver. */
size_t ntru_fleet_run(struct ntru_fleet *fleet, uint32_t ms);

/* Has each node take its next reading within `ms`, evenly spread: for a change of plan. */
void ntru_fleet_spread(struct ntru_fleet *fleet, uint32_t ms);

/* One node, for fleet.c. Times are those of ntru_host_now(). */

#define NTRU_FLEET_QUEUE 32
/* The queue's flash. One page holds that many readings. */
#define NTRU_FLEET_PAGES     3
#define NTRU_FLEET_PAGE_SIZE (32 + 25 * NTRU_FLEET_QUEUE)

struct ntru_fleet_node {
	struct ntru_transport transport;
	struct ntru_fleet_plan *plan;
	struct ntru_fleet_counts *counts;
	struct ntru_fleet_flash *flash;
	struct ntru_fleet_state *state;
	int socket;
	bool sealed;
	bool booted;
	bool drained; /* the socket had nothing more */

	int64_t next_reading;
	uint64_t readings;
	uint32_t waiting;
	/* These last as long as the program does. */
	uint8_t pages[NTRU_FLEET_PAGES * NTRU_FLEET_PAGE_SIZE];
	uint8_t shape[40];
	size_t shape_len;
	uint8_t ticket[NTRU_SESSION_TICKET_SIZE];
	size_t ticket_len;
	uint8_t anchors[NTRU_KEPT_SIZE_MAX];
	size_t anchors_len;
	struct ntru_host_bytes slot;

	struct ntru_node service;
	struct ntru_queue queue;
	struct ntru_link_identity identity;
	struct ntru_private_key key;
	struct ntru_link_sender sender;
	struct ntru_channel channel;
	struct ntru_reassembly in;
	struct ntru_dispatch out[2];
	uint8_t record[NTRU_NODE_RECORD_SIZE];
	uint8_t copies[2][NTRU_NODE_RECORD_SIZE];
	struct ntru_session_node session;
	/* In sealed mode, which receives no message, it holds the one being sent. */
	uint8_t message[NTRU_SESSION_WELCOME_SIZE_MAX];
	uint8_t *packet; /* NTRU_FRAME_MESSAGE_MAX bytes, shared by all nodes */
};

/* Call it once the members down to `sealed`, the identity, the key and `packet` are set. */
void ntru_fleet_node_init(struct ntru_fleet_node *node, const struct ntru_ctx *ctx);

/* Takes what has arrived and does what is due. Returns when more will be. */
int64_t ntru_fleet_node_step(struct ntru_fleet_node *node);

bool ntru_fleet_node_is_done(const struct ntru_fleet_node *node);

bool ntru_fleet_happens(struct ntru_fleet_plan *plan, double chance);

/* fleet_control.c. The last two are as in struct ntru_node_host. */
void ntru_fleet_control_init(struct ntru_fleet_node *node);
int ntru_fleet_load(struct ntru_fleet_node *node, unsigned int id, uint8_t *value, size_t size);
int ntru_fleet_save(struct ntru_fleet_node *node, unsigned int id, const uint8_t *value,
		    size_t len);

#endif /* NTRU_SIMULATE_FLEET_H_ */
