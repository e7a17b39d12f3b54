/* SPDX-License-Identifier: Apache-2.0 */

/* What the core needs from GCC or Clang beyond C11. */

#ifndef NTRU_BASE_COMPILER_H_
#define NTRU_BASE_COMPILER_H_

#include <stdint.h>

/* At -Os a plain `inline` is ignored, and a call costs more than most of these bodies. */
#define NTRU_INLINE   static inline __attribute__((always_inline))
#define NTRU_NOINLINE __attribute__((noinline))

/* Put before a short loop of constant length, which the fast profile then writes out. */
#if defined(CONFIG_NTRU_PROFILE_SMALL) || (__GNUC__ < 8 && !defined(__clang__))
#define NTRU_UNROLL
#else
#define NTRU_UNROLL _Pragma("GCC unroll 16")
#endif

/*
 * Makes the compiler keep a variable in a register just as it is, instead of working it out again
 * from its parts inside a loop. With eight registers that decides the speed of most loops here.
 */
#define NTRU_KEEP(variable) __asm__("" : "+r"(variable))

/*
 * Marks constants that an AVR's assembly reads from flash. All others take up its RAM. LPM reaches
 * the first 64 KB, and the linker puts this section there, ahead of an application's tables.
 */
#ifdef CONFIG_NTRU_ASM_AVR
#define NTRU_ASM_TABLE __attribute__((section(".progmem.gcc.ntru")))
#else
#define NTRU_ASM_TABLE
#endif

#if defined(CONFIG_NTRU_ASM_AVR) && !(defined(__AVR__) && defined(CONFIG_NTRU_SECRET_ADDRESSES))
#error "CONFIG_NTRU_ASM_AVR needs an AVR, and CONFIG_NTRU_SECRET_ADDRESSES"
#endif

/* Views of aligned memory that was declared with another type. */
typedef uint32_t ntru_word __attribute__((may_alias));
typedef uint16_t ntru_half __attribute__((may_alias));

/* GCC 5, which is Debian's for the AVR, takes a view for an unrelated type. */
#if __GNUC__ == 5
#pragma GCC diagnostic ignored "-Wincompatible-pointer-types"
#endif

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "zephyr-ntru handles coefficients in pairs, which needs a little-endian target"
#endif

#endif /* NTRU_BASE_COMPILER_H_ */
