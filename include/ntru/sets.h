/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief Parameter sets, and the sizes of their keys and ciphertexts.
 *
 * Macros take a set by its bare name, such as EES443EP1, or NTRU_DEFAULT for the one that Kconfig
 * chose. Every size is a constant expression. Names that end in an underscore are not API.
 *
 * The EES sets are NTRUEncrypt's. SNTRUP653 and SNTRUP761 are Streamlined NTRU Prime's, which is
 * a KEM alone: they have no ntru_encrypt() and no DER.
 */

#ifndef NTRU_SETS_H_
#define NTRU_SETS_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A parameter set. Only pointers to the library's own constants are valid. */
struct ntru_set;

/** The name of the set that Kconfig chose. */
#define NTRU_DEFAULT NTRU_ALL_SETS_(NTRU_IF_DEFAULT_, NTRU_SAME_)

/** The descriptor of a linked set: `NTRU_SET(NTRU_DEFAULT)`, `NTRU_SET(EES443EP1)`. */
#define NTRU_SET(set) (&NTRU_JOIN_(ntru_set_, set))

/** The longest message that ntru_encrypt() takes, or 0 for a set that is a KEM alone. */
#define NTRU_MESSAGE_SIZE(set) NTRU_SHAPE_(NTRU_SECOND_, set)
/** A ciphertext of ntru_encrypt() or ntru_kem_encapsulate(). */
#define NTRU_CIPHERTEXT_SIZE(set) NTRU_OR_PACKED_(NTRU_CIPHERTEXT_OF_, set)
/** A public key in #NTRU_FORMAT_RAW. */
#define NTRU_PUBLIC_RAW_SIZE(set) NTRU_OR_PACKED_(NTRU_ELEMENT_OF_, set)
/** A public key in #NTRU_FORMAT_BLOB. */
#define NTRU_PUBLIC_KEY_SIZE(set) (5 + NTRU_PUBLIC_RAW_SIZE(set))
/** A public key in #NTRU_FORMAT_DER. */
#define NTRU_PUBLIC_DER_SIZE(set) (41 + NTRU_PUBLIC_RAW_SIZE(set))
/** A private key as ntru_keygen() writes it. It contains the public key. */
#define NTRU_PRIVATE_KEY_SIZE(set) (NTRU_PUBLIC_KEY_SIZE(set) + NTRU_SHAPE_(NTRU_THIRD_, set))

/** @name The same sizes, for the largest of the linked sets */
/** @{ */
#define NTRU_MESSAGE_SIZE_MAX     sizeof(union ntru_max_message_)
#define NTRU_CIPHERTEXT_SIZE_MAX  sizeof(union ntru_max_ciphertext_)
#define NTRU_PUBLIC_KEY_SIZE_MAX  sizeof(union ntru_max_public_)
#define NTRU_PUBLIC_DER_SIZE_MAX  (36 + NTRU_PUBLIC_KEY_SIZE_MAX)
#define NTRU_PRIVATE_KEY_SIZE_MAX sizeof(union ntru_max_private_)
/** @} */

/** The facts about a set, for code that picks one at run time. */
struct ntru_set_info {
	const char *name;          /**< In lower case, such as "ees743ep1". */
	uint8_t id;                /**< Names the set in wire formats; never reassigned. */
	uint16_t message_size;     /**< NTRU_MESSAGE_SIZE() */
	uint16_t ciphertext_size;  /**< NTRU_CIPHERTEXT_SIZE() */
	uint16_t public_key_size;  /**< NTRU_PUBLIC_KEY_SIZE() */
	uint16_t private_key_size; /**< NTRU_PRIVATE_KEY_SIZE() */
};

/** @return The facts about @p set, which must not be NULL. */
const struct ntru_set_info *ntru_set_info(const struct ntru_set *set);

/** @return The linked set number @p index, counting from 0, or NULL past the last. */
const struct ntru_set *ntru_set_at(size_t index);

/** @return The linked set called @p name, in either case, or NULL. */
const struct ntru_set *ntru_set_by_name(const char *name);

/** @return The linked set with this ntru_set_info::id, or NULL. */
const struct ntru_set *ntru_set_by_id(uint8_t id);

/** @cond INTERNAL */

