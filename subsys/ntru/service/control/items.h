/* SPDX-License-Identifier: Apache-2.0 */

/* A node's requests and its gateway's answers, as docs/internals/protocol.md lays them out. */

#ifndef NTRU_SERVICE_CONTROL_ITEMS_H_
#define NTRU_SERVICE_CONTROL_ITEMS_H_

#include "service/packing.h"

/* What comes before the items: a serial number, and in a request the digest of the firmware. */
#define CONTROL_REQUEST_HEAD 5
#define CONTROL_ANSWER_HEAD  1
#define CONTROL_ITEM_HEAD    2

enum control_kind {
	CONTROL_TIME = 1,
	CONTROL_FIRMWARE,
	CONTROL_COMMAND,
	CONTROL_TRANSFER,
	CONTROL_PIECE,
	CONTROL_INSTALL,
};

#define CONTROL_TOKEN_SIZE 4
/* The time's answer: the request's stamp, the era, the steady clock and the wall clock. */
#define CONTROL_STAMP_SIZE 4
#define CONTROL_TIME_SIZE  24

struct control_item {
	uint8_t kind;
	const uint8_t *value;
	size_t len;
};

/* Takes the next item off `rest`. Returns false at its end, or if the item is cut short. */
bool ntru_control_take_item(struct packed *rest, struct control_item *item);

/* Writes the head of an item at `*end`, and moves that past its value, which it returns. */
uint8_t *ntru_control_add_item(uint8_t **end, enum control_kind kind, size_t len);

int64_t ntru_control_get_ms(const uint8_t *in);
void ntru_control_put_ms(uint8_t *out, int64_t ms);

#define CONTROL_PLAIN_ANSWER_MAX (CONTROL_ANSWER_HEAD + CONTROL_ITEM_HEAD + CONTROL_TIME_SIZE)

/*
 * The answer of a gateway that has only a steady clock to give, whose start `era` names.
 * Returns its length, or -EBADMSG.
 */
int ntru_control_answer_plainly(const uint8_t *request, size_t len, uint32_t era, int64_t now,
				uint8_t answer[CONTROL_PLAIN_ANSWER_MAX]);

#endif /* NTRU_SERVICE_CONTROL_ITEMS_H_ */
