/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief How much of the workspace Streamlined NTRU Prime needs. Applications do not need this.
 */

#ifndef NTRU_SNTRUP_WORK_H_
#define NTRU_SNTRUP_WORK_H_

/** @cond INTERNAL */

/*
 * One family of multipliers. With DSP instructions Toom's is the faster, but the sparse one is the
 * smaller. Tests name Toom's themselves, to run its C on the host.
 */
#if defined(NTRU_SNTRUP_TOOM_)
#elif defined(CONFIG_NTRU_SECRET_ADDRESSES) &&                                                     \
	(defined(CONFIG_NTRU_PROFILE_SMALL) || !defined(__ARM_FEATURE_SIMD32))
#define NTRU_SNTRUP_SPARSE_
#elif defined(__ARM_FEATURE_SIMD32)
#define NTRU_SNTRUP_TOOM_
#else
#define NTRU_SNTRUP_KARATSUBA_
#endif

/* Karatsuba halves this length three times, down to a multiple of what its kernel takes at once. */
#define NTRU_SNTRUP_PADDED_(p) (((p) + 63) / 64 * 64)

/* The layouts are in subsys/ntru/sntrup, where sets.c checks that each fits. */
#if defined(NTRU_SNTRUP_SPARSE_)
#define NTRU_SNTRUP_WORK_SIZE_(p) ((6 * (p) + 192 + 7) / 8 * 8)
#elif defined(NTRU_SNTRUP_TOOM_)
#define NTRU_SNTRUP_WORK_SIZE_(p) 6976
#else
#define NTRU_SNTRUP_WORK_SIZE_(p) (10 * NTRU_SNTRUP_PADDED_(p) + 256)
#endif

/* Whether a public key keeps the hash that each encapsulation needs, at a cost in RAM and stack. */
#if defined(CONFIG_NTRU_NEEDS_SNTRUP) && defined(CONFIG_NTRU_ENCRYPT) &&                           \
	!defined(CONFIG_NTRU_PROFILE_SMALL) && !defined(__AVR__)
#define NTRU_SNTRUP_KEEPS_HASH_
#endif

/** @endcond */

#endif /* NTRU_SNTRUP_WORK_H_ */
