/* SPDX-License-Identifier: Apache-2.0 */

/* libFuzzer's entry points, and the memory and randomness of one input. */

#include "fuzz.h"

#include <stdio.h>

#define SEEDS_FLAG "--seeds="

static struct {
	void (*prepare)(void);
	void (*run)(struct input *in);
} targets[8];
static size_t target_count;

static const char *seed_folder;
static size_t preparing;

static uint8_t **allocations;
static size_t allocation_count;
static size_t allocation_room;

static struct ntru_workspace workspace;
static struct prng chance;

const struct ntru_ctx context = {&workspace, prng_fill, &chance, NULL};

void add_target(void (*prepare)(void), void (*run)(struct input *in))
{
	assert_true(target_count < COUNT_OF(targets));
	targets[target_count].prepare = prepare;
	targets[target_count++].run = run;
}

void add_seed(const uint8_t *head, size_t head_len, const void *tail, size_t tail_len)
{
	static unsigned int count;
	char path[4096];

	if (seed_folder == NULL) {
		return;
	}
	snprintf(path, sizeof(path), "%s/seed-%u", seed_folder, count++);

	FILE *file = fopen(path, "wb");

	assert_non_null(file);
	fputc((int)preparing, file);
	fwrite(head, 1, head_len, file);
	if (tail_len > 0) {
		fwrite(tail, 1, tail_len, file);
	}
	assert_int_equal(fclose(file), 0);
}

uint8_t *exact(size_t size)
{
	if (allocation_count == allocation_room) {
		allocation_room += 1024;
		allocations = realloc(allocations, allocation_room * sizeof(*allocations));
	}

	uint8_t *memory = memset(malloc(size + 1), UNTOUCHED, size + 1);

	allocations[allocation_count++] = memory;
	return memory + 1;
}

uint8_t *exact_copy(const void *bytes, size_t len)
{
	return memcpy(exact(len), bytes, len);
}

static void free_all(void)
{
	while (allocation_count > 0) {
		free(allocations[--allocation_count]);
	}
}

bool all_are(const void *memory, uint8_t value, size_t len)
{
	const uint8_t *bytes = memory;

	return len == 0 || (bytes[0] == value && memcmp(bytes, bytes + 1, len - 1) == 0);
}

bool same_bytes(const void *a, size_t a_len, const void *b, size_t b_len)
{
	return a_len == b_len && memcmp(a, b, a_len) == 0;
}

bool is_blank(const uint8_t *buffer, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		if (buffer[i] != UNTOUCHED && buffer[i] != 0) {
			return false;
		}
	}
	return true;
}

/* libFuzzer leaves flags with two dashes to us. */
int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
	setenv("CMOCKA_TEST_ABORT", "1", 1);
	for (int i = 1; i < *argc; i++) {
		if (strncmp((*argv)[i], SEEDS_FLAG, strlen(SEEDS_FLAG)) == 0) {
			seed_folder = (*argv)[i] + strlen(SEEDS_FLAG);
		}
	}
	for (preparing = 0; preparing < target_count; preparing++) {
		targets[preparing].prepare();
	}
	free_all();
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct input in = {data, size};

	chance.state = 1;
	targets[take8(&in) % target_count].run(&in);
	free_all();
	return 0;
}
