/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Finds where the items of a CBOR array or map end, so that one which cannot be read does not hide
 * the next. zcbor_any_skip() would follow nesting until the stack is gone.
 */

#ifndef NTRU_SENML_ITEMS_H_
#define NTRU_SENML_ITEMS_H_

#include <stdbool.h>

#include <zcbor_common.h>

/* Whether `cbor` is one well-formed item, nested no more than 8 deep. */
bool senml_is_item(struct zcbor_string cbor);

/* Gives what is inside a well-formed `item`, or returns false if it is not of that `type`. */
bool senml_enter(struct zcbor_string item, zcbor_major_type_t type, struct zcbor_string *inside);

/* Takes the first item off `inside`, or returns false at its end. */
bool senml_next(struct zcbor_string *inside, struct zcbor_string *item);

#endif /* NTRU_SENML_ITEMS_H_ */
