/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief One named value of a reading.
 *
 * @code
 * const struct ntru_value values[] = {
 *         NTRU_NUMBER("moisture", "/", 0.31f),
 *         NTRU_FIXED("temperature", "Cel", 2150, -2),
 *         NTRU_TEXT("state", "dry"),
 * };
 * @endcode
 *
 * A name has letters, digits and `- : . / _`. A unit is one of SenML's (RFC 8428 and 8798), or
 * NULL. A value only points to its name, unit, text and bytes. None of this does floating-point
 * arithmetic.
 */

#ifndef NTRU_VALUE_H_
#define NTRU_VALUE_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/** @cond INTERNAL */

enum ntru_value_type_ {
	NTRU_VALUE_DECIMAL_,
	NTRU_VALUE_FLOAT_,
	NTRU_VALUE_DOUBLE_,
	NTRU_VALUE_BOOLEAN_,
	NTRU_VALUE_TEXT_,
	NTRU_VALUE_BYTES_,
};

/** @endcond */

/** Make one with the macros below. */
struct ntru_value {
	/** @cond INTERNAL */
	const char *name;
	const char *unit;
	int64_t number; /* a mantissa, a truth, or the bits of a float */
	int8_t exponent;
	uint8_t type;
	const void *data;
	size_t len;
	/** @endcond */
};

/** @cond INTERNAL */

static inline struct ntru_value ntru_number_(const char *name, const char *unit, int64_t number,
					     int8_t exponent, enum ntru_value_type_ type)
{
	const struct ntru_value value = {name, unit, number, exponent, (uint8_t)type, NULL, 0};

	return value;
}

static inline struct ntru_value ntru_string_(const char *name, const void *data, size_t len,
					     enum ntru_value_type_ type)
{
	const struct ntru_value value = {name, NULL, 0, 0, (uint8_t)type, data, len};

	return value;
}

static inline struct ntru_value ntru_text_(const char *name, const char *text)
{
	/* NULL gets a length, so that it is refused and not sent as empty text. */
	return ntru_string_(name, text, text != NULL ? strlen(text) : 1, NTRU_VALUE_TEXT_);
}

static inline struct ntru_value ntru_integer_(const char *name, const char *unit, int64_t number)
{
	return ntru_number_(name, unit, number, 0, NTRU_VALUE_DECIMAL_);
}

static inline struct ntru_value ntru_float_(const char *name, const char *unit, float number)
{
	uint32_t bits;

	memcpy(&bits, &number, sizeof(bits));
	return ntru_number_(name, unit, bits, 0, NTRU_VALUE_FLOAT_);
}

static inline struct ntru_value ntru_double_(const char *name, const char *unit, double number)
{
	int64_t bits = 0;

	memcpy(&bits, &number, sizeof(number));
	return ntru_number_(name, unit, bits, 0,
			    sizeof(number) == sizeof(bits) ? NTRU_VALUE_DOUBLE_
							   : NTRU_VALUE_FLOAT_);
}

/* Above INT64_MAX a number loses its last digit, and does not turn negative. */
static inline struct ntru_value ntru_unsigned_(const char *name, const char *unit, uint64_t number)
{
	return number >> 63 == 0
		       ? ntru_integer_(name, unit, (int64_t)number)
		       : ntru_number_(name, unit, (int64_t)(number / 10), 1, NTRU_VALUE_DECIMAL_);
}

#ifdef __cplusplus
extern "C++" {
template <typename T>
static inline struct ntru_value ntru_any_(const char *name, const char *unit, T number)
{
	return number > 0 ? ntru_unsigned_(name, unit, (uint64_t)number)
			  : ntru_integer_(name, unit, (int64_t)number);
}

static inline struct ntru_value ntru_any_(const char *name, const char *unit, float number)
{
	return ntru_float_(name, unit, number);
}

static inline struct ntru_value ntru_any_(const char *name, const char *unit, double number)
{
	return ntru_double_(name, unit, number);
}

static inline struct ntru_value ntru_any_(const char *name, const char *unit, long double number)
{
	return ntru_double_(name, unit, (double)number);
}
}
#define NTRU_MAKER_(number) ntru_any_
#else
/* clang-format off */
#define NTRU_MAKER_(number)                                                                        \
	__extension__ _Generic((number),                                                           \
		float: ntru_float_,                                                                \
		double: ntru_double_,                                                              \
		long double: ntru_double_,                                                         \
		unsigned long: ntru_unsigned_,                                                     \
		unsigned long long: ntru_unsigned_,                                                \
		default: ntru_integer_)
/* clang-format on */
#endif

/** @endcond */

/** An integer, a `float` or a `double`, by the type of @p number. */
#define NTRU_NUMBER(name, unit, number) (NTRU_MAKER_(number)(name, unit, number))

/** A fixed-point number, @p mantissa × 10 ^ @p exponent: 21.50 is 2150 and -2. */
#define NTRU_FIXED(name, unit, mantissa, exponent)                                                 \
	ntru_number_(name, unit, mantissa, exponent, NTRU_VALUE_DECIMAL_)

/** True or false. */
#define NTRU_BOOLEAN(name, truth) ntru_number_(name, NULL, (truth) ? 1 : 0, 0, NTRU_VALUE_BOOLEAN_)

/** Text in UTF-8, which ends with a NUL. */
#define NTRU_TEXT(name, text) ntru_text_(name, text)

/** Any @p len bytes. A gateway gives them out in base64url. */
#define NTRU_BYTES(name, data, len) ntru_string_(name, data, len, NTRU_VALUE_BYTES_)

#endif /* NTRU_VALUE_H_ */
