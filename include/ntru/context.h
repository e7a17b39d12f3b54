/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief The context of an operation under Zephyr, and its random source.
 *
 * @code
 * static struct ntru_workspace workspace;
 * const struct ntru_ctx ctx = ntru_ctx_for(&workspace);
 *
 * len = ntru_encrypt(&ctx, &key, message, message_len, ciphertext, sizeof(ciphertext));
 * @endcode
 */

#ifndef NTRU_CONTEXT_H_
#define NTRU_CONTEXT_H_

#include <stddef.h>
#include <stdint.h>

#include <ntru/check.h>
#include <ntru/ntru.h>

#ifdef __cplusplus
extern "C" {
#endif

/** @cond INTERNAL */

/* A missing source stops the build at the call that needs it, and so at no other application. */
#if defined(CONFIG_NTRU_HAS_RANDOM)
#define NTRU_NEEDS_RANDOM_
#elif defined(CONFIG_NTRU_RANDOM_IS_PREDICTABLE)
#define NTRU_NEEDS_RANDOM_                                                                         \
	__attribute__((error("NTRU: the random generator of this build is predictable, or is not " \
			     "known to be a true one. Add an ntru_seed_partition for a "           \
			     "provisioned seed. If the chip's manual vouches for it, set "         \
			     "CONFIG_NTRU_TRUST_GENERATOR=y; in a test or on native_sim, set "     \
			     "CONFIG_NTRU_TEST_RANDOM=y. See docs/reference/boards.md.")))
#else
#define NTRU_NEEDS_RANDOM_                                                                         \
	__attribute__((                                                                            \
		error("NTRU: this build has no source of randomness. Choose a generator "          \
		      "as zephyr,entropy in the devicetree, add an ntru_seed_partition "           \
		      "for a provisioned seed, put a callback of your own in struct "              \
		      "ntru_ctx, or turn off CONFIG_NTRU_ENCRYPT and CONFIG_NTRU_KEYGEN.")))
#endif

/** @endcond */

/**
 * The context for operations in @p workspace, with the random source that Kconfig chose.
 *
 * If the build can encrypt or make keys but has no trustworthy source, a call does not compile.
 */
#if defined(CONFIG_NTRU_ENCRYPT) || defined(CONFIG_NTRU_KEYGEN)
NTRU_NEEDS_RANDOM_
#endif
struct ntru_ctx ntru_ctx_for(struct ntru_workspace *workspace);

/**
 * The random source that Kconfig chose, as an #ntru_random_fn. @p user is ignored, and @p out is
 * zero after a failure. A provisioned seed is ready from the APPLICATION level of initialisation.
 *
 * @retval -ENOENT  The seed was never provisioned.
 * @retval -EBADMSG The seed is damaged.
 * @retval -EAGAIN  The seed is not ready yet.
 * @retval -EPERM   The source is the seed, and the caller is in user mode.
 * @retval -EIO     The generator or the flash failed.
 */
NTRU_NEEDS_RANDOM_
NTRU_MUST_CHECK int ntru_random(void *user, uint8_t *out, size_t len);

#ifdef __cplusplus
}
#endif

#endif /* NTRU_CONTEXT_H_ */
