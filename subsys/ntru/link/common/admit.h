/* SPDX-License-Identifier: Apache-2.0 */

/* The gate, which a sealed message or a hello passes before it costs any NTRU work. */

#ifndef NTRU_LINK_ADMIT_H_
#define NTRU_LINK_ADMIT_H_

#include <errno.h>

#include "link/common/message.h"
#include "link/common/stats.h"

/* Counts a failure of the gateway's own, and returns it as a negative errno value. */
static inline int ntru_link_local_error(const struct ntru_link_gateway *gateway, int err)
{
	return ntru_link_drop(gateway->stats, NTRU_DROP_LOCAL_ERROR, err < 0 ? err : -EIO);
}

/* Looks up the node that a message names. After a failure, `refusal` is how to count it. */
int ntru_link_find_peer(const struct ntru_link_gateway *gateway, const uint8_t *message,
			struct ntru_link_peer *peer, enum ntru_link_drop *refusal);

/*
 * Passes only what an enrolled node sent, and only once. After a failure, `refusal` is how to count
 * it; the message is authentic if that is NTRU_DROP_REVOKED or NTRU_DROP_REPLAYED.
 */
int ntru_link_admit(const struct ntru_link_gateway *gateway, enum message_type type,
		    const uint8_t *message, size_t len, struct ntru_link_peer *peer,
		    enum ntru_link_drop *refusal);

/* The key that a header names, or NULL. */
const struct ntru_private_key *ntru_link_find_key(const struct ntru_link_gateway *gateway,
						  const uint8_t *header);

#endif /* NTRU_LINK_ADMIT_H_ */
