/* SPDX-License-Identifier: Apache-2.0 */

#include "link/common/sender.h"

#if defined(CONFIG_NTRU_LINK) && defined(CONFIG_NTRU_ENCRYPT)

#include <errno.h>
#include <string.h>

#include "base/bytes.h"

bool ntru_link_can_send(const struct ntru_link_sender *sender)
{
	return sender != NULL && sender->reserve != NULL && sender->block != 0 &&
	       sender->unused <= sender->reserved && sender->identity != NULL &&
	       sender->identity->secret != NULL && sender->identity->gateway.set != NULL;
}

/* Counters run from 1 to UINT32_MAX, and none is handed out before storage covers it. */
static int next_counter(struct ntru_link_sender *sender, uint32_t *counter)
{
	if (sender->unused == 0) {
		uint32_t left = UINT32_MAX - sender->reserved;
		uint32_t block = sender->block < left ? sender->block : left;

		if (block == 0) {
			return -EOVERFLOW;
		}

		int err = sender->reserve(sender->user, sender->reserved + block);

		if (err != 0) {
			return err < 0 ? err : -EIO;
		}
		sender->reserved += block;
		sender->unused = block;
	}
	sender->unused--;
	*counter = sender->reserved - sender->unused;
	return 0;
}

int ntru_link_next_header(struct ntru_link_sender *sender, enum message_type type,
			  uint8_t header[HEADER_SIZE])
{
	const struct ntru_link_identity *identity = sender->identity;
	uint32_t counter = 0;
	int err = next_counter(sender, &counter);

	if (err != 0) {
		return err;
	}
	header[HEADER_VERSION] = LINK_VERSION;
	header[HEADER_TYPE] = (uint8_t)type;
	header[HEADER_SUITE] = ntru_set_info(identity->gateway.set)->id;
	header[HEADER_FLAGS] = 0;
	put_be32(header + HEADER_NODE, identity->node);
	memcpy(header + HEADER_KEY_ID, identity->gateway.fingerprint, KEY_ID_SIZE);
	put_be32(header + HEADER_COUNTER, counter);
	return 0;
}

void ntru_link_skip_past(struct ntru_link_sender *sender, uint32_t spent)
{
	if (spent >= sender->reserved) {
		sender->reserved = spent;
		sender->unused = 0;
	} else if (sender->reserved - spent < sender->unused) {
		sender->unused = sender->reserved - spent;
	}
}

#endif /* CONFIG_NTRU_LINK && CONFIG_NTRU_ENCRYPT */
