/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A line with delay, loss and a duty cycle, and the ends on it. A node's receiver is on only while
 * the service says that an answer is due. There are no collisions.
 */

#ifndef TESTS_LINES_LINE_H_
#define TESTS_LINES_LINE_H_

#include "../simulation/ends.h"
#include "unit.h"

#define SECOND INT64_C(1000)
#define MINUTE (60 * SECOND)
#define HOUR   (60 * MINUTE)

struct line_counts {
	uint32_t packets;
	uint32_t bytes;
	uint32_t longest;
	uint32_t air_ms;
	uint32_t of_type[16]; /* bytes of whole messages */
};

extern struct line {
	struct prng prng;
	int64_t now;
	uint32_t delay_ms; /* each way */
	uint32_t loss;     /* per cent, each way */
	bool is_cut;
	bool loses_answers;
	/* With this, each station may send for 1 % of any hour. */
	uint32_t (*air_ms)(size_t len);
	struct line_counts up;
	struct line_counts down;
	uint32_t unheard; /* came while the receiver was off */
	size_t nodes;
} line;

/* Enrols and boots the gateway and so many nodes. `like` has the MTU and the hints. */
void line_start(const struct ntru_set *set, size_t nodes, struct ntru_transport like,
		uint64_t seed);

void line_reset_node(void);
void line_reset_gateway(void);

/* Has `ends_node` queue two values, of which the first is `serial`. */
void line_measure(uint32_t serial);

/* Lets time pass. */
void line_run(int64_t ms);

/* Runs until `ends_node` has nothing left to do, which must take no longer than this. */
void line_settle(int64_t most_ms);

#endif /* TESTS_LINES_LINE_H_ */
