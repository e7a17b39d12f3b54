/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief The working memory of an operation.
 */

#ifndef NTRU_WORKSPACE_H_
#define NTRU_WORKSPACE_H_

#include <stdint.h>

#include <ntru/sets.h>
#include <ntru/sntrup_work.h>

/** @cond INTERNAL */

/* Multipliers work on whole blocks of 16 coefficients. */
#define NTRU_BLOCKS_MAX_ ((NTRU_DEGREE_MAX_ + 15) / 16)

#define NTRU_LARGER_(a, b) ((a) + ((b) > (a)) * ((b) - (a)))

/*
 * The sampler, and the halfwords of `operand` that it needs. It goes by whether addresses may be
 * secret, whatever the multiplier.
 */
#if !defined(CONFIG_NTRU_VARIANT_CONSTANT_TIME) || defined(CONFIG_NTRU_SECRET_ADDRESSES)
#define NTRU_SAMPLER_ (2 * NTRU_DEGREE_MAX_ + 64)
#elif defined(__x86_64__) && defined(__SSE2__) && defined(__GLIBC__) && !defined(__ZEPHYR__)
#define NTRU_HAS_VECTORS_
#define NTRU_SAMPLER_ (7 * NTRU_DEGREE_MAX_ + 7 * 128 + 64)
#else
#define NTRU_SAMPLE_MASKED_
#define NTRU_SAMPLER_ (NTRU_CANDIDATES_ + 216)
#endif

/*
 * The multiplier. Each branch defines the macro that one convolve_*.c tests, and the halfwords
 * of `operand` that it needs.
 */
#if defined(CONFIG_NTRU_VARIANT_PATTERN)
#define NTRU_CONVOLVE_PATTERN_
#define NTRU_MULTIPLIER_ (2 * NTRU_DEGREE_MAX_ + 64 + NTRU_TERMS_MAX_)
#elif !defined(CONFIG_NTRU_VARIANT_CONSTANT_TIME)
#define NTRU_CONVOLVE_LIST_
#define NTRU_MULTIPLIER_ (2 * NTRU_DEGREE_MAX_ + 64)
#elif defined(CONFIG_NTRU_SECRET_ADDRESSES)
#define NTRU_CONVOLVE_SPARSE_
#define NTRU_MULTIPLIER_ (2 * NTRU_DEGREE_MAX_ + NTRU_SEGMENT_)
#elif defined(NTRU_HAS_VECTORS_)
#define NTRU_CONVOLVE_VECTOR_
#define NTRU_MULTIPLIER_ (7 * NTRU_DEGREE_MAX_ + 7 * 128 + 64)
#else
#define NTRU_CONVOLVE_TOEPLITZ_
#define NTRU_MULTIPLIER_   NTRU_TOEPLITZ_
#define NTRU_PRODUCT_      (2 * NTRU_TOEPLITZ_WORDS_(NTRU_DEGREE_MAX_))
#define NTRU_OWN_QUOTIENT_ /* It has an ntru_ring_divide(), in place of the common one. */
#endif

#define NTRU_OPERAND_ NTRU_LARGER_(NTRU_MULTIPLIER_, NTRU_SAMPLER_)

/*
 * The sparse multiplier makes a segment of the product in one pass over the operand. With DSP
 * instructions it takes 12 coefficients at a time, and may overrun. So may ring/quotient_bytes.c.
 */
#if !defined(CONFIG_NTRU_PROFILE_SMALL) && defined(__AVR__)
#define NTRU_SEGMENT_ (16 * NTRU_BLOCKS_MAX_)
#elif !defined(CONFIG_NTRU_PROFILE_SMALL)
#define NTRU_SEGMENT_ (16 * NTRU_BLOCKS_MAX_ + 32)
#elif defined(__ARM_FEATURE_SIMD32)
#define NTRU_SEGMENT_ 96
#else
#define NTRU_SEGMENT_ 64
#endif

#if defined(NTRU_CONVOLVE_SPARSE_) && defined(__ARM_FEATURE_SIMD32)
#define NTRU_PRODUCT_ (16 * NTRU_BLOCKS_MAX_ + 8)
#elif !defined(NTRU_PRODUCT_)
#define NTRU_PRODUCT_ (16 * NTRU_BLOCKS_MAX_)
#endif

/*
 * The Toeplitz multiplier pads an element to whole leaves, and needs the operand, a byte for each
 * coefficient of the other factor, and scratch. See ring/toeplitz.h.
 */
#ifdef CONFIG_NTRU_PROFILE_SMALL
#define NTRU_TOEPLITZ_WORDS_(n)   ((((n) + 47) * UINT32_C(1366) >> 16) * 24)
#define NTRU_TOEPLITZ_SCRATCH_(n) (6 * 24)
#else
#define NTRU_TOEPLITZ_LEVELS_(n) (3 + ((n) > 768))
#define NTRU_TOEPLITZ_LEAF_(n)   (8 * (((n) >> (4 + NTRU_TOEPLITZ_LEVELS_(n))) + 1))
#define NTRU_TOEPLITZ_WORDS_(n)  (NTRU_TOEPLITZ_LEAF_(n) << NTRU_TOEPLITZ_LEVELS_(n))
#if defined(CONFIG_NTRU_ASM) && defined(__ARM_FEATURE_SIMD32)
#define NTRU_TOEPLITZ_SCRATCH_(n) (3 * (NTRU_TOEPLITZ_WORDS_(n) - NTRU_TOEPLITZ_LEAF_(n)))
#else
#define NTRU_TOEPLITZ_SCRATCH_(n) (3 * NTRU_TOEPLITZ_WORDS_(n) - NTRU_TOEPLITZ_LEAF_(n))
#endif
#endif
#define NTRU_TOEPLITZ_                                                                             \
	(16 * NTRU_BLOCKS_MAX_ + 16 + NTRU_TOEPLITZ_WORDS_(NTRU_DEGREE_MAX_) +                     \
	 2 * NTRU_TOEPLITZ_SCRATCH_(NTRU_DEGREE_MAX_))

/* The masked sampler holds every candidate for a position of F or r, in front of the hash's state.
 */
#define NTRU_CANDIDATES_ (13 * NTRU_TERMS_MAX_ / 4 + 192)

#define NTRU_SVES_WORK_                                                                            \
	uint16_t operand[NTRU_OPERAND_] __attribute__((aligned(8)));                               \
	uint16_t product[NTRU_PRODUCT_] __attribute__((aligned(4)));                               \
	uint32_t trits[(NTRU_BLOCKS_MAX_ + 1) / 2 * 2];                                            \
	uint32_t carried[(3 * NTRU_BLOCKS_MAX_ + 3) / 4];                                          \
	uint16_t positions[NTRU_TERMS_MAX_ + 1]

#define NTRU_KEM_WORK_(set) uint8_t of_##set[NTRU_WORK_OF_##set];

/** @endcond */

/**
 * Working memory, sized for the largest linked set. Place it where you like: static, on a stack
 * or in a pool. It needs no initialisation, serves one operation at a time, and holds no secret
 * between operations. The members are private, and change between releases.
 */
struct ntru_workspace {
	/** @cond INTERNAL */
#ifdef NTRU_LINKS_A_KEM_
	union {
		__extension__ struct {
			NTRU_SVES_WORK_;
		};
		NTRU_KEM_SETS_(NTRU_IF_LINKED_, NTRU_KEM_WORK_)
	};
#else
	NTRU_SVES_WORK_;
#endif
	/** @endcond */
};

#endif /* NTRU_WORKSPACE_H_ */
