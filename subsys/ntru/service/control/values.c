/* SPDX-License-Identifier: Apache-2.0 */

/* A command's numbers are all decimal, as their sender wrote them. */

#include <ntru/command.h>

#include <errno.h>
#include <float.h>

bool ntru_value_is(const struct ntru_value *value, const char *name)
{
	return strcmp(value->name, name) == 0;
}

/* Multiplies by 10 ^ `steps`, if that is above 0. Returns false if the result does not fit. */
static bool scale_up(int64_t *number, int steps)
{
	for (; steps > 0; steps--) {
		if (*number > INT64_MAX / 10 || *number < INT64_MIN / 10) {
			return false;
		}
		*number *= 10;
	}
	return true;
}

int ntru_value_get_integer(const struct ntru_value *value, int64_t min, int64_t max,
			   int64_t *integer)
{
	int64_t number = value->number;

	/* A gateway sends no whole number with a negative exponent. */
	if (value->type != NTRU_VALUE_DECIMAL_ || value->exponent < 0 ||
	    !scale_up(&number, value->exponent) || number < min || number > max) {
		return -EINVAL;
	}
	*integer = number;
	return 0;
}

int ntru_value_get_fixed(const struct ntru_value *value, int8_t exponent, int64_t *mantissa)
{
	int64_t number = value->number;
	int64_t last_digit = 0;

	if (value->type != NTRU_VALUE_DECIMAL_ || !scale_up(&number, value->exponent - exponent)) {
		return -EINVAL;
	}
	for (int steps = exponent - value->exponent; steps > 0; steps--) {
		last_digit = number % 10;
		number /= 10;
	}
	*mantissa = number + last_digit / 5;
	return 0;
}

int ntru_value_get_float(const struct ntru_value *value, float *number)
{
	double power = 1;

	if (value->type != NTRU_VALUE_DECIMAL_) {
		return -EINVAL;
	}
	for (int steps = value->exponent < 0 ? -value->exponent : +value->exponent; steps > 0;
	     steps--) {
		power *= 10;
	}

	const double result =
		value->exponent < 0 ? (double)value->number / power : (double)value->number * power;

	if (result > (double)FLT_MAX || result < -(double)FLT_MAX) {
		return -EINVAL;
	}
	*number = (float)result;
	return 0;
}

int ntru_value_get_boolean(const struct ntru_value *value, bool *truth)
{
	if (value->type != NTRU_VALUE_BOOLEAN_) {
		return -EINVAL;
	}
	*truth = value->number != 0;
	return 0;
}

const char *ntru_value_get_text(const struct ntru_value *value)
{
	return value->type == NTRU_VALUE_TEXT_ ? value->data : NULL;
}
