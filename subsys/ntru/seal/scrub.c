/* SPDX-License-Identifier: Apache-2.0 */

#include "seal/scrub.h"

#include "base/stack.h"
#include "base/wipe.h"

/*
 * What the link needs beyond the reach of ntru_wipe_stack(), which is shorter in the small profile.
 * Poly1305 goes deepest when its narrow multiplications are inlined.
 * tests/assurance/timing/test_symmetric.py checks that it is enough.
 */
#if defined(MBEDTLS_NO_64BIT_MULTIPLICATION) && (!defined(__OPTIMIZE_SIZE__) || defined(__clang__))
#ifdef CONFIG_NTRU_SESSION
#define FURTHER                                                                                    \
	1216 /* a handshake calls it from further down; tests/link/protocol/test_cortex_m0.py */
#else
#define FURTHER 1088
#endif
#elif defined(CONFIG_NTRU_PROFILE_SMALL)
#define FURTHER 768
#else
#define FURTHER 576
#endif

/* Streamlined NTRU Prime draws from further down, and the hedged source's hash goes below that. */
#ifdef CONFIG_NTRU_NEEDS_SNTRUP
#define FOR_SAMPLING 96
#else
#define FOR_SAMPLING 0
#endif

#ifdef STACK_WIPE_IS_EXACT

STACK_WIPE(ntru_link_scrub_stack, STACK_CORE + FURTHER + FOR_SAMPLING + STACK_FOR_COMPILER + 32)

#else

NTRU_NOINLINE void ntru_link_scrub_stack(void)
{
	uint32_t between[(FURTHER + FOR_SAMPLING + STACK_FOR_COMPILER) / sizeof(uint32_t)];

	ntru_wipe_stack();
	ntru_wipe(between, sizeof(between));
}

#endif
