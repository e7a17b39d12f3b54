/* SPDX-License-Identifier: Apache-2.0 */

#include "link/common/admit.h"

#if defined(CONFIG_NTRU_LINK) && defined(CONFIG_NTRU_DECRYPT)

#include <string.h>

#include "base/bytes.h"

static int refuse(enum ntru_link_drop *refusal, enum ntru_link_drop cause, int err)
{
	*refusal = cause;
	return err < 0 ? err : -EIO;
}

int ntru_link_find_peer(const struct ntru_link_gateway *gateway, const uint8_t *message,
			struct ntru_link_peer *peer, enum ntru_link_drop *refusal)
{
	int err = gateway->find(gateway->user, get_be32(message + HEADER_NODE), peer);

	if (err == -ENOENT) {
		return refuse(refusal, NTRU_DROP_UNKNOWN_NODE, err);
	}
	if (err != 0 || peer->secret == NULL) {
		return refuse(refusal, NTRU_DROP_LOCAL_ERROR, err != 0 ? err : -EINVAL);
	}
	return 0;
}

int ntru_link_admit(const struct ntru_link_gateway *gateway, enum message_type type,
		    const uint8_t *message, size_t len, struct ntru_link_peer *peer,
		    enum ntru_link_drop *refusal)
{
	if (len <= SEALED_OVERHEAD || message[HEADER_VERSION] != LINK_VERSION ||
	    message[HEADER_TYPE] != type || message[HEADER_FLAGS] != 0) {
		return refuse(refusal, NTRU_DROP_MALFORMED, -EBADMSG);
	}
	if (len > NTRU_FRAME_MESSAGE_MAX) {
		return refuse(refusal, NTRU_DROP_OVERSIZE, -EBADMSG);
	}

	int err = ntru_link_find_peer(gateway, message, peer, refusal);

	if (err != 0) {
		return err;
	}
	err = ntru_link_gate_check(peer->secret, message, len);
	if (err != 0) {
		return refuse(refusal, err == -EBADMSG ? NTRU_DROP_ALTERED : NTRU_DROP_LOCAL_ERROR,
			      err);
	}
	if (peer->revoked) {
		return refuse(refusal, NTRU_DROP_REVOKED, -EACCES);
	}
	if (get_be32(message + HEADER_COUNTER) <= peer->counter) {
		return refuse(refusal, NTRU_DROP_REPLAYED, -EALREADY);
	}
	return 0;
}

const struct ntru_private_key *ntru_link_find_key(const struct ntru_link_gateway *gateway,
						  const uint8_t *header)
{
	for (size_t i = 0; i < gateway->key_count; i++) {
		const struct ntru_public_key *key = &gateway->keys[i].public_key;

		if (key->set != NULL && ntru_set_info(key->set)->id == header[HEADER_SUITE] &&
		    memcmp(key->fingerprint, header + HEADER_KEY_ID, KEY_ID_SIZE) == 0) {
			return &gateway->keys[i];
		}
	}
	return NULL;
}

#endif /* CONFIG_NTRU_LINK && CONFIG_NTRU_DECRYPT */
