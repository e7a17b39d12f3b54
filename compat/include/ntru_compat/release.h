/* SPDX-License-Identifier: Apache-2.0 */

/* For the other headers here, where no macro of Zephyr's tells of a change. */

#ifndef NTRU_COMPAT_RELEASE_H_
#define NTRU_COMPAT_RELEASE_H_

#if __has_include(<zephyr/version.h>)
#include <zephyr/version.h>
#else
#include <version.h>
#endif

/* The work towards 4.2 calls itself 4.1.99, and counts as 4.2. */
#define NTRU_ZEPHYR_FROM(major, minor)                                                             \
	(KERNEL_VERSION_NUMBER >= ZEPHYR_VERSION(major, (minor)-1, 99))

#endif /* NTRU_COMPAT_RELEASE_H_ */
