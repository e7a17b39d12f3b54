/* SPDX-License-Identifier: Apache-2.0 */

/* A transmitter's air time in the last hour, kept through resets. Times are in milliseconds. */

#ifndef NTRU_OS_LORA_DUTY_H_
#define NTRU_OS_LORA_DUTY_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DUTY_PERIODS     16
#define DUTY_RECORD_SIZE (2 + 2 * DUTY_PERIODS)

struct duty_account {
	uint16_t used[DUTY_PERIODS]; /* the present period is the first */
	int64_t began;               /* of that period */
};

/* Set the members down to `user`, and start the rest at zero. */
struct ntru_duty {
	uint32_t allowance; /* in any hour */
	/* Returns the record's length, or -ENOENT if none was ever saved. */
	int (*load)(void *user, uint8_t record[DUTY_RECORD_SIZE]);
	int (*save)(void *user, const uint8_t record[DUTY_RECORD_SIZE]);
	void *user;

	struct duty_account account;
	uint32_t credit; /* what the saved record has beyond what was sent */
	uint32_t stride; /* the credit that the next record gets */
	bool has_aged;   /* since it was saved */
};

/* Reads the record. No time is taken to have passed since it was saved. */
void ntru_duty_start(struct ntru_duty *duty, int64_t now);

/* How long it is until `air` may be spent. */
uint32_t ntru_duty_wait(struct ntru_duty *duty, uint32_t air, int64_t now);

/* Call it before sending. */
void ntru_duty_spend(struct ntru_duty *duty, uint32_t air, int64_t now);

/* Call it while out of air time, so that a reset does not start the wait again. */
void ntru_duty_note_wait(struct ntru_duty *duty, int64_t now);

/* Saves the account as it will be at `then`, for a device that is off until that time. */
void ntru_duty_leave(struct ntru_duty *duty, int64_t then);

#endif /* NTRU_OS_LORA_DUTY_H_ */
