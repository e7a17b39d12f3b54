/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief Gathers the headers of what Zephyr supplies to the lower APIs.
 *
 * Call their functions from threads, not from interrupts. Errors are negative errno values.
 *
 * A thread in user mode needs its workspace and buffers in its memory domain, and with a PSA back
 * end `k_mbedtls_partition` too. For such a thread:
 *
 * - Operations run in software, and are not added to the energy totals.
 * - ntru_random() works with a true generator, and returns -EPERM with a provisioned seed.
 * - Counters, changes to keys, the queue in flash, listening to a UART, starting Bluetooth,
 *   confirming an update, ntru_energy_get() and the accelerator's own functions return -EPERM,
 *   before they change anything.
 * - A function that needs the kernel and has no error to return, such as ntru_energy_reset() or
 *   ntru_thread_cycles(), ends the thread with k_oops().
 *
 * User mode does not hide a key in flash: a Cortex-M's MPU usually lets every thread read that.
 */

#ifndef NTRU_ZEPHYR_H_
#define NTRU_ZEPHYR_H_

#include <ntru/context.h>
#include <ntru/counters.h>
#include <ntru/energy_totals.h>
#include <ntru/provision_partition.h>
#include <ntru/uart.h>

#endif /* NTRU_ZEPHYR_H_ */
