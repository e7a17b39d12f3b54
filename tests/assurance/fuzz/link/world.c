/* SPDX-License-Identifier: Apache-2.0 */

#include "world.h"

const struct ntru_set *world_set(size_t index)
{
	return index % WORLD_SETS == 0 ? NTRU_SET(EES443EP1) : NTRU_SET(SNTRUP653);
}

void world_save(struct world *world)
{
	world->rig = rig;
	world->pair = pair;
}

void world_restore(const struct world *world)
{
	rig = world->rig;
	pair = world->pair;
}

void world_must_recover(void)
{
	rig.random.fail_at = rig.symmetric.fail_at = 0;
	rig.reserve.fail_at = rig.find.fail_at = rig.store.fail_at = 0;
	pair.deliver_error = pair.obey_error = pair.store_key_error = 0;
	pair.revoked = false;
	pair.up.count = pair.down.count = 0;

	/* A command goes out after a reading. */
	for (int round = 0;
	     round == 0 || pair.acknowledged < pair.queued || pair.done < pair.commanded; round++) {
		assert_true(round < 40);
		pair.queued += pair.acknowledged == pair.queued;
		pair_settle();
		pair.now += pair.acknowledged < pair.queued ? pair.wait : 0;
	}
}
