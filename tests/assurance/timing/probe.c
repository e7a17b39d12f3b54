/* SPDX-License-Identifier: Apache-2.0 */

/* Unicorn hooks for probe.py: a digest of the SRAM addresses, and a log of events. */

#include <stdint.h>

#define SRAM   0x20000000U
#define ACCESS 0x80000000U /* marks an event as a data address, not an instruction's */

struct probe {
	uint64_t sram_digest;
	uint32_t *log;
	uint32_t capacity;
	uint32_t count;
};

void digest_sram(void *uc, int type, uint64_t address, int size, int64_t value, struct probe *probe)
{
	(void)uc, (void)type, (void)size, (void)value;
	if (address >= SRAM) {
		probe->sram_digest = (probe->sram_digest ^ address) * 0x9e3779b97f4a7c15ULL;
		probe->sram_digest ^= probe->sram_digest >> 29;
	}
}

static void append(struct probe *probe, uint32_t event)
{
	if (probe->count < probe->capacity) {
		probe->log[probe->count++] = event;
	}
}

void log_instruction(void *uc, uint64_t address, uint32_t size, struct probe *probe)
{
	(void)uc, (void)size;
	append(probe, (uint32_t)address);
}

void log_flash(void *uc, int type, uint64_t address, int size, int64_t value, struct probe *probe)
{
	(void)uc, (void)type, (void)size, (void)value;
	if (address < SRAM) {
		append(probe, (uint32_t)address | ACCESS);
	}
}

void log_sram(void *uc, int type, uint64_t address, int size, int64_t value, struct probe *probe)
{
	(void)uc, (void)type, (void)size, (void)value;
	if (address >= SRAM) {
		append(probe, (uint32_t)address | ACCESS);
	}
}
