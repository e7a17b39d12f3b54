/* SPDX-License-Identifier: Apache-2.0 */

/* A hash, a cipher, a random source and an engine that do their work, and then report a failure. */

#ifndef TESTS_RESIDUE_FAULTS_H_
#define TESTS_RESIDUE_FAULTS_H_

#include <ntru/ntru.h>

/* Call number `at` from now on fails, counting from 1 over all four. With 0, none does. */
void faults_arm(unsigned int at);

/* How many calls there have been since. */
unsigned int faults_calls(void);

/* Gives a context the engine, and puts its random source behind the failing one. */
void faults_attach(struct ntru_ctx *ctx);

#endif /* TESTS_RESIDUE_FAULTS_H_ */
