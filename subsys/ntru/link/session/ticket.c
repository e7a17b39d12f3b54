/* SPDX-License-Identifier: Apache-2.0 */

#include "link/session/ticket.h"

#ifdef CONFIG_NTRU_SESSION

#include <string.h>

#include "symmetric/hmac.h"

/* Each use of a secret has a label of its own. */
#define DERIVE(secret, label, input, input_len, out, out_len)                                      \
	ntru_hkdf(secret, input, input_len, "zephyr-ntru link v2 " label,                          \
		  sizeof("zephyr-ntru link v2 " label) - 1, out, out_len)

int ntru_ticket_issue(const struct ntru_noise *noise, uint8_t ticket[TICKET_SECRET_SIZE])
{
	return DERIVE(noise->chaining_key, "ticket", "", 0, ticket, TICKET_SECRET_SIZE);
}

int ntru_ticket_psk(const uint8_t *ticket, uint8_t psk[NTRU_NOISE_PSK_SIZE])
{
	return DERIVE(ticket, "renew", "", 0, psk, NTRU_NOISE_PSK_SIZE);
}

int ntru_ticket_advance(const uint8_t *ticket, uint8_t next[TICKET_SECRET_SIZE])
{
	return DERIVE(ticket, "next", "", 0, next, TICKET_SECRET_SIZE);
}

int ntru_ticket_bind(const uint8_t *ticket, const uint8_t key_id[KEY_ID_SIZE],
		     const uint8_t *request, uint8_t binder[RESUME_BINDER_SIZE])
{
	uint8_t input[RESUME_BINDER + KEY_ID_SIZE];

	memcpy(input, request, RESUME_BINDER);
	memcpy(input + RESUME_BINDER, key_id, KEY_ID_SIZE);

	const int err = DERIVE(ticket, "binder", input, sizeof(input), binder, RESUME_BINDER_SIZE);

	ntru_wipe(input, sizeof(input)); /* after a failure, its nonce is never published */
	return err;
}

int ntru_ticket_open(const uint8_t *ticket, const uint8_t *request,
		     const uint8_t nonce[RESUME_NONCE_SIZE], bool at_gateway,
		     struct ntru_session *session)
{
	uint8_t input[RESUME_BINDER + RESUME_NONCE_SIZE];
	uint8_t keys[2][NTRU_AEAD_KEY_SIZE];

	memcpy(input, request, RESUME_BINDER);
	memcpy(input + RESUME_BINDER, nonce, RESUME_NONCE_SIZE);

	const int err =
		DERIVE(ticket, "resume", input, sizeof(input), (uint8_t *)keys, sizeof(keys));

	memset(session, 0, sizeof(*session));
	memcpy(session->send_key, keys[at_gateway], NTRU_AEAD_KEY_SIZE);
	memcpy(session->receive_key, keys[!at_gateway], NTRU_AEAD_KEY_SIZE);
	session->id = (uint16_t)get_be32(request + HEADER_COUNTER);
	session->open = err == 0;
	if (err == 0) {
		ntru_session_extend(session);
	}
	ntru_wipe(input, sizeof(input));
	ntru_wipe(keys, sizeof(keys));
	return err;
}

#endif /* CONFIG_NTRU_SESSION */
