/* SPDX-License-Identifier: Apache-2.0 */

/* How a function that wipes the stack below its caller is made, and how deep the core's go. */

#ifndef NTRU_BASE_STACK_H_
#define NTRU_BASE_STACK_H_

#include <ntru/workspace.h>

#include "base/compiler.h"

/* Depths are fitted to GCC's code at -Os. This is what other builds' frames may take besides. */
#ifndef __OPTIMIZE__
#define STACK_FOR_COMPILER 768
#elif defined(__clang__) || defined(CONFIG_LTO) || !(defined(__OPTIMIZE_SIZE__) || defined(__AVR__))
#define STACK_FOR_COMPILER 256
#else
#define STACK_FOR_COMPILER 0
#endif

/* An interrupt saves registers below the deepest frame: 36 bytes, or 108 with the FPU's. */
#if defined(CONFIG_CPU_CORTEX_M) && defined(CONFIG_FPU)
#define STACK_FOR_INTERRUPT 128
#elif defined(CONFIG_CPU_CORTEX_M)
#define STACK_FOR_INTERRUPT 64
#else
#define STACK_FOR_INTERRUPT 0
#endif

/* The accelerator's driver has a frame above each block of SHA-256. */
#ifdef CONFIG_NTRU_ACCEL_HASH
#define STACK_FOR_DRIVER 32
#else
#define STACK_FOR_DRIVER 0
#endif

#define STACK_MARGIN (STACK_FOR_COMPILER + STACK_FOR_INTERRUPT + STACK_FOR_DRIVER)

/* A multiplier that recurses takes a frame for each level, and 576 bytes hold three. */
#if defined(NTRU_CONVOLVE_TOEPLITZ_) && defined(NTRU_TOEPLITZ_LEVELS_)
#define STACK_FOR_LEVELS (96 * (NTRU_TOEPLITZ_LEVELS_(NTRU_DEGREE_MAX_) - 3))
#else
#define STACK_FOR_LEVELS 0
#endif

/*
 * At least as deep as any call below a public function goes; tests/assurance/timing checks that on
 * Cortex-M. It counts towards the stack that an operation needs, so it is no deeper there than it
 * must be.
 */
#if UINTPTR_MAX > UINT32_MAX
#define STACK_CORE 2048
#elif !defined(CONFIG_NTRU_HASH_BUILTIN)
#define STACK_CORE (1024 + STACK_MARGIN)
#elif defined(CONFIG_NTRU_PROFILE_SMALL) && defined(__OPTIMIZE_SIZE__) &&                          \
	defined(CONFIG_NTRU_ASM) && defined(CONFIG_NTRU_SECRET_ADDRESSES)
#define STACK_CORE (320 + STACK_MARGIN)
#else
#define STACK_CORE (576 + STACK_FOR_LEVELS + STACK_MARGIN)
#endif

#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'

#define STACK_WIPE_IS_EXACT

#if __has_attribute(no_stack_protector)
#define STACK_FRAMELESS_ __attribute__((naked, noinline, no_stack_protector))
#else
#define STACK_FRAMELESS_ __attribute__((naked, noinline))
#endif

/*
 * Defines a function that zeroes `bytes` of stack, and the scratch registers. One
 * in C would have a frame with gaps in it, and could push a register that holds a secret.
 */
#define STACK_WIPE(name, bytes)                                                                    \
	STACK_FRAMELESS_ void name(void)                                                           \
	{                                                                                          \
		__asm__ volatile(".syntax unified\n"                                               \
				 "movs r0, %0\n"                                                   \
				 "lsls r0, r0, #5\n"                                               \
				 "mov r1, sp\n"                                                    \
				 "subs r0, r1, r0\n"                                               \
				 "mov sp, r0\n"                                                    \
				 "movs r2, #0\n"                                                   \
				 "movs r3, #0\n"                                                   \
				 "mov r12, r2\n"                                                   \
				 "1: stm r0!, {r2, r3}\n"                                          \
				 "stm r0!, {r2, r3}\n"                                             \
				 "stm r0!, {r2, r3}\n"                                             \
				 "stm r0!, {r2, r3}\n"                                             \
				 "cmp r0, r1\n"                                                    \
				 "bne 1b\n"                                                        \
				 "mov sp, r1\n"                                                    \
				 "bx lr"                                                           \
				 :                                                                 \
				 : "i"(((bytes) + 31) / 32));                                      \
	}

#else

#define STACK_WIPE(name, bytes)                                                                    \
	NTRU_NOINLINE void name(void)                                                              \
	{                                                                                          \
		uint32_t below[(bytes) / 4];                                                       \
                                                                                                   \
		/* A call would leave the caller's registers deeper still. */                      \
		for (volatile uint32_t *at = below; at != below + (bytes) / 4; at++) {             \
			*at = 0;                                                                   \
		}                                                                                  \
	}

#endif

#endif /* NTRU_BASE_STACK_H_ */
