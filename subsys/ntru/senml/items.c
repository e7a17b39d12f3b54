/* SPDX-License-Identifier: Apache-2.0 */

#include "senml/items.h"

#define DEPTH 8
#define BREAK 0xff

static bool advance(struct zcbor_string *rest, uint64_t count)
{
	if (count > rest->len) {
		return false;
	}
	rest->value += count;
	rest->len -= (size_t)count;
	return true;
}

bool senml_take_head(struct zcbor_string *rest, struct senml_head *head)
{
	const uint8_t *bytes = rest->value;

	if (!advance(rest, 1)) {
		return false;
	}

	const unsigned int additional = ZCBOR_ADDITIONAL(bytes[0]);

	*head = (struct senml_head){.type = ZCBOR_MAJOR_TYPE(bytes[0])};
	if (additional <= ZCBOR_VALUE_IN_HEADER) {
		head->argument = additional;
		return true;
	}
	if (additional > ZCBOR_VALUE_IS_8_BYTES) {
		head->indefinite = true;
		return additional == ZCBOR_VALUE_IS_INDEFINITE_LENGTH &&
		       head->type >= ZCBOR_MAJOR_TYPE_BSTR && head->type <= ZCBOR_MAJOR_TYPE_MAP;
	}

	const size_t size = (size_t)1 << (additional - ZCBOR_VALUE_IS_1_BYTE);

	if (!advance(rest, size)) {
		return false;
	}
	for (size_t i = 1; i <= size; i++) {
		head->argument = head->argument << 8 | bytes[i];
	}
	return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it */
static bool skip(struct zcbor_string *rest, unsigned int depth)
{
	struct senml_head head;

	if (depth == 0 || !senml_take_head(rest, &head)) {
		return false;
	}
	if (head.type == ZCBOR_MAJOR_TYPE_TAG) {
		return skip(rest, depth - 1);
	}
	if (head.type < ZCBOR_MAJOR_TYPE_BSTR || head.type > ZCBOR_MAJOR_TYPE_MAP) {
		return true;
	}
	if (head.type <= ZCBOR_MAJOR_TYPE_TSTR && !head.indefinite) {
		return advance(rest, head.argument);
	}
	while (head.indefinite ? rest->len == 0 || rest->value[0] != BREAK : head.argument-- > 0) {
		if (!skip(rest, depth - 1) ||
		    (head.type == ZCBOR_MAJOR_TYPE_MAP && !skip(rest, depth - 1))) {
			return false;
		}
	}
	return advance(rest, head.indefinite);
}

bool senml_is_item(struct zcbor_string cbor)
{
	return skip(&cbor, DEPTH) && cbor.len == 0;
}

bool senml_enter(struct zcbor_string item, zcbor_major_type_t type, struct zcbor_string *inside)
{
	struct senml_head head;

	*inside = item;
	return senml_take_head(inside, &head) && head.type == type;
}

bool senml_next(struct zcbor_string *inside, struct zcbor_string *item)
{
	item->value = inside->value;
	if (!skip(inside, DEPTH)) {
		return false;
	}
	item->len = (size_t)(inside->value - item->value);
	return true;
}
