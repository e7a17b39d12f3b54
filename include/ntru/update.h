/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief The trial of a new image under MCUboot.
 *
 * An update boots on trial. Unless it passes the self-test and then confirms itself within
 * CONFIG_NTRU_UPDATE_TRIAL_SECONDS, the chip resets and MCUboot puts the old image back.
 *
 * @code
 * ntru_update_selftest();   // before any use of the keys
 * ...                       // a handshake succeeds
 * if (ntru_update_confirm() == 0) {
 *         migrate_stored_data();
 * }
 * @endcode
 *
 * Without CONFIG_NTRU_UPDATE no image is ever on trial, and these calls compile to nothing.
 * Call them from threads. docs/reference/updates.md has the rest.
 */

#ifndef NTRU_UPDATE_H_
#define NTRU_UPDATE_H_

#include <stdbool.h>

#include <ntru/check.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(CONFIG_NTRU_UPDATE) || defined(__DOXYGEN__)

/**
 * Print the image's version on the console and, on trial, check every linked set against its known
 * answers. A wrong answer resets the chip at once. Needs a stack of CONFIG_NTRU_STACK_SIZE.
 */
void ntru_update_selftest(void);

/**
 * Keep this image. Call it whenever the application has proved that it works; after the first
 * success it costs nothing.
 *
 * @retval 0      The image is confirmed, now or earlier.
 * @retval -EPERM ntru_update_selftest() has not run.
 * @retval -EIO   The flash failed. The trial goes on.
 */
NTRU_MUST_CHECK int ntru_update_confirm(void);

/**
 * @return Whether the old image can still come back. Until it cannot, store nothing in a format
 *         that the old image does not read.
 */
bool ntru_update_on_trial(void);

#else

static inline void ntru_update_selftest(void)
{
}

NTRU_MUST_CHECK static inline int ntru_update_confirm(void)
{
	return 0;
}

static inline bool ntru_update_on_trial(void)
{
	return false;
}

#endif /* CONFIG_NTRU_UPDATE */

#ifdef __cplusplus
}
#endif

#endif /* NTRU_UPDATE_H_ */
