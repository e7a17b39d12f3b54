/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief Counters that survive a reset.
 *
 * They are kept in Zephyr's settings, under "ntru/". Need CONFIG_NTRU_COUNTERS. A counter belongs
 * to an enrolment secret, so a node that is enrolled anew starts afresh at both ends. When the
 * store does not mount or a value cannot be read, the call fails: no counter starts again.
 */

#ifndef NTRU_COUNTERS_H_
#define NTRU_COUNTERS_H_

#include <stdint.h>

#include <ntru/check.h>
#include <ntru/link.h>
#include <ntru/provision.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Prepare @p sender to carry on after the counters that @p identity has reserved so far.
 *
 * @retval -ENOTSUP A later release wrote the stored counter.
 * @retval -EBADMSG The stored counter is damaged.
 * @retval -EIO     The store failed.
 */
NTRU_MUST_CHECK int ntru_sender_init(struct ntru_link_sender *sender,
				     const struct ntru_link_identity *identity);

/**
 * Prepare @p gateway to serve the nodes of @p record, which must stay in place.
 *
 * @param stats May be NULL.
 * @retval -EIO The store does not mount.
 */
NTRU_MUST_CHECK int ntru_gateway_init(struct ntru_link_gateway *gateway,
				      const struct ntru_provision_gateway *record,
				      struct ntru_link_stats *stats);

/**
 * Count a boot. Call it once after each reset. Fails like ntru_sender_init().
 *
 * @param[out] boot 1 the first time, and then one more each time.
 */
NTRU_MUST_CHECK int ntru_count_boot(uint32_t *boot);

#ifdef __cplusplus
}
#endif

#endif /* NTRU_COUNTERS_H_ */
