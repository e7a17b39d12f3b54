/* SPDX-License-Identifier: Apache-2.0 */

#include "frames.h"

#include <stdbool.h>

#include "unit.h"

#include <sanitizer/asan_interface.h>

static _Alignas(64) uint8_t arena[FRAMES_BYTES];
static size_t starts[FRAMES_MAX];
static size_t used;
static size_t count;
static bool keeping;

/* While this is set, a prologue asks for its frame, and uses the stack only if it gets none. */
extern int __asan_option_detect_stack_use_after_return;

static void *allocate(size_t size)
{
	/* An epilogue clears a flag, to which the last word of its frame points. */
	static uint8_t flag;
	uint8_t *frame = arena + used;

	if (!keeping) {
		return NULL;
	}
	if (size > FRAMES_BYTES - used || count == FRAMES_MAX) {
		abort();
	}
	starts[count++] = used;
	used += size;
	((uint8_t **)(frame + size))[-1] = &flag;
	return frame;
}

/* The linker sends the requests here; see builds.py. */
#define SIZE_CLASS(n)                                                                              \
	void *__wrap___asan_stack_malloc_##n(void)                                                 \
	{                                                                                          \
		return allocate((size_t)64 << (n));                                                \
	}

SIZE_CLASS(0)
SIZE_CLASS(1)
SIZE_CLASS(2)
SIZE_CLASS(3)
SIZE_CLASS(4)
SIZE_CLASS(5)
SIZE_CLASS(6)
SIZE_CLASS(7)
SIZE_CLASS(8)
SIZE_CLASS(9)
SIZE_CLASS(10)

void frames_start(void)
{
	memset(arena, 0, used);
	used = count = 0;
	keeping = true;
	__asan_option_detect_stack_use_after_return = 1;
}

/* A frame's second word lists its variables: a count, then each one's offset, size and name. */
static __attribute__((noinline)) void list_locals(struct frames *copy, size_t start)
{
	char *text = ((char **)(arena + start))[1];

	for (long left = strtol(text, &text, 10); left > 0; left--) {
		struct local *local = &copy->locals[copy->count];

		assert_true(copy->count++ < FRAMES_MAX);
		local->at = start + strtoul(text, &text, 10);
		local->size = strtoul(text, &text, 10);
		local->name_len = (int)strtol(text, &text, 10);
		local->name = text + 1;
		text += 1 + local->name_len;
	}
}

void frames_stop(struct frames *copy)
{
	keeping = false;
	__asan_unpoison_memory_region(arena, used);
	memcpy(copy->bytes, arena, used);
	copy->used = used;
	copy->count = 0;
	for (size_t i = 0; i < count; i++) {
		list_locals(copy, starts[i]);
	}
}
