/* SPDX-License-Identifier: Apache-2.0 */

/* Turns a node's batch back into the packs that it stands for. */

#ifndef NTRU_SERVICE_GATEWAY_BATCH_H_
#define NTRU_SERVICE_GATEWAY_BATCH_H_

#include <ntru/session.h>

#include "service/batch.h"

/* What a gateway knows from a node's batches. Start it at zero. It outlives a session. */
struct ntru_dictionary {
	uint32_t node;
	uint8_t entries;
	uint8_t lengths[BATCH_ENTRIES];
	uint8_t names[BATCH_NAMES_SIZE];

	/* Of the last batch: its session, and the numbers before it, last taken, and at its end. */
	uint32_t session;
	uint32_t nonce;
	struct batch_numbers base;
	struct batch_numbers taken;
	struct batch_numbers last;
	uint8_t turn;
	uint8_t delivered;
};

typedef int (*ntru_pack_fn)(void *user, uint32_t node, const uint8_t *cbor, size_t len);

/*
 * Gives each reading to `take`, until that fails. Of a batch that comes again, only the last
 * reading that was taken does. Returns 0, the error of `take`, or -EBADMSG before any call of it.
 */
int ntru_dictionary_read(struct ntru_dictionary *dictionary, uint32_t node,
			 const struct ntru_session_arrival *arrival, const uint8_t *batch,
			 size_t len, ntru_pack_fn take, void *user);

/* Writes the digests of its entries, and returns their length. */
size_t ntru_dictionary_memo(const struct ntru_dictionary *dictionary, uint32_t node, uint8_t *memo);

#endif /* NTRU_SERVICE_GATEWAY_BATCH_H_ */
