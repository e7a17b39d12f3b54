/* SPDX-License-Identifier: Apache-2.0 */

/* A reading's way from its values into the queue, and from there into a pack. */

#ifndef NTRU_SERVICE_NODE_READINGS_H_
#define NTRU_SERVICE_NODE_READINGS_H_

#include "service/node.h"

/* Returns as ntru_node_core_send(). */
int ntru_node_enqueue(struct ntru_node *node, const struct ntru_value *values, size_t count);

/* Each returns the length of the pack in `cbor`, which has NTRU_SENML_CBOR_MAX bytes. */
int ntru_node_encode(const struct ntru_node *node, const struct ntru_senml_reading *reading,
		     uint8_t *cbor);
/* -ENODATA if it should wait for the application to name its values. */
int ntru_node_encode_queued(struct ntru_node *node, const struct ntru_reading *queued,
			    uint8_t *cbor);

#endif /* NTRU_SERVICE_NODE_READINGS_H_ */
