/* SPDX-License-Identifier: Apache-2.0 */

#include "service/control/items.h"

#include <errno.h>

#include "base/bytes.h"

#define LENGTH_BITS 12
/* Times keep clear of the ends of int64_t, so that sums of a few cannot overflow. */
#define MS_BITS 56

bool ntru_control_take_item(struct packed *rest, struct control_item *item)
{
	if (rest->len < CONTROL_ITEM_HEAD) {
		return false;
	}

	const uint16_t head = get_be16(rest->at);

	item->kind = (uint8_t)(head >> LENGTH_BITS);
	item->len = head & ((1U << LENGTH_BITS) - 1);
	item->value = rest->at + CONTROL_ITEM_HEAD;
	if (item->len > rest->len - CONTROL_ITEM_HEAD) {
		return false;
	}
	rest->at = item->value + item->len;
	rest->len -= CONTROL_ITEM_HEAD + item->len;
	return true;
}

uint8_t *ntru_control_add_item(uint8_t **end, enum control_kind kind, size_t len)
{
	uint8_t *value = *end + CONTROL_ITEM_HEAD;

	put_be16(*end, (uint16_t)((size_t)kind << LENGTH_BITS | len));
	*end = value + len;
	return value;
}

int64_t ntru_control_get_ms(const uint8_t *in)
{
	const int64_t sign = INT64_C(1) << (MS_BITS - 1);
	const uint64_t bits = (uint64_t)get_be32(in) << 32 | get_be32(in + 4);

	return ((int64_t)(bits & ((UINT64_C(1) << MS_BITS) - 1)) ^ sign) - sign;
}

void ntru_control_put_ms(uint8_t *out, int64_t ms)
{
	put_be32(out, (uint32_t)((uint64_t)ms >> 32));
	put_be32(out + 4, (uint32_t)ms);
}

int ntru_control_answer_plainly(const uint8_t *request, size_t len, uint32_t era, int64_t now,
				uint8_t answer[CONTROL_PLAIN_ANSWER_MAX])
{
	if (len < CONTROL_REQUEST_HEAD) {
		return -EBADMSG;
	}

	struct packed rest = {request + CONTROL_REQUEST_HEAD, len - CONTROL_REQUEST_HEAD};
	struct control_item item;
	uint8_t *end = answer + CONTROL_ANSWER_HEAD;

	answer[0] = request[0];
	while (ntru_control_take_item(&rest, &item)) {
		if (item.kind == CONTROL_TIME && item.len == CONTROL_STAMP_SIZE) {
			uint8_t *time =
				ntru_control_add_item(&end, CONTROL_TIME, CONTROL_TIME_SIZE);

			memcpy(time, item.value, CONTROL_STAMP_SIZE);
			put_be32(time + 4, era);
			ntru_control_put_ms(time + 8, now);
			ntru_control_put_ms(time + 16, 0);
			break;
		}
	}
	return (int)(end - answer);
}
