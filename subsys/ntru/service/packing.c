/* SPDX-License-Identifier: Apache-2.0 */

#include "service/packing.h"

#include <errno.h>

/* A mantissa starts with 15 bits, so that most keep their length, and the queue its slot size. */
#define FIRST_BITS 15
#define MORE_BITS  7

/* In a shape, with the type: the content follows the unit. */
#define CONSTANT 0x80

void ntru_room_put(struct room *room, const void *data, size_t len)
{
	if (room->len > room->size || len > room->size - room->len) {
		room->len = room->size + 1;
	} else if (len > 0) {
		memcpy(room->out + room->len, data, len);
		room->len += len;
	}
}

static void put_byte(struct room *room, uint8_t byte)
{
	ntru_room_put(room, &byte, 1);
}

static int length_of(const struct room *room)
{
	return room->len > room->size ? -EMSGSIZE : (int)room->len;
}

static void put_shape(struct room *room, const struct ntru_value *value, uint8_t flags)
{
	const char *unit = value->unit != NULL ? value->unit : "";

	put_byte(room, value->type | flags);
	put_byte(room, (uint8_t)value->exponent);
	ntru_room_put(room, value->name, strlen(value->name) + 1);
	ntru_room_put(room, unit, strlen(unit) + 1);
}

int ntru_pack_shape(const struct ntru_value *values, size_t count, uint8_t *out, size_t size)
{
	struct room room = {out, size, 0};

	for (size_t i = 0; i < count; i++) {
		put_shape(&room, &values[i], 0);
	}
	return length_of(&room);
}

void ntru_pack_count(struct room *room, uint32_t count)
{
	for (; count >> MORE_BITS != 0; count >>= MORE_BITS) {
		put_byte(room, (uint8_t)count | 0x80);
	}
	put_byte(room, (uint8_t)count);
}

static void put_mantissa(struct room *room, int64_t mantissa)
{
	uint64_t rest = mantissa < 0 ? ~((uint64_t)mantissa << 1) : (uint64_t)mantissa << 1;

	put_byte(room, (uint8_t)rest);
	for (rest >>= FIRST_BITS - MORE_BITS; rest >> MORE_BITS != 0; rest >>= MORE_BITS) {
		put_byte(room, (uint8_t)rest | 0x80);
	}
	put_byte(room, (uint8_t)rest);
}

/* The bytes of a value that is kept as its bits; 0 for the others. */
static size_t width_of(uint8_t type)
{
	return type == NTRU_VALUE_DOUBLE_  ? 8
	       : type == NTRU_VALUE_FLOAT_ ? 4
					   : type == NTRU_VALUE_BOOLEAN_;
}

static void put_content(struct room *room, const struct ntru_value *value)
{
	if (value->type == NTRU_VALUE_DECIMAL_) {
		put_mantissa(room, value->number);
	} else if (width_of(value->type) > 0) {
		ntru_room_put(room, &value->number, width_of(value->type));
	} else if (value->len > UINT8_MAX) {
		room->len = room->size + 1;
	} else {
		put_byte(room, (uint8_t)value->len);
		ntru_room_put(room, value->data, value->len);
	}
}

int ntru_pack_content(const struct ntru_value *values, size_t count, uint8_t *out, size_t size)
{
	struct room room = {out, size, 0};

	for (size_t i = 0; i < count; i++) {
		put_content(&room, &values[i]);
	}
	return length_of(&room);
}

void ntru_pack_notes_shape(struct room *room, const struct ntru_value *notes, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const bool is_text = notes[i].type == NTRU_VALUE_TEXT_;

		put_shape(room, &notes[i], is_text ? CONSTANT : 0);
		if (is_text) {
			put_content(room, &notes[i]);
		}
	}
}

void ntru_pack_notes_content(struct room *room, const struct ntru_value *notes, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (notes[i].type != NTRU_VALUE_TEXT_) {
			put_content(room, &notes[i]);
		}
	}
}

const uint8_t *ntru_unpack_bytes(struct packed *from, size_t len)
{
	const uint8_t *taken = from->at;

	if (len > from->len) {
		return NULL;
	}
	from->at += len;
	from->len -= len;
	return taken;
}

bool ntru_unpack_count(struct packed *from, uint32_t *count)
{
	*count = 0;
	for (unsigned int at = 0; at < 32; at += MORE_BITS) {
		const uint8_t *byte = ntru_unpack_bytes(from, 1);

		if (byte == NULL) {
			return false;
		}
		*count |= (uint32_t)(*byte & 0x7f) << at;
		if (*byte < 0x80) {
			return true;
		}
	}
	return false;
}

static const char *take_text(struct packed *from)
{
	const uint8_t *end = memchr(from->at, '\0', from->len);

	return end == NULL ? NULL
			   : (const char *)ntru_unpack_bytes(from, (size_t)(end - from->at) + 1);
}

static bool take_mantissa(struct packed *from, int64_t *mantissa)
{
	const uint8_t *byte = ntru_unpack_bytes(from, 1);
	uint64_t bits = byte != NULL ? *byte : 0;

	for (unsigned int at = FIRST_BITS - MORE_BITS; at < 64; at += MORE_BITS) {
		byte = ntru_unpack_bytes(from, 1);
		if (byte == NULL) {
			return false;
		}
		bits |= (uint64_t)(*byte & 0x7f) << at;
		if (*byte < 0x80) {
			*mantissa = (int64_t)((bits & 1) != 0 ? ~(bits >> 1) : bits >> 1);
			return true;
		}
	}
	return false;
}

bool ntru_unpack_value(struct packed *shape, struct packed *content, struct ntru_value *value)
{
	const uint8_t *head = ntru_unpack_bytes(shape, 2);

	if (head == NULL || (head[0] & ~CONSTANT) > NTRU_VALUE_BYTES_) {
		return false;
	}
	*value = (struct ntru_value){.type = head[0] & (CONSTANT - 1), .exponent = (int8_t)head[1]};
	content = (head[0] & CONSTANT) != 0 ? shape : content;
	value->name = take_text(shape);
	value->unit = take_text(shape);
	if (value->unit == NULL) {
		return false;
	}
	if (value->type == NTRU_VALUE_DECIMAL_) {
		return take_mantissa(content, &value->number);
	}

	const size_t width = width_of(value->type);
	const uint8_t *bytes = ntru_unpack_bytes(content, width > 0 ? width : 1);

	if (bytes != NULL && width > 0) {
		memcpy(&value->number, bytes, width);
	} else if (bytes != NULL) {
		value->len = *bytes;
		value->data = bytes = ntru_unpack_bytes(content, value->len);
	}
	return bytes != NULL;
}

bool ntru_unpack_past(struct packed shape, struct packed *content)
{
	struct ntru_value value;

	while (shape.len > 0) {
		if (!ntru_unpack_value(&shape, content, &value)) {
			return false;
		}
	}
	return true;
}
