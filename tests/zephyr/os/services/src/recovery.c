/* SPDX-License-Identifier: Apache-2.0 */

/* The rule by which resets slow down. tests/zephyr/node has the resets themselves. */

#include <zephyr/ztest.h>

#include "os/recovery/budget.h"

#define TEN_YEARS_S (3653 * 86400)
#define PERIOD_S    43200

ZTEST_SUITE(recovery, NULL, NULL, NULL, NULL, NULL);

ZTEST(recovery, test_no_loop_of_resets_wears_out_a_seed_in_ten_years)
{
	static const uint32_t lives_s[] = {0, 1, 60, 3600, PERIOD_S - 1, PERIOD_S, 3 * PERIOD_S};

	ARRAY_FOR_EACH(lives_s, i) {
		uint32_t boots = 0;
		uint32_t debt = 0;

		for (uint32_t now = 0; now < TEN_YEARS_S; boots++) {
			const uint32_t up = ntru_recovery_boot_wait(++debt, PERIOD_S) + lives_s[i];

			debt -= MIN(debt, up / PERIOD_S);
			now += up;
			zassert_true(boots < 7400, "with lives of %u s", lives_s[i]);
		}
	}
}
