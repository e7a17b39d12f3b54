/* SPDX-License-Identifier: Apache-2.0 */

/* Flash of any geometry, whose power can fail. It fails the test if one of its rules is broken. */

#ifndef TESTS_STORE_CHIP_H_
#define TESTS_STORE_CHIP_H_

#include "unit.h"

#include "store/flash.h"

#define KB(count)        ((uint32_t)(count)*1024)
#define CHIP_SIZE_MAX    KB(640)
#define CHIP_SECTORS_MAX 1536

struct geometry {
	const char *name;
	struct {
		uint32_t size;
		uint32_t count;
	} sectors[3];
	uint8_t write_block;
	uint8_t erased;
	/* How often a block may be written between erases; 0 for memory with no erase. */
	uint8_t writes;
	bool has_ecc;
	/* Zeros may be written over anything. */
	bool takes_zeros;
	/* So many more sectors follow, for secrets. */
	uint32_t slots;
};

/* What becomes of the block or sector that the chip is working on when its power fails. */
enum tear {
	TEAR_UNTOUCHED,
	TEAR_FIRST_HALF,
	TEAR_LAST_HALF,
	TEAR_SOME_BITS,
	TEAR_ALMOST, /* a write is whole; an erase reads blank, but would not hold data */
	TEARS,
};

struct chip {
	const struct geometry *geometry;
	struct ntru_flash flash;
	struct ntru_flash vault;
	struct prng prng;
	/* Power fails at this step, counted from 1; 0 is never. A step is a write, or one sector.
	 */
	uint32_t cut_at;
	enum tear tear;
	bool off;
	/* In this range it reports success, and changes nothing. */
	uint32_t worn_from;
	uint32_t worn_to;
	bool ignores_writes;
	bool ignores_erases;
	/* Every read fails after so many more, unless it is 0. */
	uint32_t reads_left;

	uint32_t steps;
	uint32_t bytes_read;
	uint32_t erases[CHIP_SECTORS_MAX];
	uint8_t cells[CHIP_SIZE_MAX];
	uint8_t states[CHIP_SIZE_MAX]; /* of each write block */
};

/* A new chip, all erased. */
void chip_start(struct chip *chip, const struct geometry *geometry);

/* Copies only what the geometry uses. The copy is of use only for copying back. */
void chip_copy(struct chip *to, const struct chip *from);

/* As a programmer does it: erases the first sectors, and writes them. */
void chip_program(struct chip *chip, const uint8_t *image, size_t len);

/* Flips a bit, which with ECC makes its block unreadable. */
void chip_decay(struct chip *chip, uint32_t offset, uint8_t bit);

bool chip_holds(const struct chip *chip, const uint8_t *bytes, size_t len);

/* In the partition, without the vault. */
uint32_t chip_most_erases(const struct chip *chip);

#endif /* TESTS_STORE_CHIP_H_ */
