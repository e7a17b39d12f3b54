/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Nodes and their gateway: the two services, with what they keep in RAM. The simulations run them
 * on the host, and tests/zephyr/transport over each real transport.
 */

#ifndef TESTS_SIMULATION_ENDS_H_
#define TESTS_SIMULATION_ENDS_H_

#include "service/gateway.h"
#include "service/node.h"

#define ENDS_NODE  7 /* the first one's id */
#define ENDS_NODES 10

/* The test supplies these two. Return 0 if the reading may be acknowledged. */
int64_t ends_now(void);
int ends_output(const struct ntru_gateway_reading *reading);

/* The memory of a channel. */
struct ends_room {
	struct ntru_reassembly reassemblies[ENDS_NODES];
	struct ntru_dispatch dispatches[2 * ENDS_NODES];
	uint8_t in[ENDS_NODES][NTRU_SESSION_WELCOME_SIZE_MAX];
	uint8_t out[2 * ENDS_NODES][NTRU_SESSION_WELCOME_SIZE_MAX];
};

struct ends_node {
	/* The test opens it before each boot. */
	struct ntru_queue queue;
	/* What survives a reset. */
	struct {
		struct ntru_link_identity identity;
		uint32_t reserved;
		uint32_t writes; /* but for the queue's */
		uint8_t values[NTRU_KEPT_COUNT][NTRU_SENML_CBOR_MAX];
		size_t lengths[NTRU_KEPT_COUNT];
	} flash;
	struct {
		struct ntru_node service;
		struct ntru_channel channel;
		struct ntru_reassembly reassembly;
		struct ntru_dispatch dispatches[2];
		struct ntru_link_sender sender;
		struct ntru_session_node session;
		uint8_t in[NTRU_SESSION_WELCOME_SIZE_MAX];
		uint8_t copies[2][NTRU_NODE_RECORD_SIZE];
		uint8_t record[NTRU_NODE_RECORD_SIZE];
	} ram;
};

/* The functions that name no node are for this one, which starts as the first. */
extern struct ends_node *ends_node;
extern struct ends_node ends_nodes[ENDS_NODES];

/* Since ends_enrol(), which also clears the last two. */
extern struct ends {
	uint32_t sessions;
	uint32_t commands;
	uint32_t events[NTRU_SESSION_RENEWED + 1];
	struct ntru_link_stats stats;
	/* The gateway has no extended sessions, like that of release 0d64fdb. */
	bool is_plain;
	size_t (*annotate)(void *user, uint32_t sequence, struct ntru_value *notes);
} ends;

extern struct ntru_ctx ends_ctx; /* of all */
extern struct ntru_channel gateway_channel;

/* Makes new keys and a new secret, and erases all flash but the queues. */
int ends_enrol(const struct ntru_set *set, uint64_t seed);

/* These lose all that an end has in RAM. */
void node_boot(struct ntru_transport *transport);
void gateway_boot(struct ntru_transport *transport);

/* Has the gateway send a node a command, until it is done or the gateway boots. */
void gateway_command(void);

/* These do what is due and take at most one message. The node returns how long it may sleep. */
uint32_t node_step(uint32_t timeout_ms);
void gateway_step(uint32_t timeout_ms);

/* The number of this name in a reading, without its decimal point; or -1. */
int64_t ends_number(const struct ntru_gateway_reading *reading, const char *name);

#endif /* TESTS_SIMULATION_ENDS_H_ */
