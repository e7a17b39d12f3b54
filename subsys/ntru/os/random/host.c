/* SPDX-License-Identifier: Apache-2.0 */

/* Randomness for native_sim, whose own generator is predictable. */

#include <errno.h>

#include <ntru/zephyr.h>

#include "base/wipe.h"
#include "os/random/host_bottom.h"

int ntru_random(void *user, uint8_t *out, size_t len)
{
	ARG_UNUSED(user);
	if (ntru_random_from_host(out, len) != 0) {
		ntru_wipe(out, len);
		return -EIO;
	}
	return 0;
}
