/* SPDX-License-Identifier: Apache-2.0 */

/* What both directions know of SenML: its CBOR labels and its names (RFC 8428, 6 and 4.5.1). */

#ifndef NTRU_SENML_LABELS_H_
#define NTRU_SENML_LABELS_H_

#include <stdbool.h>
#include <stdint.h>

enum senml_label {
	SENML_BASE_SUM = -6,
	SENML_BASE_VALUE = -5,
	SENML_BASE_UNIT = -4,
	SENML_BASE_TIME = -3,
	SENML_BASE_NAME = -2,
	SENML_BASE_VERSION = -1,
	SENML_NAME = 0,
	SENML_UNIT = 1,
	SENML_VALUE = 2,
	SENML_STRING_VALUE = 3,
	SENML_BOOLEAN_VALUE = 4,
	SENML_SUM = 5,
	SENML_TIME = 6,
	SENML_UPDATE_TIME = 7,
	SENML_DATA_VALUE = 8,
};

/* The CBOR tag of [exponent, mantissa]. */
#define SENML_DECIMAL_FRACTION 4

static inline bool senml_name_character(uint8_t c)
{
	/* From '-' to ':' are - . / 0-9 : */
	return (c >= '-' && c <= ':') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') ||
	       c == '_';
}

#endif /* NTRU_SENML_LABELS_H_ */
