/* SPDX-License-Identifier: Apache-2.0 */

/* A node's control part with no session around it: the test is its gateway. The fuzzer shares it.
 */

#ifndef TESTS_CONTROL_DEVICE_H_
#define TESTS_CONTROL_DEVICE_H_

#include "../../core/queue/nor.h"

#include "service/control/items.h"
#include "service/node.h"

#define DEVICE_PAGE 2048
#define DEVICE_ROOM (6 * DEVICE_PAGE)

struct device {
	struct ntru_node node;
	struct ntru_queue queue;
	struct ntru_transport transport;
	struct ntru_channel channel;
	int64_t now;

	struct nor nor;
	uint8_t kept[NTRU_KEPT_COUNT][NTRU_KEPT_SIZE_MAX];
	size_t lengths[NTRU_KEPT_COUNT];
	unsigned int saves;
	/* It fails the test if a byte is written twice between erases. */
	uint8_t slot[DEVICE_ROOM];
	bool written[DEVICE_ROOM];
	size_t bytes_written;
	unsigned int trials_requested;
	bool wants_reset;
	bool is_on_trial;

	/* Power fails at this save, erase, write or call of a handler, counted from 1. */
	unsigned int cut_at;
	unsigned int steps;
	bool is_off;

	int (*set)(const struct ntru_value *values, size_t count);
	int verdict; /* of both handlers, unless there is a `set` */
	unsigned int commands;

	uint8_t request[NTRU_SESSION_REQUEST_MAX];
	int request_len;
};

extern struct device device;

/* A new device, with a session. */
void device_start(void);
void device_reset(bool resumes);

/* Whether it has a request to make. */
bool device_asks(void);

/* The value of this item of the last request, or NULL. */
const uint8_t *device_said(enum control_kind kind);

/* Answers the last request with one item; with none for a `kind` of 0. */
void device_answer(int kind, const void *value, size_t len);

#endif /* TESTS_CONTROL_DEVICE_H_ */
