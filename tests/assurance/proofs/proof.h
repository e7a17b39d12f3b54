/* SPDX-License-Identifier: Apache-2.0 */

/* The words of a proof. docs/internals/assurance.md explains the method. */

#ifndef TESTS_PROOF_H_
#define TESTS_PROOF_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#ifndef PROVING
/* CBMC has these built in. The linter needs to be told. */
void __CPROVER_assume(bool condition);
void __CPROVER_assert(bool condition, const char *text);
bool __CPROVER_r_ok(const void *memory, size_t len);
bool __CPROVER_w_ok(const void *memory, size_t len);
bool __CPROVER_DYNAMIC_OBJECT(const void *memory);
void __CPROVER_havoc_object(void *memory);
#endif

#define ASSUME(condition)      __CPROVER_assume(condition)
#define CLAIM(condition, text) __CPROVER_assert(condition, text)
#define READABLE(memory, len)  CLAIM(__CPROVER_r_ok(memory, len), "readable: " #memory)
#define WRITABLE(memory, len)  CLAIM(__CPROVER_w_ok(memory, len), "writable: " #memory)

/* Gives every value to the whole object that `memory` points into. */
#define SCRAMBLE(memory) __CPROVER_havoc_object(memory)

/* Some run must get here with the condition true, or the assumptions have excluded too much. */
#define REACH(condition, text) __CPROVER_assert(!(condition), "reach: " text)

/* To CBMC a function with such a name, and no body, returns every value. */
bool nondet_bool(void);
uint8_t nondet_u8(void);
uint32_t nondet_u32(void);
size_t nondet_size(void);
int nondet_int(void);

/* Far above every limit of the formats, and within what CBMC's 32-bit pointers can address. */
#define LONGEST_BUFFER UINT32_C(100000)

static inline size_t any_length(void)
{
	const size_t len = nondet_size();

	ASSUME(len <= LONGEST_BUFFER);
	return len;
}

/* Exactly `len` bytes, of any value. */
static inline void *any_bytes(size_t len)
{
	return malloc(len);
}

/* 0, or a negative errno value. */
static inline int any_status(void)
{
	const int status = nondet_int();

	ASSUME(status <= 0);
	return status;
}

#endif /* TESTS_PROOF_H_ */