/*
 * A shape is the degree, the longest message, the bytes of a private key that are not in the public
 * one, and the number of nonzero coefficients of the secret. Every scheme but NTRUEncrypt is a KEM
 * alone.
 */
/* clang-format off */
/* BEGIN ./run sets */
#define NTRU_SHAPE_EES401EP1 401, 60, 81, 226
#define NTRU_SHAPE_EES449EP1 449, 67, 90, 268
#define NTRU_SHAPE_EES677EP1 677, 101, 136, 314
#define NTRU_SHAPE_EES1087EP2 1087, 170, 218, 240
#define NTRU_SHAPE_EES541EP1 541, 86, 109, 98
#define NTRU_SHAPE_EES613EP1 613, 97, 123, 110
#define NTRU_SHAPE_EES887EP1 887, 141, 178, 162
#define NTRU_SHAPE_EES1171EP1 1171, 186, 235, 212
#define NTRU_SHAPE_EES659EP1 659, 108, 95, 76
#define NTRU_SHAPE_EES761EP1 761, 125, 105, 84
#define NTRU_SHAPE_EES1087EP1 1087, 178, 174, 126
#define NTRU_SHAPE_EES1499EP1 1499, 247, 218, 158
#define NTRU_SHAPE_EES401EP2 401, 60, 50, 44
#define NTRU_IS_PRODUCT_FORM_EES401EP2 1
#define NTRU_SHAPE_EES443EP1 443, 49, 50, 44
#define NTRU_IS_PRODUCT_FORM_EES443EP1 1
#define NTRU_SHAPE_EES587EP1 587, 76, 70, 56
#define NTRU_IS_PRODUCT_FORM_EES587EP1 1
#define NTRU_SHAPE_EES743EP1 743, 106, 93, 74
#define NTRU_IS_PRODUCT_FORM_EES743EP1 1
#define NTRU_SHAPE_SNTRUP653 653, 0, 524, 288
#define NTRU_CIPHERTEXT_OF_SNTRUP653 ~, 897
#define NTRU_ELEMENT_OF_SNTRUP653 ~, 994
#define NTRU_WORK_OF_SNTRUP653 NTRU_SNTRUP_WORK_SIZE_(653)
#define NTRU_SHAPE_SNTRUP761 761, 0, 605, 286
#define NTRU_CIPHERTEXT_OF_SNTRUP761 ~, 1039
#define NTRU_ELEMENT_OF_SNTRUP761 ~, 1158
#define NTRU_WORK_OF_SNTRUP761 NTRU_SNTRUP_WORK_SIZE_(761)

#define NTRU_SVES_SETS_(test, x) \
	test(EES401EP1, x) \
	test(EES449EP1, x) \
	test(EES677EP1, x) \
	test(EES1087EP2, x) \
	test(EES541EP1, x) \
	test(EES613EP1, x) \
	test(EES887EP1, x) \
	test(EES1171EP1, x) \
	test(EES659EP1, x) \
	test(EES761EP1, x) \
	test(EES1087EP1, x) \
	test(EES1499EP1, x) \
	test(EES401EP2, x) \
	test(EES443EP1, x) \
	test(EES587EP1, x) \
	test(EES743EP1, x)

#define NTRU_SNTRUP_SETS_(test, x) \
	test(SNTRUP653, x) \
	test(SNTRUP761, x)

#define NTRU_KEM_SETS_(test, x) NTRU_SNTRUP_SETS_(test, x)
#if defined(CONFIG_NTRU_NEEDS_SNTRUP)
#define NTRU_LINKS_A_KEM_
#endif
/* END ./run sets */
/* clang-format on */

#define NTRU_ALL_SETS_(test, x) NTRU_SVES_SETS_(test, x) NTRU_KEM_SETS_(test, x)

/* A set that does not give these sizes packs its N coefficients into 11 bits each. */
#define NTRU_OR_PACKED_(table, set)                                                                \
	NTRU_CHOOSE_(NTRU_JOIN_(table, set), ((11 * NTRU_DEGREE_(set) + 7) / 8), ~)

