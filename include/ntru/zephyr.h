/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief Gathers the headers of what Zephyr supplies to the lower APIs.
 *
 * Call their functions from threads, not from interrupts. Errors are negative errno values. To a
 * thread in user mode, whatever needs the kernel's memory returns -EPERM;
 * docs/reference/compatibility.md has the list.
 */

#ifndef NTRU_ZEPHYR_H_
#define NTRU_ZEPHYR_H_

#include <ntru/context.h>
#include <ntru/counters.h>
#include <ntru/energy_totals.h>
#include <ntru/provision_partition.h>
#include <ntru/uart.h>

#endif /* NTRU_ZEPHYR_H_ */
