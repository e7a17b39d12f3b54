/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A reading in two parts, so that the queue's flash takes only what changes: its shape, which is
 * the names, units and types, and its content. docs/reference/queue.md has both formats.
 */

#ifndef NTRU_SERVICE_PACKING_H_
#define NTRU_SERVICE_PACKING_H_

#include <ntru/value.h>

/* What is left to read. */
struct packed {
	const uint8_t *at;
	size_t len;
};

/* Each takes valid values, and returns the length or -EMSGSIZE. */
int ntru_pack_shape(const struct ntru_value *values, size_t count, uint8_t *out, size_t size);
int ntru_pack_content(const struct ntru_value *values, size_t count, uint8_t *out, size_t size);

/* Takes the next value off both. It points into them. Returns false if they do not hold one. */
bool ntru_unpack_value(struct packed *shape, struct packed *content, struct ntru_value *value);

#endif /* NTRU_SERVICE_PACKING_H_ */
