/* SPDX-License-Identifier: Apache-2.0 */

/* What raw.py needs besides the core: its sets and sizes, and random bytes from a tape. */

#include <errno.h>

#include "sntrup/sntrup.h"

struct tape {
	const uint8_t *at;
	size_t left;
};

const struct ntru_sntrup_set *raw_set(size_t p);
size_t raw_work_size(size_t p);
ntru_random_fn raw_player(void);
struct tape *raw_tape(const uint8_t *bytes, size_t len);
size_t raw_tape_left(void);

static struct tape tape;

static int play(void *user, uint8_t *out, size_t len)
{
	struct tape *from = user;

	if (len > from->left) {
		return -ENOSPC;
	}
	for (from->left -= len; len > 0; len--) {
		*out++ = *from->at++;
	}
	return 0;
}

const struct ntru_sntrup_set *raw_set(size_t p)
{
	return p == 653 ? &ntru_parameters_SNTRUP653 : &ntru_parameters_SNTRUP761;
}

size_t raw_work_size(size_t p)
{
	return NTRU_SNTRUP_WORK_SIZE_(p);
}

ntru_random_fn raw_player(void)
{
	return play;
}

struct tape *raw_tape(const uint8_t *bytes, size_t len)
{
	tape.at = bytes;
	tape.left = len;
	return &tape;
}

size_t raw_tape_left(void)
{
	return tape.left;
}
