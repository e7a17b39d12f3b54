/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief The provisioning records in flash.
 */

#ifndef NTRU_PROVISION_PARTITION_H_
#define NTRU_PROVISION_PARTITION_H_

#include <stddef.h>
#include <stdint.h>

#include <ntru/provision.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * The flash partition labelled ntru_provision_partition, for the readers of <ntru/provision.h>.
 * It must be in memory-mapped flash. Needs CONFIG_NTRU_PROVISION_PARTITION.
 *
 * @param[out] size The partition's size.
 */
const uint8_t *ntru_provision_partition(size_t *size);

#ifdef __cplusplus
}
#endif

#endif /* NTRU_PROVISION_PARTITION_H_ */
