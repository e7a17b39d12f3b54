/* SPDX-License-Identifier: Apache-2.0 */

/*
 * How long a device waits, so that its resets cannot wear out its flash. Each boot adds one to a
 * debt, and each period that the device runs or waits takes one off. Beyond an allowance a boot
 * waits, twice as long for each that is owed, up to a period. So the boots in any span of time are
 * at most its periods, the allowance, and one for each doubling.
 */

#ifndef NTRU_OS_RECOVERY_BUDGET_H_
#define NTRU_OS_RECOVERY_BUDGET_H_

#include <stdint.h>

#define NTRU_RECOVERY_ALLOWANCE 64

static inline uint32_t ntru_recovery_doubled(uint32_t times, uint32_t period_s)
{
	return times < 32 && UINT32_C(1) << times < period_s ? UINT32_C(1) << times : period_s;
}

/* The seconds that a boot waits. `debt` includes it. */
static inline uint32_t ntru_recovery_boot_wait(uint32_t debt, uint32_t period_s)
{
	return debt <= NTRU_RECOVERY_ALLOWANCE
		       ? 0
		       : ntru_recovery_doubled(debt - NTRU_RECOVERY_ALLOWANCE - 1, period_s);
}

#endif /* NTRU_OS_RECOVERY_BUDGET_H_ */
