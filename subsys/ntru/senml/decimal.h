/* SPDX-License-Identifier: Apache-2.0 */

/* Numbers as JSON text, with neither printf nor floating-point arithmetic. */

#ifndef NTRU_SENML_DECIMAL_H_
#define NTRU_SENML_DECIMAL_H_

#include <stdbool.h>
#include <stdint.h>

#define DECIMAL_TEXT_SIZE 32

/* magnitude * 10^exponent */
struct decimal {
	uint64_t magnitude;
	int16_t exponent;
	bool negative;
};

/*
 * Converts the bits of an IEEE 754 number of 2, 4 or 8 bytes to the shortest decimal that reads
 * back as the same number at that width. A whole number below 2^32 stays exact: it may be a count
 * or a time, which encoders put in the narrowest float that holds it. Returns false for NaN and the
 * infinities.
 */
bool decimal_from_float(struct decimal *number, uint64_t bits, unsigned int bytes);

/* Writes the exact value, with a NUL. */
void decimal_format(const struct decimal *number, char text[DECIMAL_TEXT_SIZE]);

#endif /* NTRU_SENML_DECIMAL_H_ */
