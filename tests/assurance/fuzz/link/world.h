/* SPDX-License-Identifier: Apache-2.0 */

/* The node and gateway of tests/link, as a state that an input can start from. */

#ifndef TESTS_FUZZ_WORLD_H_
#define TESTS_FUZZ_WORLD_H_

#include "../../../link/protocol/pair.h"
#include "../fuzz.h"

/* One of each scheme. */
#define WORLD_SETS 2

struct world {
	struct rig rig;
	struct pair pair;
};

const struct ntru_set *world_set(size_t index);

/* Every pointer in a world leads into the globals, so a copy is valid once it is back there. */
void world_save(struct world *world);
void world_restore(const struct world *world);

/* With no more faults or losses, every reading and command must get through. */
void world_must_recover(void);

#endif /* TESTS_FUZZ_WORLD_H_ */
