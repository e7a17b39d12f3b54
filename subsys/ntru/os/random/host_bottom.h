/* SPDX-License-Identifier: Apache-2.0 */

/* This half is built against the host's C library. */

#ifndef NTRU_OS_RANDOM_HOST_BOTTOM_H_
#define NTRU_OS_RANDOM_HOST_BOTTOM_H_

#include <stddef.h>

/* Returns 0 or -1. */
int ntru_random_from_host(unsigned char *out, size_t len);

#endif /* NTRU_OS_RANDOM_HOST_BOTTOM_H_ */
