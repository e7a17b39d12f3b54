/* SPDX-License-Identifier: Apache-2.0 */

#define _GNU_SOURCE

#include "host.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/timex.h>
#include <time.h>

int64_t ntru_host_now(void)
{
	struct timespec now = {0};

	/* This clock runs on during a suspend, so sessions still expire on time. */
	clock_gettime(CLOCK_BOOTTIME, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

bool ntru_host_is_synced(void)
{
	struct timex clock = {0};

	/* The kernel raises the error to this when nothing corrects the clock, or someone sets it.
	 */
	return adjtimex(&clock) >= 0 && clock.maxerror < 16000000;
}

int ntru_host_random(void *user, uint8_t *out, size_t len)
{
	(void)user;
	while (len > 0) {
		const ssize_t got = getrandom(out, len, 0);

		if (got < 0 && errno != EINTR) {
			return -EIO;
		}
		if (got > 0) {
			out += got;
			len -= (size_t)got;
		}
	}
	return 0;
}

uint8_t *ntru_host_room(struct ntru_host_bytes *bytes, size_t len)
{
	if (bytes->size - bytes->len < len) {
		const size_t size = 2 * (bytes->len + len);
		uint8_t *data = realloc(bytes->data, size);

		if (data == NULL) {
			return NULL;
		}
		bytes->data = data;
		bytes->size = size;
	}
	return bytes->data + bytes->len;
}
