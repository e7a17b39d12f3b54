/* SPDX-License-Identifier: Apache-2.0 */

/* What CMakeLists.txt says about the variant under Zephyr, for every other build. */

#include <ntru/sets.h>

#if defined(CONFIG_NTRU_VARIANT_CONSTANT_TIME) + defined(CONFIG_NTRU_VARIANT_STANDARD) +           \
		defined(CONFIG_NTRU_VARIANT_PRODUCT_FORM) +                                        \
		defined(CONFIG_NTRU_VARIANT_PATTERN) !=                                            \
	1
#error "NTRU: define exactly one CONFIG_NTRU_VARIANT_*: CONSTANT_TIME, STANDARD, PRODUCT_FORM or PATTERN"
#endif

#if defined(CONFIG_NTRU_PATTERN_UNMIXED) + defined(CONFIG_NTRU_PATTERN_MIXED) +                    \
		defined(CONFIG_NTRU_PATTERN_OVERLAPPING) >                                         \
	defined(CONFIG_NTRU_VARIANT_PATTERN)
#error "NTRU: define at most one CONFIG_NTRU_PATTERN_*, and only with CONFIG_NTRU_VARIANT_PATTERN"
#endif

#define ONE(set)          +1
#define PRODUCT_FORM(set) (0 NTRU_IF_(NTRU_IS_PRODUCT_FORM_##set, ONE)(set))

#if defined(CONFIG_NTRU_VARIANT_PRODUCT_FORM)
#define CHECK(set)                                                                                 \
	_Static_assert(                                                                            \
		PRODUCT_FORM(set),                                                                 \
		"NTRU: the product-form variant cannot run " #set                                  \
		", an ordinary set. Choose the constant-time, standard or pattern variant.");
#elif defined(CONFIG_NTRU_VARIANT_STANDARD)
#define CHECK(set)                                                                                 \
	_Static_assert(!PRODUCT_FORM(set),                                                         \
		       "NTRU: the standard variant cannot run " #set                               \
		       ", a product-form set. Choose the constant-time or product-form variant.");
#elif defined(CONFIG_NTRU_VARIANT_PATTERN)
#define CHECK(set)                                                                                 \
	_Static_assert(!PRODUCT_FORM(set),                                                         \
		       "NTRU: the pattern variant cannot run " #set                                \
		       ", a product-form set. Choose the constant-time or product-form variant.");
#else
#define CHECK(set)
#endif

NTRU_LINKED_SVES_(CHECK)

#if !defined(CONFIG_NTRU_VARIANT_CONSTANT_TIME) && !defined(__ZEPHYR__) &&                         \
	!defined(__clang_analyzer__)
/* The choice is deliberate, so this stays a warning under -Werror. */
#pragma GCC diagnostic warning "-Wcpp"
#warning "NTRU: this variant is not constant time. Its timing can reveal keys and messages."
#endif
