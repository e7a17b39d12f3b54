/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief A device that resets itself after a hang, a fault or a failed start, and does not wear out
 *        its flash in a loop of such resets.
 *
 * Needs CONFIG_NTRU_RECOVERY. The watchdog runs from before main(). A boot that follows many others
 * waits before it writes to flash; docs/reference/node.md has the rule. Call these from one
 * thread, in supervisor mode.
 */

#ifndef NTRU_RECOVERY_H_
#define NTRU_RECOVERY_H_

#include <stdint.h>

#include <zephyr/toolchain.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Say that the application is alive. Call it from the main loop alone.
 *
 * @return How many milliseconds may pass before the next call.
 */
uint32_t ntru_recovery_feed(void);

/** Say that the application has done its work, so the next failure is the first in a row. */
void ntru_recovery_succeeded(void);

/** Say that this boot ends as planned, so it is not counted as one in a loop of resets. */
void ntru_recovery_finished(void);

/** Wait, and reset. The wait is 2 s, and doubles with each failure in a row. */
FUNC_NORETURN void ntru_recovery_restart(void);

/** Stay as is, with the watchdog fed, for a failure that no reset cures. */
FUNC_NORETURN void ntru_recovery_halt(void);

#ifdef __cplusplus
}
#endif

#endif /* NTRU_RECOVERY_H_ */
