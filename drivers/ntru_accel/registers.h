/* SPDX-License-Identifier: Apache-2.0 */

/* The register map, which docs/internals/accelerator.md describes. */

#ifndef NTRU_ACCEL_REGISTERS_H_
#define NTRU_ACCEL_REGISTERS_H_

#include <zephyr/sys/util.h>

#define ACCEL_MAGIC 0x00
#define MAGIC_VALUE 0x4e545255U

#define ACCEL_ID      0x04
#define ID_VERSION    GENMASK(31, 28)
#define ID_FEATURES   GENMASK(27, 24)
#define ID_LANES      GENMASK(23, 12)
#define ID_MAX_N      GENMASK(11, 0)
#define KNOWN_VERSION 1

#define ACCEL_CONTROL      0x08
#define CONTROL_START      BIT(0)
#define CONTROL_ABORT      BIT(1)
#define CONTROL_STREAM_IN  BIT(2)
#define CONTROL_STREAM_OUT BIT(3)
#define CONTROL_OPERATION  GENMASK(7, 5)
#define CONTROL_SET        GENMASK(15, 8)
#define CONTROL_LENGTH     GENMASK(23, 16)

enum accel_command {
	COMMAND_ENCRYPT = 1,
	COMMAND_DECRYPT,
	COMMAND_LOAD_INDICES,
	COMMAND_LOAD_TRITS,
};

#define ACCEL_STATUS 0x0c
#define STATUS_BUSY  BIT(0)
#define STATUS_DONE  BIT(1)
#define STATUS_ERROR BIT(2)

/* Takes STATUS_DONE and STATUS_ERROR. */
#define ACCEL_IRQ_ENABLE 0x10

#define ACCEL_RESULT  0x18
#define RESULT_OK     BIT(8)
#define RESULT_LENGTH GENMASK(7, 0)

#define ACCEL_CYCLES       0x14
#define ACCEL_KEY          0x1c
#define ACCEL_N            0x20
#define ACCEL_WEIGHT(part) (0x24 + 4 * (part))
#define ACCEL_DATA         0x1000

#define ACCEL_MIN_N 8

#endif /* NTRU_ACCEL_REGISTERS_H_ */
