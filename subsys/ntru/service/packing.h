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

/* A shape, and content that fits it. */
struct packed_reading {
	struct packed shape;
	struct packed content;
};

/* Where to write. */
struct room {
	uint8_t *out;
	size_t size;
	size_t len; /* above the size once something has not fitted */
};

void ntru_room_put(struct room *room, const void *data, size_t len);

/* Seven bits to a byte, the lowest first. */
void ntru_pack_count(struct room *room, uint32_t count);

/* For notes, whose text seldom changes, and so is part of their shape. */
void ntru_pack_notes_shape(struct room *room, const struct ntru_value *notes, size_t count);
void ntru_pack_notes_content(struct room *room, const struct ntru_value *notes, size_t count);

/* Each takes valid values, and returns the length or -EMSGSIZE. */
int ntru_pack_shape(const struct ntru_value *values, size_t count, uint8_t *out, size_t size);
int ntru_pack_content(const struct ntru_value *values, size_t count, uint8_t *out, size_t size);

/* Takes the next value off both. It points into them. Returns false if they do not hold one. */
bool ntru_unpack_value(struct packed *shape, struct packed *content, struct ntru_value *value);

/* Takes all values of a shape off `content`. Returns false if it does not hold them. */
bool ntru_unpack_past(struct packed shape, struct packed *content);

/* These fail with NULL and false. */
const uint8_t *ntru_unpack_bytes(struct packed *from, size_t len);
bool ntru_unpack_count(struct packed *from, uint32_t *count);

#endif /* NTRU_SERVICE_PACKING_H_ */
