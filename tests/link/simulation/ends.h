/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A node and its gateway as an application joins them: queue, session, channel, transport. The
 * simulation runs them on the host, and tests/zephyr/transport/wired over each real transport.
 */

#ifndef TESTS_SIMULATION_ENDS_H_
#define TESTS_SIMULATION_ENDS_H_

#include <ntru/fragment.h>
#include <ntru/queue.h>
#include <ntru/session.h>

#define ENDS_NODE 7

/* The test supplies these three. */
int64_t ends_now(void);
extern struct ntru_queue ends_queue;
/* The gateway's output. Returns 0 if the reading may be acknowledged. */
int ends_output(const struct ntru_reading *reading);

/* What the two have done since ends_enrol(). */
extern struct ends_tally {
	uint32_t sessions;
	uint32_t commands;
} ends_tally;

extern struct ntru_ctx ends_ctx; /* of both */
extern struct ntru_channel node_channel;
extern struct ntru_channel gateway_channel;

/* Makes new keys and a new secret, and clears the stored counters. */
int ends_enrol(uint64_t seed);

/* These lose all that an end has in RAM. */
void node_boot(struct ntru_transport *transport);
void gateway_boot(struct ntru_transport *transport);

/* Has the gateway send the node a command, until it is done or the gateway boots. */
void gateway_command(void);

/* These do what is due and take at most one message. The node returns how long it may sleep. */
uint32_t node_step(uint32_t timeout_ms);
void gateway_step(uint32_t timeout_ms);

#endif /* TESTS_SIMULATION_ENDS_H_ */
