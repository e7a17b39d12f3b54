/* SPDX-License-Identifier: Apache-2.0 */

/* The services' cores, each on a radio and in a thread of its own. Station i has radios[i]. */

#ifndef TESTS_LORA_STATIONS_H_
#define TESTS_LORA_STATIONS_H_

#include <zephyr/ztest.h>

#include "ends.h"
#include "radio.h"

#define GATEWAY      ENDS_NODES
#define MINUTE       INT64_C(60000)
#define HOUR         (60 * MINUTE)
#define ALLOWANCE_US (HOUR * 10)

/* What a node has measured, and what of it the gateway has given out. */
extern struct tally {
	int64_t interval_ms;
	int64_t next_at;
	uint32_t taken;
	uint32_t arrived;
	int64_t slowest_ms;
	int64_t taken_at[4096];
} tallies[ENDS_NODES];

/* Stops all, and enrols them anew. Each node will take a reading at once, and then so often. */
void stations_begin(uint64_t seed, int64_t interval_ms);

/* Boots it. If it runs, its power is cut first. */
void station_boot(size_t i);
void station_stop(size_t i);

/* Switches it off in good order, to boot at `then`. */
void station_leave(size_t i, int64_t then);

/* Fills in the reading that is due, if one is. */
bool tally_measure(struct tally *tally, struct ntru_value values[2]);

void assert_all_kept_their_allowance(void);

/* Runs until so many nodes have each delivered a reading. Returns how long that took. */
int64_t run_until_joined(size_t nodes, int64_t most_ms);

#endif /* TESTS_LORA_STATIONS_H_ */
