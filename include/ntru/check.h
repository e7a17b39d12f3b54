/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief Marks the functions whose result must be looked at.
 */

#ifndef NTRU_CHECK_H_
#define NTRU_CHECK_H_

/** The function can fail, so the compiler warns of a call that drops its result. */
#ifdef __GNUC__
#define NTRU_MUST_CHECK __attribute__((warn_unused_result))
#else
#define NTRU_MUST_CHECK
#endif

/** Makes such a call, and drops its result on purpose. To GCC, a cast to void is not enough. */
#define NTRU_IGNORE(call) ((void)!(call))

#endif /* NTRU_CHECK_H_ */
