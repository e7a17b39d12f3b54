/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief The queue of <ntru/queue.h> in a Zephyr flash partition. Needs CONFIG_NTRU_QUEUE.
 */

#ifndef NTRU_QUEUE_FLASH_H_
#define NTRU_QUEUE_FLASH_H_

#include <ntru/check.h>
#include <ntru/queue.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Open the queue in a partition of its own, of three or more whole pages of one size. Data in it
 * that is no queue will be erased. Call it once for each @p boot, as sequence numbers start at 0.
 * Fails like ntru_queue_status(). After -EIO the queue is usable: it holds readings in RAM until
 * the flash can be read.
 *
 * With CONFIG_NTRU_COUNTERS, the settings keep ntru_queue::unrecorded, for one queue, and
 * ntru_count_boot() goes on from ntru_queue::boot if the queue had to raise that.
 *
 * @param partition As from FIXED_PARTITION_ID().
 * @retval -ENOENT There is no such partition.
 */
NTRU_MUST_CHECK int ntru_queue_open(struct ntru_queue *queue, uint8_t partition, uint32_t node,
				    uint32_t boot, size_t data_size);

#ifdef __cplusplus
}
#endif

#endif /* NTRU_QUEUE_FLASH_H_ */
