/* SPDX-License-Identifier: Apache-2.0 */

#include "link/common/message.h"

#ifdef CONFIG_NTRU_LINK

#include <errno.h>
#include <string.h>

#include "base/ct.h"
#include "base/wipe.h"
#include "symmetric/hmac.h"

#define PSK_LABEL  "zephyr-ntru link v1 psk"
#define GATE_LABEL "zephyr-ntru link v1 gate"

/* Not inlined, so that two calls share the stack for their state. `out` may be `key`. */
static NTRU_NOINLINE int mac(const uint8_t *key, const void *data, size_t len, uint8_t *out)
{
	struct ntru_hmac hmac;

	ntru_hmac_init(&hmac, key);
	ntru_hmac_update(&hmac, data, len);
	return ntru_hmac_final(&hmac, out);
}

int ntru_link_psk(const uint8_t *secret, uint8_t psk[NTRU_NOISE_PSK_SIZE])
{
	return mac(secret, PSK_LABEL, sizeof(PSK_LABEL) - 1, psk);
}

int ntru_link_gate(const uint8_t *secret, const uint8_t *message, size_t len,
		   uint8_t gate[GATE_SIZE])
{
	uint8_t digest[NTRU_SHA256_SIZE];
	int err = mac(secret, GATE_LABEL, sizeof(GATE_LABEL) - 1, digest);

	if (err == 0) {
		err = mac(digest, message, len, digest);
		memcpy(gate, digest, GATE_SIZE);
	}
	ntru_wipe(digest, sizeof(digest));
	return err;
}

int ntru_link_gate_check(const uint8_t *secret, const uint8_t *message, size_t len)
{
	uint8_t gate[GATE_SIZE] = {0};
	int err = ntru_link_gate(secret, message, len - GATE_SIZE, gate);
	uint32_t altered = ct_nonzero(ct_differ(gate, message + len - GATE_SIZE, GATE_SIZE));

	ntru_wipe(gate, sizeof(gate)); /* it would make a forgery good */
	if (err != 0) {
		return err;
	}
	return ct_reveal(altered) != 0 ? -EBADMSG : 0;
}

bool ntru_link_is_sealed(const uint8_t *message, size_t message_len)
{
	return message != NULL && message_len > HEADER_TYPE &&
	       message[HEADER_VERSION] == LINK_VERSION && message[HEADER_TYPE] == TYPE_SEALED;
}

#endif /* CONFIG_NTRU_LINK */
