/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Air time is booked to a period, and comes free an hour after that period's end. The record in
 * flash is written ahead of the transmitter, so it never tells of less than was sent:
 *
 *   version (1), seconds into the present period (1), each period's air time in units (2)
 */

#include "os/transport/lora/duty.h"

#include <errno.h>
#include <string.h>

#include "base/bytes.h"

#define VERSION 1
/* Fifteen are an hour and 15 s, which allows for a clock that is a little fast. */
#define PERIOD_MS 241000
#define UNIT_MS   4

static uint32_t least(uint32_t a, uint32_t b)
{
	return a < b ? a : b;
}

static uint32_t units(uint32_t ms)
{
	return (ms + UNIT_MS - 1) / UNIT_MS;
}

static void book(struct duty_account *account, uint32_t air)
{
	account->used[0] = (uint16_t)least(account->used[0] + units(air), UINT16_MAX);
}

/* Returns whether a period has ended. */
static bool age(struct duty_account *account, int64_t now)
{
	const bool has_ended = now - account->began >= PERIOD_MS;

	for (; now - account->began >= PERIOD_MS; account->began += PERIOD_MS) {
		memmove(account->used + 1, account->used,
			sizeof(account->used) - sizeof(account->used[0]));
		account->used[0] = 0;
	}
	return has_ended;
}

/* If this fails the account in RAM still holds, and the next packet tries again. */
static void save(struct ntru_duty *duty, uint32_t credit, int64_t at)
{
	struct duty_account account = duty->account;
	uint8_t record[DUTY_RECORD_SIZE] = {VERSION};

	(void)age(&account, at);
	book(&account, credit);
	/* The credit may be spent at any later time, so it must get a whole period. */
	record[1] = credit == 0 && at > account.began
			    ? (uint8_t)((uint32_t)(at - account.began) / 1000)
			    : 0;
	for (size_t i = 0; i < DUTY_PERIODS; i++) {
		put_be16(record + 2 + 2 * i, account.used[i]);
	}
	duty->credit = duty->save(duty->user, record) == 0 ? credit : 0;
	duty->has_aged = false;
}

void ntru_duty_start(struct ntru_duty *duty, int64_t now)
{
	uint8_t record[DUTY_RECORD_SIZE];
	const int len = duty->load(duty->user, record);

	duty->account = (struct duty_account){.began = now};
	if (len == DUTY_RECORD_SIZE && record[0] == VERSION && record[1] < PERIOD_MS / 1000) {
		duty->account.began -= record[1] * INT64_C(1000);
		for (size_t i = 0; i < DUTY_PERIODS; i++) {
			duty->account.used[i] = get_be16(record + 2 + 2 * i);
		}
	} else if (len != -ENOENT) {
		book(&duty->account, duty->allowance);
	}
}

uint32_t ntru_duty_wait(struct ntru_duty *duty, uint32_t air, int64_t now)
{
	const uint32_t allowed = duty->allowance / UNIT_MS;
	uint32_t used = least(units(air), allowed);

	duty->has_aged |= age(&duty->account, now);
	for (uint32_t i = 0; i < DUTY_PERIODS; i++) {
		used += duty->account.used[i];
		if (used > allowed) {
			return (DUTY_PERIODS - i) * PERIOD_MS -
			       (uint32_t)(now - duty->account.began);
		}
	}
	return 0;
}

void ntru_duty_spend(struct ntru_duty *duty, uint32_t air, int64_t now)
{
	duty->has_aged |= age(&duty->account, now);
	book(&duty->account, air);
	/* It starts small, so that a device that keeps resetting forfeits little. */
	duty->stride = least(duty->stride + 2 * air, duty->allowance / 16);
	if (air <= duty->credit) {
		duty->credit -= air;
	} else {
		save(duty, duty->stride, now);
	}
}

void ntru_duty_note_wait(struct ntru_duty *duty, int64_t now)
{
	if (duty->has_aged) {
		save(duty, 0, now);
	}
}

void ntru_duty_leave(struct ntru_duty *duty, int64_t then)
{
	save(duty, 0, then);
}
