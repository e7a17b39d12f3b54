/* SPDX-License-Identifier: Apache-2.0 */

#include "base/wipe.h"

#include "base/stack.h"
#include "base/words.h"

/*
 * What key generation needs besides. Karatsuba's method over GF(2) recurses, and the C hash leaves
 * its state below a key derivation's.
 */
#if defined(__AVR__)
#if defined(CONFIG_NTRU_NEEDS_SNTRUP) || !defined(CONFIG_NTRU_SECRET_ADDRESSES)
#define KEYGEN_BYTES 512
#else
#define KEYGEN_BYTES 224
#endif
#elif !defined(CONFIG_NTRU_ASM)
#define KEYGEN_BYTES 384
#elif defined(CONFIG_NTRU_VARIANT_CONSTANT_TIME) && !defined(CONFIG_NTRU_SECRET_ADDRESSES) &&      \
	!defined(__ARM_FEATURE_SIMD32)
#define KEYGEN_BYTES 256
#else
#define KEYGEN_BYTES 64
#endif

void ntru_wipe(void *memory, size_t len)
{
	uint8_t *at = memory;

	for (; len > 0 && (uintptr_t)at % 4 != 0; len--) {
		*(volatile uint8_t *)at++ = 0;
	}
	if (len >= 32) {
		ntru_blocks_zero(at, len / 32);
		at += len / 32 * 32;
		len %= 32;
	}
	for (; len >= 4; len -= 4, at += 4) {
		*(volatile ntru_word *)at = 0;
	}
	while (len > 0) {
		((volatile uint8_t *)at)[--len] = 0;
	}
}

#define KEYGEN_DEPTH (STACK_CORE + KEYGEN_BYTES + 32)

/* ntru_hkdf()'s frame is 500 bytes, and the hash saves registers below it. */
#define HKDF_DEPTH (608 + STACK_MARGIN)

STACK_WIPE(ntru_wipe_keygen_stack, KEYGEN_DEPTH)
STACK_WIPE(ntru_wipe_hkdf_stack, KEYGEN_DEPTH > HKDF_DEPTH ? KEYGEN_DEPTH : HKDF_DEPTH)

#ifdef STACK_WIPE_IS_EXACT

STACK_WIPE(ntru_wipe_stack, STACK_CORE)

#else

NTRU_NOINLINE void ntru_wipe_stack(void)
{
	uint32_t below[STACK_CORE / 4];

#ifdef CONFIG_NTRU_PROFILE_SMALL
	/* A call would go deeper still. */
	for (volatile uint32_t *at = below; at != below + STACK_CORE / 4; at++) {
		*at = 0;
	}
#else
	ntru_blocks_zero(below, STACK_CORE / 32);
#endif
}

#endif
