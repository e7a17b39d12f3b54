/* SPDX-License-Identifier: Apache-2.0 */

/* What a node offers its session: the oldest readings as a batch, or the oldest one as SenML. */

#ifndef NTRU_SERVICE_NODE_BATCH_H_
#define NTRU_SERVICE_NODE_BATCH_H_

#include "service/node.h"

/* These four are callbacks of struct ntru_session_node, whose `user` is the struct ntru_node. */
int ntru_node_next(void *user, uint8_t *payload, size_t size, uint32_t *id);
int ntru_node_next_batch(void *user, uint8_t *payload, size_t size, uint32_t *id);
int ntru_node_acknowledged(void *user, uint32_t id);
void ntru_node_take_memo(void *user, const uint8_t *memo, size_t len);

/* For each new session. One that has resumed keeps the entries of its memo. */
void ntru_node_forget_batches(struct ntru_node *node, bool keeps_entries);

/* Whether readings wait, and need not wait for more. */
bool ntru_node_has_news(struct ntru_node *node);

#endif /* NTRU_SERVICE_NODE_BATCH_H_ */
