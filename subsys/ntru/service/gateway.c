/* SPDX-License-Identifier: Apache-2.0 */

/* From a message of either mode to a line of JSON. */

#include "service/gateway.h"

#include <errno.h>

static int hand_on(struct ntru_gateway *gateway, uint32_t node, const uint8_t *payload, size_t len,
		   const struct ntru_session_arrival *arrival)
{
	int json_len = ntru_senml_to_json(node, payload, len, gateway->json, gateway->json_size);
	const bool is_senml = json_len >= 0;

	if (!is_senml) {
		json_len = ntru_senml_wrap_payload(node, payload, len, gateway->json,
						   gateway->json_size);
	}
	if (json_len < 0) {
		return json_len;
	}

	const struct ntru_gateway_reading reading = {
		node, payload, len, gateway->json, (size_t)json_len, is_senml, arrival};

	return gateway->output(gateway, &reading);
}

static int take_sealed(struct ntru_gateway *gateway, const uint8_t *message, size_t len)
{
	const struct ntru_session_gateway *shared = &gateway->sessions;
	uint32_t node = 0;
	const int payload_len = ntru_link_receive(shared->ctx, shared->link, message, len, &node,
						  shared->buffer, shared->buffer_size);

	return payload_len < 0 ? payload_len
			       : hand_on(gateway, node, shared->buffer, (size_t)payload_len, NULL);
}

#ifdef CONFIG_NTRU_SESSION
static int answer(void *user, uint32_t node, const uint8_t *message, size_t len)
{
	const struct ntru_gateway *gateway = user;

	/* A failure is a loss on the way back, and no fault of the message at hand. */
	NTRU_IGNORE(ntru_channel_send(gateway->channel, node, gateway->from, message, len));
	return 0;
}

static int deliver(void *user, uint32_t node, const uint8_t *payload, size_t len)
{
	struct ntru_gateway *gateway = user;

	return hand_on(gateway, node, payload, len, &gateway->sessions.arrival);
}

static int deliver_counted(void *user, uint32_t node, const uint8_t *cbor, size_t len)
{
	struct ntru_link_stats *stats = ((struct ntru_gateway *)user)->sessions.link->stats;
	const int err = deliver(user, node, cbor, len);

	if (err == 0 && stats != NULL) {
		stats->accepted++;
	}
	return err;
}

static int deliver_batch(void *user, uint32_t node, size_t place, const uint8_t *batch, size_t len)
{
	struct ntru_gateway *gateway = user;

	return gateway->dictionaries == NULL
		       ? -ENOMEM
		       : ntru_dictionary_read(&gateway->dictionaries[place], node,
					      &gateway->sessions.arrival, batch, len,
					      deliver_counted, user);
}

static size_t memo(void *user, uint32_t node, size_t place, uint8_t *out)
{
	const struct ntru_gateway *gateway = user;

	return gateway->dictionaries == NULL
		       ? 0
		       : ntru_dictionary_memo(&gateway->dictionaries[place], node, out);
}

int ntru_gateway_core_answer(struct ntru_gateway *gateway, struct ntru_channel *channel,
			     const struct ntru_address *to, uint32_t node, const uint8_t *payload,
			     size_t len)
{
	gateway->channel = channel;
	gateway->from = to;
	return ntru_session_gateway_answer(&gateway->sessions, node, payload, len);
}
#endif

int ntru_gateway_core_receive(struct ntru_gateway *gateway, struct ntru_channel *channel,
			      const struct ntru_address *from, const uint8_t *message, size_t len)
{
	gateway->channel = channel;
	gateway->from = from;
#ifdef CONFIG_NTRU_SESSION
	if (gateway->sessions.slots != NULL &&
	    !(gateway->takes_sealed && ntru_link_is_sealed(message, len))) {
		gateway->sessions.send = answer;
		gateway->sessions.deliver = deliver;
		gateway->sessions.deliver_batch = deliver_batch;
		gateway->sessions.memo = memo;
		gateway->sessions.extended = true;
		gateway->sessions.user = gateway;
		return ntru_session_gateway_receive(&gateway->sessions, message, len);
	}
#endif
	return take_sealed(gateway, message, len);
}
