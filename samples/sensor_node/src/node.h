/* SPDX-License-Identifier: Apache-2.0 */

/* What main.c shares with the link's mode, which is either session.c or sealed.c. */

#ifndef SENSOR_NODE_NODE_H_
#define SENSOR_NODE_NODE_H_

#include <ntru/recovery.h>
#include <ntru/update.h>
#include <ntru/zephyr.h>

#include "senml.h"

#define LINE DEVICE_DT_GET(DT_CHOSEN(ntru_link_uart))

/* In hundredths. */
struct measurement {
	int16_t temperature;
	int16_t humidity;
};

/* From main.c. */

extern struct ntru_ctx ctx;
extern uint32_t boot;
extern const struct ntru_power_model power;

/* Says why the node cannot work. Returns `err`, which is for give_up(). */
int stop(const char *what, int err);

/* Resets the node after a wait, unless the error is one that no reset cures. */
FUNC_NORETURN void give_up(int err);

/* Makes the SenML of a reading whose boot, sequence and age are set. Returns its length. */
int encode(struct senml_reading reading, const struct measurement *measured, uint32_t dropped,
	   uint8_t *payload, size_t size);

/* Prints what the reading that was last encoded cost to seal and to transmit. */
void report_sent(uint32_t cycles, uint32_t bytes, uint64_t nanojoules);

/* Prints what a step of a handshake cost. */
void report_handshake(const char *step, uint32_t cycles);

/* From the mode. */

/* Returns 0, or the result of stop(). */
int uplink_start(const struct ntru_link_identity *provisioned);

int uplink_send(uint32_t sequence, const struct measurement *measured);

/* Serves the link until the next reading is due. */
void uplink_wait(void);

#endif /* SENSOR_NODE_NODE_H_ */
