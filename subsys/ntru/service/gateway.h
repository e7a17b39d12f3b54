/* SPDX-License-Identifier: Apache-2.0 */

/* The gateway service, with no operating system. os/service and the Linux gateway both run it. */

#ifndef NTRU_SERVICE_GATEWAY_H_
#define NTRU_SERVICE_GATEWAY_H_

#include <ntru/fragment.h>
#include <ntru/gateway.h>
#include <ntru/senml.h>

#include "service/gateway_batch.h"

struct ntru_gateway {
	/*
	 * The service sets `send`, `deliver`, `user` and what batches need. Callbacks get this
	 * struct. A gateway that takes only sealed messages needs just `ctx`, `link` and the
	 * buffer.
	 */
	struct ntru_session_gateway sessions;
	/* One for each slot of `sessions`. */
	struct ntru_dictionary *dictionaries;
	bool takes_sealed;
	/* It must hold any payload in base64. One whose SenML does not fit goes out that way. */
	char *json;
	size_t json_size;
	int (*output)(struct ntru_gateway *gateway, const struct ntru_gateway_reading *reading);

	/* Where the message at hand came from. */
	struct ntru_channel *channel;
	const struct ntru_address *from;
};

/* Takes a message, and answers on its channel. Returns as ntru_session_gateway_receive(). */
int ntru_gateway_core_receive(struct ntru_gateway *gateway, struct ntru_channel *channel,
			      const struct ntru_address *from, const uint8_t *message, size_t len);

/* Answers a request that came earlier. Returns as ntru_session_gateway_answer(). */
int ntru_gateway_core_answer(struct ntru_gateway *gateway, struct ntru_channel *channel,
			     const struct ntru_address *to, uint32_t node, const uint8_t *payload,
			     size_t len);

#endif /* NTRU_SERVICE_GATEWAY_H_ */
