/* SPDX-License-Identifier: Apache-2.0 */

/* NOR flash in memory whose power can fail. It fails the test if a block is written twice. */

#ifndef TESTS_QUEUE_NOR_H_
#define TESTS_QUEUE_NOR_H_

#include "unit.h"

#include <ntru/queue.h>

#define NOR_PAGES_MAX 8
#define NOR_SIZE_MAX  (NOR_PAGES_MAX * 2048)

/* What becomes of the block or page that the flash is working on when its power fails. */
enum tear {
	TEAR_UNTOUCHED,
	TEAR_FIRST_HALF,
	TEAR_LAST_HALF,
	TEAR_SOME_BITS,
	TEAR_COMPLETE,
	TEARS,
};

struct nor {
	struct ntru_queue_flash flash;
	struct prng prng;
	/* Power fails at this step, counted from 1; 0 is never. A step is one block or one erase.
	 */
	uint32_t cut_at;
	enum tear tear;
	bool off;
	/* Worn out: it reports success, and changes nothing. */
	bool ignores_writes;
	bool ignores_erases;
	/* The same for single pages, a bit for each. */
	uint8_t unwritable;
	uint8_t unerasable;
	/* Bits of one cell that no write changes. */
	uint32_t stuck_at;
	uint8_t stuck_bits;

	uint32_t steps;
	uint32_t erases[NOR_PAGES_MAX];
	uint8_t cells[NOR_SIZE_MAX];
};

/* A new chip, all erased. */
void nor_start(struct nor *nor, uint32_t page_size, uint16_t page_count, uint8_t write_block,
	       uint8_t erased);

#endif /* TESTS_QUEUE_NOR_H_ */
