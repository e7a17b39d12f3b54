/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Keeps every local array and struct as its function left it. AddressSanitizer can put those in
 * frames outside the stack. Here no such frame is used twice, and wiping the stack reaches none.
 */

#ifndef TESTS_RESIDUE_FRAMES_H_
#define TESTS_RESIDUE_FRAMES_H_

#include <stddef.h>
#include <stdint.h>

#define FRAMES_BYTES (8 << 20)
#define FRAMES_MAX   20000

struct local {
	const char *name; /* with its line, as in "key:51", and no zero after it */
	int name_len;
	size_t at; /* in `bytes` */
	size_t size;
};

struct frames {
	_Alignas(64) uint8_t bytes[FRAMES_BYTES];
	size_t used;
	struct local locals[FRAMES_MAX];
	size_t count;
};

void frames_start(void);

/* Copies out all frames since the start. */
void frames_stop(struct frames *copy);

#endif /* TESTS_RESIDUE_FRAMES_H_ */
