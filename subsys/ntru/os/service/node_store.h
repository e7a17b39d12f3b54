/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Where a node keeps things: node_log.c has them in ntru_partition, and node_partitions.c in a
 * partition for each and the settings. Either also has the load, save and tend of node.h.
 */

#ifndef NTRU_OS_SERVICE_NODE_STORE_H_
#define NTRU_OS_SERVICE_NODE_STORE_H_

#include <ntru/keys.h>

#include "os/service/node.h"

extern struct ntru_node_keys ntru_node_keys;

/* Fails like ntru_provision_node_read(), and with -EINVAL for a partition that is unfit. */
int ntru_node_store_identity(void);

/* As ntru_node_keys_load(). */
int ntru_node_store_own_key(const struct ntru_ctx *ctx, uint8_t *scratch, size_t size);

/* As ntru_node_keys_set_gateway(). */
int ntru_node_store_gateway_key(const uint8_t *key, size_t len);

/* As ntru_count_boot() and ntru_sender_init(). */
int ntru_node_store_counters(uint32_t *boot, struct ntru_link_sender *sender);

/* As ntru_queue_open(). */
int ntru_node_store_queue(struct ntru_queue *queue, uint32_t boot);

#endif /* NTRU_OS_SERVICE_NODE_STORE_H_ */
