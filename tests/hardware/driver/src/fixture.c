/* SPDX-License-Identifier: Apache-2.0 */

#include <zephyr/linker/devicetree_regions.h>

#include "fixture.h"

#define UNTOUCHED 0xa5a5

static struct problem in_tcm[2];
static struct problem in_bram Z_GENERIC_SECTION(LINKER_DT_NODE_REGION_NAME(DT_NODELABEL(bram)));

const struct mode modes[MODES] = {
	[INTERRUPT] = {"interrupt", ACCEL, &FAULTS[0], &in_tcm[0]},
	[POLLED] = {"polled", SMALL, &FAULTS[1], &in_tcm[1]},
	[BY_DMA] = {"DMA", ACCEL, &FAULTS[0], &in_bram},
};

uint32_t next_random(void)
{
	static uint32_t state = 1;

	state ^= state << 13;
	state ^= state >> 17;
	state ^= state << 5;
	return state;
}

static void add_product(uint16_t *sum, const uint16_t *a, size_t n, const uint16_t *positions,
			size_t weight)
{
	for (size_t term = 0; term < 2 * weight; term++) {
		for (size_t i = 0, to = positions[term]; i < n; i++, to = to + 1 < n ? to + 1 : 0) {
			sum[to] = (sum[to] + (term < weight ? a[i] : -a[i])) & 0x7ff;
		}
	}
}

void pose(struct problem *problem, uint16_t n, uint16_t w1, uint16_t w2, uint16_t w3)
{
	static uint16_t first[MOST_N];
	uint16_t *positions = problem->positions;

	problem->b = (struct ntru_sparse){.positions = positions, .n = n, .weight = {w1, w2, w3}};
	for (size_t i = 0; i < ARRAY_SIZE(problem->a); i++) {
		problem->a[i] = i < n ? next_random() & 0x7ff : UNTOUCHED;
	}
	/* Every n here is prime, so equal steps do not repeat a position. */
	for (size_t i = 0, at = next_random() % n, step = 1 + next_random() % (n - 1);
	     i < MOST_TERMS; i++, at = (at + step) % n) {
		positions[i] = at;
	}
	memset(first, 0, sizeof(first));
	memset(problem->expected, 0, sizeof(problem->expected));
	add_product(w2 == 0 ? problem->expected : first, problem->a, n, positions, w1);
	add_product(problem->expected, first, n, positions + 2 * w1, w2);
	add_product(problem->expected, problem->a, n, positions + 2 * (w1 + w2), w3);
}

int solve(const struct device *dev, struct problem *problem)
{
	const size_t n = problem->b.n;

	memset(problem->out, UNTOUCHED & 0xff, sizeof(problem->out));

	const int err = ntru_accel_product(dev, problem->out, problem->a, &problem->b, NULL);

	for (size_t i = 0; i < n; i++) {
		if (problem->out[i] != (err == 0 ? problem->expected[i] : 0)) {
			return 1;
		}
	}
	return problem->out[ROUND_UP(n, 2)] == UNTOUCHED ? err : 1;
}

struct ntru_accel_stats stats_of(const struct device *dev)
{
	struct ntru_accel_stats stats;

	ntru_accel_get_stats(dev, &stats);
	return stats;
}

void force(volatile struct faults *faults, uint32_t offset, uint32_t mask, uint32_t value)
{
	faults->forced_offset = offset;
	faults->forced_mask = mask;
	faults->forced_value = value;
}

void mend(volatile struct faults *faults)
{
	force(faults, 0, 0, 0);
	faults->absent = faults->absent_in = faults->absent_value = 0;
	faults->cut_interrupt = faults->hold_interrupt = faults->stall_streams = 0;
	faults->drop_write_in = faults->reset_in_clocks = faults->reset_in_accesses = 0;
}

static void before(void *unused)
{
	ARG_UNUSED(unused);
	for (const struct mode *mode = modes; mode < modes + MODES; mode++) {
		pose(mode->problem, 101, 9, 0, 0);
	}
}

/* Whatever a test did, the next product works. */
static void after(void *unused)
{
	before(unused);
	for (const struct mode *mode = modes; mode < modes + MODES; mode++) {
		mend(mode->faults);
		zassert_ok(solve(mode->dev, mode->problem), "%s", mode->name);
		zassert_equal(mode->faults->unclocked_accesses, 0, "%s", mode->name);
	}
}

ZTEST_SUITE(accel, NULL, NULL, before, after, NULL);

/* Zephyr would halt in silence, and Twister wait for its timeout. */
void k_sys_fatal_error_handler(unsigned int reason, const struct arch_esf *esf)
{
	ARG_UNUSED(esf);
	TC_END_REPORT(TC_FAIL);
	k_fatal_halt(reason);
}
