/* SPDX-License-Identifier: Apache-2.0 */

/* A reading's way from its values into the queue, and from there into a pack. */

#ifndef NTRU_SERVICE_NODE_READINGS_H_
#define NTRU_SERVICE_NODE_READINGS_H_

#include "service/node.h"
#include "service/packing.h"

/* The shape that was last read from flash. Start it at zero. */
struct shape_cache {
	uint16_t tag;
	uint16_t len;
	uint8_t shape[NTRU_SENML_CBOR_MAX];
};

/* Returns as ntru_node_core_send(). */
int ntru_node_enqueue(struct ntru_node *node, const struct ntru_value *values, size_t count);

/*
 * Finds the two parts of a queued reading, which point into it and into `cache`. -ENOENT if its
 * shape is not stored, -EIO if the store cannot be read, and -EINVAL if it is not the service's.
 */
int ntru_node_unpack(const struct ntru_node *node, const struct ntru_reading *queued,
		     struct shape_cache *cache, struct packed_reading *packed);

/* Each returns the length of the pack in `cbor`, which has NTRU_SENML_CBOR_MAX bytes. */
int ntru_node_encode(const struct ntru_node *node, const struct ntru_senml_reading *reading,
		     uint8_t *cbor);
/* -ENODATA if it should wait for the application to name its values. */
int ntru_node_encode_queued(struct ntru_node *node, const struct ntru_reading *queued,
			    uint8_t *cbor);

#endif /* NTRU_SERVICE_NODE_READINGS_H_ */
