/* SPDX-License-Identifier: Apache-2.0 */

/* Functions of one secret, each with a known leak or none, for test_checks.py. */

#include <stdint.h>

#define OPAQUE __attribute__((noinline))

static const uint8_t in_flash[4] = {3, 1, 4, 1};
static volatile uint8_t in_sram[4];
uint32_t workspace[4];

uint32_t harness_workspace_size(void)
{
	return sizeof(workspace);
}

OPAQUE uint32_t clean(uint32_t secret)
{
	return secret * secret + 1;
}

/* The two arms take the same number of instructions. */
OPAQUE uint32_t branches(uint32_t secret)
{
	__asm__ volatile(".syntax unified\n"
			 "cmp %0, #0; beq 1f; adds %0, #1; b 2f; 1: adds %0, #2; b 2f; 2:"
			 : "+l"(secret)
			 :
			 : "cc");
	return secret;
}

uint32_t calls_one_that_branches(uint32_t secret)
{
	return clean(branches(secret)) + 1;
}

uint32_t indexes_flash(uint32_t secret)
{
	return in_flash[secret % 4];
}

uint32_t indexes_sram(uint32_t secret)
{
	return in_sram[secret % 4];
}

uint32_t leaves_it_on_the_stack(uint32_t secret)
{
	volatile uint32_t copy = secret;

	return copy;
}

uint32_t leaves_it_in_the_workspace(uint32_t secret)
{
	workspace[3] = secret;
	return 0;
}

uint32_t divides(uint32_t secret)
{
	return 1000 / secret;
}

uint32_t multiplies_long(uint32_t secret)
{
	return (uint32_t)((uint64_t)secret * secret >> 32);
}

#ifdef __thumb2__

#define IT_BLOCK(name, instructions)                                                               \
	uint32_t name(uint32_t secret)                                                             \
	{                                                                                          \
		__asm__ volatile("cmp %0, #0\n" instructions                                       \
				 : "+l"(secret)                                                    \
				 : "l"(in_sram)                                                    \
				 : "cc", "memory");                                                \
		return secret;                                                                     \
	}

IT_BLOCK(it_move, "it eq; moveq %0, #7")
IT_BLOCK(it_either, "ite eq; moveq %0, #7; movne %0, #8")
IT_BLOCK(it_load, "it eq; ldrbeq %0, [%1]")
IT_BLOCK(it_store, "it eq; strbeq %0, [%1]")
IT_BLOCK(it_four, "itete eq; addeq %0, #1; addne %0, #1; addeq.w %0, #2; addne.w %0, #2")

/* Returns 2 more than it is given, unless the condition outlives its block. */
uint32_t it_ends(uint32_t x)
{
	__asm__ volatile("cmp r0, r0; it eq; ldrbeq r3, [%1]; cmp %1, #0; bne 1f; nop\n"
			 "1: add.w %0, #1; add.w %0, #1"
			 : "+l"(x)
			 : "l"(in_flash)
			 : "r3", "cc");
	return x;
}

#endif
