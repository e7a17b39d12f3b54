/* SPDX-License-Identifier: Apache-2.0 */

#include "link/session/session.h"

#ifdef CONFIG_NTRU_SESSION

#include <errno.h>
#include <string.h>

#include "base/bytes.h"
#include "link/common/window.h"

int ntru_session_status(int result)
{
	return result > 0 ? -EIO : result;
}

int ntru_session_start(struct ntru_session *session, const struct ntru_noise *noise,
		       const uint8_t header[HEADER_SIZE], int64_t now)
{
	struct ntru_session fresh = {
		.born = now,
		.id = (uint16_t)get_be32(header + HEADER_COUNTER),
		.open = true,
	};
	int err = ntru_noise_split(noise, fresh.send_key, fresh.receive_key);

	if (err == 0) {
		*session = fresh;
	}
	ntru_wipe(&fresh, sizeof(fresh));
	return err;
}

void ntru_session_extend(struct ntru_session *session)
{
	session->extended = true;
	session->sent = EXTENDED_COUNTER;
	session->window.next = EXTENDED_COUNTER;
}

bool ntru_session_is_record(const uint8_t *message, size_t len)
{
	if (len < SHORT_OVERHEAD) {
		return false;
	}

	const size_t overhead = record_head_size(message) + NTRU_AEAD_TAG_SIZE;

	return len >= overhead && len - overhead <= NTRU_LINK_PAYLOAD_MAX &&
	       (message[HEADER_VERSION] == LINK_VERSION || record_is_short(message)) &&
	       message[HEADER_TYPE] >= TYPE_DATA && message[HEADER_TYPE] <= TYPE_ANSWER;
}

bool ntru_session_owns(const struct ntru_session *session, const uint8_t *record)
{
	return session->open &&
	       (record_is_short(record)
			? session->extended && (uint8_t)session->id == record[SHORT_SESSION]
			: session->id == get_be16(record + RECORD_SESSION));
}

void ntru_session_shorten(uint8_t *record)
{
	uint8_t head[SHORT_PAYLOAD] = {SHORT_VERSION, record[HEADER_TYPE],
				       record[RECORD_SESSION + 1], record[RECORD_COUNTER + 3]};

	memcpy(head + HEADER_NODE, record + HEADER_NODE, sizeof(uint32_t));
	memcpy(record + SHORT_SAVING, head, sizeof(head));
}

/* As in DTLS 1.3 (RFC 9147, section 4.2.2): the closest to the one that is expected next. */
uint32_t ntru_session_counter(const struct ntru_session *session, const uint8_t *record)
{
	const uint32_t lowest = session->window.next - 128;

	return record_is_short(record) ? lowest + (uint8_t)(record[SHORT_COUNTER] - lowest)
				       : get_be32(record + RECORD_COUNTER);
}

/* Noise's nonce: four zero bytes, then the counter as 64 bits, little-endian. */
static void nonce_of(const uint8_t *record, uint8_t nonce[NTRU_AEAD_NONCE_SIZE])
{
	memset(nonce, 0, NTRU_AEAD_NONCE_SIZE);
	for (size_t i = 0; i < 4; i++) {
		nonce[4 + i] = record[RECORD_COUNTER + 3 - i];
	}
}

int ntru_session_encrypt(struct ntru_session *session, enum message_type type, uint32_t node,
			 uint8_t *record, size_t payload_len)
{
	uint8_t nonce[NTRU_AEAD_NONCE_SIZE];

	if (session->sent == UINT32_MAX) {
		return -EOVERFLOW;
	}
	record[HEADER_VERSION] = LINK_VERSION;
	record[HEADER_TYPE] = (uint8_t)type;
	put_be16(record + RECORD_SESSION, session->id);
	put_be32(record + HEADER_NODE, node);
	put_be32(record + RECORD_COUNTER, session->sent++);
	nonce_of(record, nonce);

	int err = ntru_aead_encrypt(session->send_key, nonce, record, RECORD_PAYLOAD,
				    record + RECORD_PAYLOAD, payload_len, record + RECORD_PAYLOAD);

	return err != 0 ? err : (int)(NTRU_SESSION_OVERHEAD + payload_len);
}

int ntru_session_decrypt(struct ntru_session *session, const uint8_t *record, size_t len,
			 uint8_t *payload)
{
	const uint8_t *ciphertext = record + record_head_size(record);
	const size_t payload_len = len - record_head_size(record) - NTRU_AEAD_TAG_SIZE;
	uint8_t nonce[NTRU_AEAD_NONCE_SIZE];
	uint8_t head[RECORD_PAYLOAD];

	/* The tag covers the long header, in either form. */
	if (record_is_short(record)) {
		memcpy(head, record, SHORT_PAYLOAD);
		head[HEADER_VERSION] = LINK_VERSION;
		put_be16(head + RECORD_SESSION, session->id);
		put_be32(head + RECORD_COUNTER, ntru_session_counter(session, record));
		record = head;
	}
	nonce_of(record, nonce);

	int err = ntru_aead_decrypt(session->receive_key, nonce, record, RECORD_PAYLOAD, ciphertext,
				    payload_len, payload);

	if (err != 0) {
		return err;
	}
	if (!ntru_window_accept(&session->window, get_be32(record + RECORD_COUNTER))) {
		ntru_wipe(payload, payload_len);
		return -EALREADY;
	}
	return (int)payload_len;
}

const char *ntru_session_event_name(enum ntru_session_event event)
{
	static const char *const names[] = {
		[NTRU_SESSION_OPENED] = "opened",
		[NTRU_SESSION_EXPIRED] = "expired",
		[NTRU_SESSION_UNKNOWN] = "session_unknown",
		[NTRU_SESSION_STALE] = "stale",
		[NTRU_SESSION_KEY_UNKNOWN] = "key_unknown",
		[NTRU_SESSION_REVOKED] = "revoked",
		[NTRU_SESSION_KEY_MISMATCH] = "key_mismatch",
		[NTRU_SESSION_RESUMED] = "resumed",
		[NTRU_SESSION_RENEWED] = "renewed",
	};

	return (unsigned int)event < sizeof(names) / sizeof(names[0]) ? names[event] : NULL;
}

#endif /* CONFIG_NTRU_SESSION */
