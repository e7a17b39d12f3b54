/* SPDX-License-Identifier: Apache-2.0 */

/*
 * After each step of the tour, and after any one failure in it, no secret is left in the caller's
 * structs, in an output that failed, or in a local buffer of any function that ran.
 */

#include "unit.h"

#include "faults.h"
#include "frames.h"
#include "tour.h"

/* Local variables that no function wipes by name. test_ram.py shows that the stack's wipe does. */
static const char *const left_to_the_stack[] = {
	/* Registers, in effect, of the arithmetic. */
	"bad:",
	"end:",
	"factor:",
	"last:",
	"next:",
	"reader:",
	"starts:",
	"step:",
	"sum:",
	"sums:",
	"v:",
	/* Noise's handshake hash, and tags that are about to be sent. */
	"before:",
	"mac:",
	"notice:",
	"packet:",
};

static struct world {
	struct tour before;
	struct tour after;
	struct tour hidden;
	struct frames frames;
} worlds[2];

/* Whether each world has published four bytes around `at`. */
static bool is_public(const uint8_t *const bytes[2], size_t size, size_t at)
{
	for (size_t from = at < 3 ? 0 : at - 3; from <= at && from + 4 <= size; from++) {
		bool known = true;

		for (size_t i = 0; i < 2 && known; i++) {
			uint32_t word;

			memcpy(&word, bytes[i] + from, sizeof(word));
			memcpy(&tour.known, &worlds[i].after.known, sizeof(tour.known));
			known = tour_is_known(word);
		}
		if (known) {
			return true;
		}
	}
	return false;
}

/* The offset of the first byte that depends on a secret, or `size`. */
static size_t find_secret(const void *one, const void *other, size_t size)
{
	const uint8_t *const bytes[2] = {one, other};

	for (size_t at = 0; at < size && memcmp(bytes[0] + at, bytes[1] + at, size - at) != 0;
	     at++) {
		while (bytes[0][at] == bytes[1][at]) {
			at++;
		}
		if (!is_public(bytes, size, at)) {
			return at;
		}
	}
	return size;
}

static bool is_left_to_the_stack(const struct local *local)
{
	for (size_t i = 0; i < sizeof(left_to_the_stack) / sizeof(left_to_the_stack[0]); i++) {
		if (strncmp(local->name, left_to_the_stack[i], strlen(left_to_the_stack[i])) == 0) {
			return true;
		}
	}
	return false;
}

/* Takes the step in both worlds. `held` is what the one before it holds. */
static void check(const struct tour_step *step, unsigned int held, unsigned int fault)
{
	const struct frames *one = &worlds[0].frames;
	const struct frames *other = &worlds[1].frames;

	for (struct world *world = worlds; world != worlds + 2; world++) {
		memcpy(&tour, &world->before, sizeof(tour));
		faults_arm(fault);
		frames_start();

		const int result = tour_call(step);

		frames_stop(&world->frames);

		const bool as_usual = tour_finish(step, result);

		if (fault == 0 && !as_usual) {
			fail_msg("%s returned %d", step->name, result);
		}
		memcpy(&world->after, &tour, sizeof(tour));
		if (fault == 0) {
			tour_hide(step->flags);
		} else {
			/*
			 * A failure ends a stream. A session stays live, with its ticket, if only
			 * its answer is lost.
			 */
			tour_hide((step->flags & (as_usual ? ~0U : LIVE | KEPT_TICKET)) |
				  (held & ~(OUT | POST | STREAM)));
		}
		memcpy(&world->hidden, &tour, sizeof(tour));
	}

	const size_t at = find_secret(&worlds[0].hidden, &worlds[1].hidden, sizeof(tour));

	if (at != sizeof(tour)) {
		fail_msg("%s with fault %u leaves a secret at byte %zu of the tour", step->name,
			 fault, at);
	}
	assert_int_equal(one->used, other->used); /* or one seed needs a retry: take another */
	for (const struct local *local = one->locals; local != one->locals + one->count; local++) {
		if (!is_left_to_the_stack(local) &&
		    find_secret(one->bytes + local->at, other->bytes + local->at, local->size) !=
			    local->size) {
			fail_msg("%s with fault %u leaves a secret in %.*s", step->name, fault,
				 local->name_len, local->name);
		}
	}
}

/* In each step, up to `faults` calls fail in turn: the first, the last, and others evenly. */
static void go_round(const char *set, unsigned int faults)
{
	unsigned int held = 0;
	size_t locals = 0;

	for (uint32_t i = 0; i < 2; i++) {
		tour_start(set, 1 + i);
		faults_attach(&tour.ctx);
		memcpy(&worlds[i].after, &tour, sizeof(tour));
	}
	for (const struct tour_step *step = NULL; (step = tour_next(step)) != NULL;) {
		for (size_t i = 0; i < 2; i++) {
			memcpy(&worlds[i].before, &worlds[i].after, sizeof(tour));
		}
		check(step, held, 0);
		locals += worlds[0].frames.count;

		const unsigned int calls = faults_calls();
		const unsigned int tries = calls < faults ? calls : faults;

		for (unsigned int i = 0; i < tries; i++) {
			check(step, held, calls - (i == 0 ? 0 : i * (calls - 1) / (tries - 1)));
		}
		if (tries > 0) {
			check(step, held, 0);
		}
		held = step->flags;
	}
	assert_true(locals > 1000);
}

TEST(ntruencrypt_leaves_no_secret)
{
	go_round("ees401ep2", 100);
}

TEST(sntrup_leaves_no_secret)
{
	go_round("sntrup653", 6);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(ntruencrypt_leaves_no_secret),
		cmocka_unit_test(sntrup_leaves_no_secret),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
