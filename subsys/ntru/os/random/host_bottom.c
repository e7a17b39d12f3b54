/* SPDX-License-Identifier: Apache-2.0 */

#include "host_bottom.h"

#include <sys/random.h>

/* The most that getentropy() gives. */
#define PIECE 256

int ntru_random_from_host(unsigned char *out, size_t len)
{
	for (size_t done = 0; done < len; done += PIECE) {
		if (getentropy(out + done, len - done < PIECE ? len - done : PIECE) != 0) {
			return -1;
		}
	}
	return 0;
}
