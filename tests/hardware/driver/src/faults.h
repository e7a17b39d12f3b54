/* SPDX-License-Identifier: Apache-2.0 */

/* The registers of AcceleratorFaults, in drivers/ntru_accel/sim/Accelerator.cs. */

#ifndef FAULTS_H_
#define FAULTS_H_

#include <stdint.h>

/* A member that ends in _in counts down, and its fault comes when it reaches 0. */
struct faults {
	uint32_t absent; /* Writes are lost, and reads give absent_value. */
	uint32_t absent_value;
	uint32_t absent_in;     /* Accesses. */
	uint32_t forced_offset; /* In reads of this register, these bits have this value. */
	uint32_t forced_mask;
	uint32_t forced_value;
	uint32_t cut_interrupt;
	uint32_t stall_streams;
	uint32_t drop_write_in;
	uint32_t reset_in_clocks;
	uint32_t reset_in_accesses;
	uint32_t stop_clock;
	uint32_t unclocked_accesses; /* A count. Each would hang a real bus. */
	uint32_t hold_interrupt;
	uint32_t spare[2];
};

/* Of the nodes `accel` and `small`. */
#define FAULTS ((volatile struct faults *)0x40f00000)

#endif /* FAULTS_H_ */