#define NTRU_SAME_(a) a
#define NTRU_DROP_(a)
#define NTRU_FIRST_(a, ...)       a
#define NTRU_SECOND_(a, b, ...)   b
#define NTRU_THIRD_(a, b, c, ...) c
#define NTRU_FOURTH_(a, b, c, d)  d
#define NTRU_APPLY_(macro, ...)   macro(__VA_ARGS__)
#define NTRU_PASTE_(a, b)         a##b
#define NTRU_JOIN_(a, b)          NTRU_PASTE_(a, b)
#define NTRU_SHAPE_(pick, set)    NTRU_APPLY_(pick, NTRU_JOIN_(NTRU_SHAPE_, set))
#define NTRU_DEGREE_(set)         NTRU_SHAPE_(NTRU_FIRST_, set)
#define NTRU_TERMS_(set)          NTRU_SHAPE_(NTRU_FOURTH_, set)

/* NTRU_IF_(flag, x) is x when flag is defined as 1, and otherwise a macro that drops its input. */
#define NTRU_COMMA_IF_1          ~,
#define NTRU_CHOOSE_(...)        NTRU_SECOND_(__VA_ARGS__)
#define NTRU_IF_(flag, x)        NTRU_CHOOSE_(NTRU_JOIN_(NTRU_COMMA_IF_, flag) x, NTRU_DROP_, ~)
#define NTRU_IF_DEFAULT_(set, x) NTRU_IF_(CONFIG_NTRU_SET_##set, x)(set)
#define NTRU_IF_LINKED_(set, x)  NTRU_IF_(CONFIG_NTRU_WITH_##set, x)(set)
#define NTRU_LINKED_SETS_(x)     NTRU_ALL_SETS_(NTRU_IF_LINKED_, x)
#define NTRU_LINKED_SVES_(x)     NTRU_SVES_SETS_(NTRU_IF_LINKED_, x)
#define NTRU_LINKED_SNTRUP_(x)   NTRU_SNTRUP_SETS_(NTRU_IF_LINKED_, x)

#define NTRU_DECLARE_SET_(set) extern const struct ntru_set ntru_set_##set;
NTRU_LINKED_SETS_(NTRU_DECLARE_SET_)

/* A union is as large as its largest member: a maximum that the compiler takes for us. */
#define NTRU_MAX_DEGREE_(set)     uint8_t of_##set[NTRU_DEGREE_(set)];
#define NTRU_MAX_TERMS_(set)      uint8_t of_##set[NTRU_TERMS_(set)];
#define NTRU_MAX_MESSAGE_(set)    uint8_t of_##set[NTRU_MESSAGE_SIZE(set)];
#define NTRU_MAX_CIPHERTEXT_(set) uint8_t of_##set[NTRU_CIPHERTEXT_SIZE(set)];
#define NTRU_MAX_PUBLIC_(set)     uint8_t of_##set[NTRU_PUBLIC_KEY_SIZE(set)];
#define NTRU_MAX_PRIVATE_(set)    uint8_t of_##set[NTRU_PRIVATE_KEY_SIZE(set)];

/* These three are NTRUEncrypt's. With none of its sets linked, they are those of its smallest. */
union ntru_max_degree_ {
	uint8_t least[NTRU_DEGREE_(EES401EP2)];
	NTRU_LINKED_SVES_(NTRU_MAX_DEGREE_)
};
union ntru_max_terms_ {
	uint8_t least[NTRU_TERMS_(EES401EP2)];
	NTRU_LINKED_SVES_(NTRU_MAX_TERMS_)
};
union ntru_max_message_ {
	uint8_t least[NTRU_MESSAGE_SIZE(EES443EP1)];
	NTRU_LINKED_SVES_(NTRU_MAX_MESSAGE_)
};

union ntru_max_ciphertext_ {
	NTRU_LINKED_SETS_(NTRU_MAX_CIPHERTEXT_)
};
union ntru_max_public_ {
	NTRU_LINKED_SETS_(NTRU_MAX_PUBLIC_)
};
union ntru_max_private_ {
	NTRU_LINKED_SETS_(NTRU_MAX_PRIVATE_)
};

#define NTRU_DEGREE_MAX_ sizeof(union ntru_max_degree_)
#define NTRU_TERMS_MAX_  sizeof(union ntru_max_terms_)

/** @endcond */

#ifdef __cplusplus
}
#endif

#endif /* NTRU_SETS_H_ */
