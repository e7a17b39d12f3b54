/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Finds where the items of a CBOR array or map end, so that one which cannot be read does not hide
 * the next. zcbor_any_skip() would follow nesting until the stack is gone. And in
 * zcbor 0.8, an image that writes shortest forms can read no others.
 */

#ifndef NTRU_SENML_ITEMS_H_
#define NTRU_SENML_ITEMS_H_

#include <stdbool.h>

#include <zcbor_common.h>

struct senml_head {
	zcbor_major_type_t type;
	bool indefinite;
	uint64_t argument; /* a value, a length, a tag, or the bits of a float */
};

/* Takes the head of its first item off `rest`, whether or not that is in its shortest form. */
bool senml_take_head(struct zcbor_string *rest, struct senml_head *head);

/* Whether `cbor` is one well-formed item, nested no more than 8 deep. */
bool senml_is_item(struct zcbor_string cbor);

/* Gives what is inside a well-formed `item`, or returns false if it is not of that `type`. */
bool senml_enter(struct zcbor_string item, zcbor_major_type_t type, struct zcbor_string *inside);

/* Takes the first item off `inside`, or returns false at its end. */
bool senml_next(struct zcbor_string *inside, struct zcbor_string *item);

#endif /* NTRU_SENML_ITEMS_H_ */
