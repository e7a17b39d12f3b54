/* SPDX-License-Identifier: Apache-2.0 */

/* The seed record. A node needs it for its randomness, with or without the link. */

#include <ntru/provision.h>

#include <errno.h>
#include <string.h>

#include "base/bytes.h"
#include "store/record.h"

#define SEED_BODY (4 + NTRU_SEED_SIZE)

int ntru_provision_seed_read(struct ntru_provision_seed *seed, const uint8_t *data, size_t size)
{
	if (seed == NULL || data == NULL) {
		return -EINVAL;
	}
	memset(seed, 0, sizeof(*seed));

	int len = ntru_record_open(data, size, RECORD_SEED, SEED_BODY);

	if (len != SEED_BODY) {
		return len < 0 ? len : -EBADMSG;
	}
	seed->generation = get_be32(data + RECORD_BODY);
	seed->seed = data + RECORD_BODY + 4;
	return 0;
}

int ntru_provision_seed_write(const struct ntru_provision_seed *seed, uint8_t *out, size_t out_size)
{
	if (seed == NULL || seed->seed == NULL || out == NULL) {
		return -EINVAL;
	}
	if (out_size < NTRU_PROVISION_SEED_SIZE) {
		return -ENOBUFS;
	}
	put_be32(out + RECORD_BODY, seed->generation);
	memcpy(out + RECORD_BODY + 4, seed->seed, NTRU_SEED_SIZE);
	return ntru_record_close(out, RECORD_SEED, SEED_BODY);
}
