/* SPDX-License-Identifier: Apache-2.0 */

/* A node's counters, which sealed messages and handshakes share. */

#ifndef NTRU_LINK_SENDER_H_
#define NTRU_LINK_SENDER_H_

#include "link/common/message.h"

bool ntru_link_can_send(const struct ntru_link_sender *sender);

/* Spends a counter, and writes a header with it. */
int ntru_link_next_header(struct ntru_link_sender *sender, enum message_type type,
			  uint8_t header[HEADER_SIZE]);

/* Makes sure that the next counter is above `spent`. */
void ntru_link_skip_past(struct ntru_link_sender *sender, uint32_t spent);

#endif /* NTRU_LINK_SENDER_H_ */
