/* SPDX-License-Identifier: Apache-2.0 */

/*
 * What both ends know of a batch: readings without their names, which the gateway keeps in a
 * dictionary. docs/internals/protocol.md has the format.
 */

#ifndef NTRU_SERVICE_BATCH_H_
#define NTRU_SERVICE_BATCH_H_

#include <stdbool.h>
#include <stdint.h>

#define BATCH_READINGS_MAX 32
#define BATCH_NOTES_MAX    8
#define BATCH_ENTRIES      7
#define BATCH_NAMES_SIZE   384
/* An entry's length and CRC-32, by which a node knows it. */
#define BATCH_DIGEST_SIZE 5

/* The first byte: how many entries the batch builds on, and a bit that each ack flips. */
#define BATCH_KEPT 0x07
#define BATCH_TURN 0x80

/* The first byte of an item: the entry of its values, or none for a new entry; and of its notes. */
#define ITEM_ENTRY       0x07
#define ITEM_NO_ENTRY    BATCH_ENTRIES
#define ITEM_NOTES_SHIFT 3
#define ITEM_NUMBERS     0x40
#define ITEM_DROPPED     0x80

/* Those of a reading. The next one tells only what differs. */
struct batch_numbers {
	uint32_t boot;
	uint32_t sequence;
	uint32_t dropped;
};

/* Ages, plus one so that unknown is 0. Each is expected to go on as the last two did. */
struct batch_ages {
	uint32_t last;
	uint32_t step;
	bool has_last;
};

static inline uint32_t batch_expected_age(const struct batch_ages *ages)
{
	return ages->last + ages->step;
}

static inline void batch_note_age(struct batch_ages *ages, uint32_t age)
{
	ages->step = ages->has_last ? age - ages->last : 0;
	ages->last = age;
	ages->has_last = true;
}

/* So that small differences of either sign are small numbers. */
static inline uint32_t batch_fold(uint32_t difference)
{
	return difference << 1 ^ (0 - (difference >> 31));
}

static inline uint32_t batch_unfold(uint32_t folded)
{
	return folded >> 1 ^ (0 - (folded & 1));
}

#endif /* NTRU_SERVICE_BATCH_H_ */
