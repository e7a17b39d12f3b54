/* SPDX-License-Identifier: Apache-2.0 */

/* The three operations on fixed inputs, for the shell. One call runs at a time; others wait. */

#ifndef NTRU_OS_SELFTEST_H_
#define NTRU_OS_SELFTEST_H_

#include <stdint.h>

#include <ntru/engine.h>

#define NTRU_OPS (NTRU_OP_DECRYPT + 1)

/*
 * Makes a key, encrypts, decrypts, and has an altered ciphertext refused. Returns NULL if every
 * answer is the known one, and otherwise names the first step that failed. `cycles` is by ntru_op.
 */
const char *ntru_selftest(const struct ntru_set *set, uint64_t cycles[NTRU_OPS]);

#endif /* NTRU_OS_SELFTEST_H_ */
