/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief Reading the named values of a command.
 *
 * @code
 * static int set(void *user, const struct ntru_value *values, size_t count)
 * {
 *         int64_t seconds;
 *
 *         if (count != 1 || !ntru_value_is(&values[0], "interval")) {
 *                 return -ENOTSUP;
 *         }
 *         if (ntru_value_get_integer(&values[0], 1, 86400, &seconds) != 0) {
 *                 return -EINVAL;
 *         }
 *         interval = K_SECONDS(seconds);
 *         return 0;
 * }
 * @endcode
 *
 * These functions are for the values that ntru_node_config::set is given, which last for that call.
 * After a failure the result is untouched. docs/reference/commands.md has the rest.
 */

#ifndef NTRU_COMMAND_H_
#define NTRU_COMMAND_H_

#include <ntru/check.h>
#include <ntru/value.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The most values in one command. */
#define NTRU_COMMAND_VALUES_MAX 8

/** @return Whether @p value has this name. */
bool ntru_value_is(const struct ntru_value *value, const char *name);

/** @retval -EINVAL It is no whole number from @p min to @p max. */
NTRU_MUST_CHECK int ntru_value_get_integer(const struct ntru_value *value, int64_t min, int64_t max,
					   int64_t *integer);

/**
 * Round a number to a multiple of 10 ^ @p exponent. With -2, 21.5 gives 2150.
 *
 * @retval -EINVAL It is no number, or the result does not fit.
 */
NTRU_MUST_CHECK int ntru_value_get_fixed(const struct ntru_value *value, int8_t exponent,
					 int64_t *mantissa);

/** @retval -EINVAL It is no number, or is too large for a `float`. */
NTRU_MUST_CHECK int ntru_value_get_float(const struct ntru_value *value, float *number);

/** @retval -EINVAL It is neither true nor false. */
NTRU_MUST_CHECK int ntru_value_get_boolean(const struct ntru_value *value, bool *truth);

/** @return Its UTF-8 text, which ends with a NUL; or NULL if it is no text. */
const char *ntru_value_get_text(const struct ntru_value *value);

#ifdef __cplusplus
}
#endif

#endif /* NTRU_COMMAND_H_ */
