/* SPDX-License-Identifier: Apache-2.0 */

/* What control.c needs of its three parts. Each `ask` may add an item at `*end`. */

#ifndef NTRU_SERVICE_CONTROL_PARTS_H_
#define NTRU_SERVICE_CONTROL_PARTS_H_

#include "base/bytes.h"
#include "service/control/items.h"
#include "service/node.h"
#include "store/kept.h"

static inline int64_t control_now(const struct ntru_node *node)
{
	return node->host->now(node->user);
}

/* command.c */

void ntru_command_start(struct ntru_node *node);
void ntru_command_ask(const struct ntru_node *node, uint8_t **end);
void ntru_command_take(struct ntru_node *node, const struct control_item *item);

/* clock.c */

void ntru_clock_connected(struct ntru_node *node, bool may_wait);
/* An empty item stands for an answer that lacks the time. */
void ntru_clock_take(struct ntru_node *node, const struct control_item *item);
void ntru_clock_give_up(struct ntru_node *node);

/* transfer.c, for a node with a slot */

void ntru_transfer_start(struct ntru_node *node);
void ntru_transfer_ask(const struct ntru_node *node, uint8_t **end);
void ntru_transfer_take(struct ntru_node *node, const struct control_item *item);

#endif /* NTRU_SERVICE_CONTROL_PARTS_H_ */
