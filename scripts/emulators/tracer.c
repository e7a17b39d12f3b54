/* SPDX-License-Identifier: Apache-2.0 */

/* Unicorn hooks for machine.py. In Python they would take minutes on the slower peers. */

#include <stdint.h>

#define FLASH_SIZE (1024 * 1024) /* from address 0 */
#define BLOCKS     32768
#define STAGES     8
#define DEPTH      32

/* One straight run of instructions, counted apart for each stage that it ran in. */
struct block {
	uint32_t address;
	uint32_t size;
	uint32_t runs[STAGES];
	uint32_t fell_through[STAGES];
	uint32_t split[STAGES]; /* the further bus accesses that misaligned ones took */
};

/* Entering a marked function starts its stage, which lasts until that call returns. */
struct frame {
	uint32_t return_address;
	uint32_t stage;
};

struct tracer {
	uint64_t digest; /* of the instruction addresses and the flash addresses read, in order */
	uint64_t flash_reads;
	uint64_t executed; /* runs of blocks */
	uint32_t misaligned;
	uint32_t last; /* an index into `blocks`, whose first is unused */
	uint32_t used;
	uint32_t depth;
	struct frame frames[DEPTH];

	/* From here on, the members outlast a call. */
	uint64_t limit; /* of `executed` */
	int (*stop)(void *uc);
	int (*read_register)(void *uc, int id, void *value);
	int (*write_register)(void *uc, int id, const void *value);
	int link_register;
	int status_register;            /* or 0 on a core with no IT instruction */
	uint8_t marks[FLASH_SIZE / 2];  /* by half the address: the stage that starts there, or 0 */
	uint16_t slots[FLASH_SIZE / 2]; /* the same way: an index into `blocks`, maybe stale */
	struct block blocks[BLOCKS];
};

void on_block(void *uc, uint64_t address, uint32_t size, struct tracer *tracer);
void on_instruction(void *uc, uint64_t address, uint32_t size, struct tracer *tracer);
void on_access(void *uc, int type, uint64_t address, int size, int64_t value,
	       struct tracer *tracer);

static void absorb(struct tracer *tracer, uint64_t event)
{
	tracer->digest = (tracer->digest ^ event) * 0x9e3779b97f4a7c15ULL;
	tracer->digest ^= tracer->digest >> 29;
}

static void enter(void *uc, struct tracer *tracer, uint32_t stage)
{
	uint32_t link = 0;

	tracer->read_register(uc, tracer->link_register, &link);
	link &= ~UINT32_C(1);
	/* A tail call, or a loop back to the first instruction, returns with the frame it is in. */
	if (tracer->frames[tracer->depth].return_address != link) {
		if (tracer->depth == DEPTH - 1) {
			tracer->stop(uc);
			return;
		}
		tracer->depth++;
	}
	tracer->frames[tracer->depth] = (struct frame){link, stage};
}

void on_block(void *uc, uint64_t address, uint32_t size, struct tracer *tracer)
{
	struct block *last = &tracer->blocks[tracer->last];
	uint32_t slot = tracer->slots[address / 2];

	if (++tracer->executed > tracer->limit || tracer->used == BLOCKS - 1) {
		tracer->stop(uc);
		return;
	}
	if (address == last->address + last->size) {
		last->fell_through[tracer->frames[tracer->depth].stage]++;
	}
	if (address == tracer->frames[tracer->depth].return_address) {
		tracer->depth--;
	}
	if (tracer->marks[address / 2] != 0) {
		enter(uc, tracer, tracer->marks[address / 2]);
	}
	if (slot > tracer->used || tracer->blocks[slot].address != address) {
		slot = ++tracer->used;
		tracer->slots[address / 2] = (uint16_t)slot;
		tracer->blocks[slot] = (struct block){.address = (uint32_t)address, .size = size};
	}
	tracer->blocks[slot].runs[tracer->frames[tracer->depth].stage]++;
	tracer->last = slot;
}

void on_instruction(void *uc, uint64_t address, uint32_t size, struct tracer *tracer)
{
	(void)uc;
	(void)size;
	absorb(tracer, address);
}

/*
 * Before it calls a memory hook inside an IT block, Unicorn 2.1 stores the IT state, and never
 * clears it. The next block would then run under those conditions.
 */
static void forget_it_state(void *uc, const struct tracer *tracer)
{
	const uint32_t it_bits = 0x0600fc00;
	uint32_t status = 0;

	if (tracer->status_register != 0) {
		tracer->read_register(uc, tracer->status_register, &status);
	}
	if ((status & it_bits) != 0) {
		status &= ~it_bits;
		tracer->write_register(uc, tracer->status_register, &status);
	}
}

void on_access(void *uc, int type, uint64_t address, int size, int64_t value, struct tracer *tracer)
{
	(void)type;
	(void)value;
	forget_it_state(uc, tracer);
	if (address < FLASH_SIZE) {
		tracer->flash_reads++;
		absorb(tracer, address | 1ULL << 32);
	}
	if (address % (uint64_t)size != 0) {
		/* A word at an odd address goes as a byte, a halfword and a byte. */
		tracer->blocks[tracer->last].split[tracer->frames[tracer->depth].stage] +=
			size == 4 && address % 2 != 0 ? 2 : 1;
		tracer->misaligned++;
	}
}
