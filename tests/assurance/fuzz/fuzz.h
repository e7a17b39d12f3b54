/* SPDX-License-Identifier: Apache-2.0 */

/*
 * What the harnesses share. A fuzzer is one or more targets, and an input's first byte picks one.
 * cmocka's assertions abort here, which libFuzzer reports like a crash.
 */

#ifndef TESTS_FUZZ_FUZZ_H_
#define TESTS_FUZZ_FUZZ_H_

#include "unit.h"

#include <stdbool.h>

#include <ntru/ntru.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define LESSER(a, b)    ((a) < (b) ? (a) : (b))

/* What is left of an input. Past its end, numbers read as 0. */
struct input {
	const uint8_t *bytes;
	size_t len;
};

uint8_t take8(struct input *in);
uint16_t take16(struct input *in);
uint32_t take32(struct input *in);

/* Takes `len` bytes, or as many as are left. */
struct input take_bytes(struct input *in, size_t len);

/* Fills `out` with the input's next bytes, and then with zeros. */
void take_into(struct input *in, void *out, size_t len);

/* Alters a message as the input says, and returns its new length, which is at most `size`. */
size_t edit(struct input *in, uint8_t *bytes, size_t len, size_t size);

/* `prepare` runs once, and makes the seeds. `run` must give the same result for the same input. */
#define TARGET(prepare, run)                                                                       \
	__attribute__((constructor)) static void add_##run(void)                                   \
	{                                                                                          \
		add_target(prepare, run);                                                          \
	}

void add_target(void (*prepare)(void), void (*run)(struct input *in));

/* Adds an input to the corpus: the bytes listed, and then `len` more. */
#define SEED(tail, len, ...)                                                                       \
	add_seed((const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}), tail, len)

void add_seed(const uint8_t *head, size_t head_len, const void *tail, size_t tail_len);

/*
 * Memory that lasts for one input. It starts at an odd address, ends where its allocation does, and
 * is full of UNTOUCHED.
 */
#define UNTOUCHED 0xaa

uint8_t *exact(size_t size);
uint8_t *exact_copy(const void *bytes, size_t len);

bool all_are(const void *memory, uint8_t value, size_t len);
bool same_bytes(const void *a, size_t a_len, const void *b, size_t b_len);

/* Whether a buffer from exact() holds no output: each byte is untouched or zero. */
bool is_blank(const uint8_t *buffer, size_t size);

/* Its random source starts afresh with each input. */
extern const struct ntru_ctx context;

#endif /* TESTS_FUZZ_FUZZ_H_ */
