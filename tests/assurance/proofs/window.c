/* SPDX-License-Identifier: Apache-2.0 */

/* The replay window, and the record that moves it. One counter is watched, and it may be any. */

#include "link/session/session.c"

#include "proof.h"

static bool is_behind(const struct ntru_session_window *window, uint32_t counter)
{
	return counter < window->next && window->next - counter > WINDOW_SIZE;
}

/* The invariant: as far back as the window reaches, it says whether a counter was accepted. */
static bool remembers(const struct ntru_session_window *window, uint32_t counter, bool accepted)
{
	if (counter >= window->next) {
		return !accepted;
	}
	return is_behind(window, counter) ||
	       accepted == (window->seen >> (window->next - 1 - counter) & 1);
}

void prove_window(void)
{
	const struct ntru_session_window fresh = {0};
	const uint32_t watched = nondet_u32();
	const uint32_t counter = nondet_u32();
	const bool before = nondet_u8() != 0;
	struct ntru_session_window window;

	CLAIM(remembers(&fresh, watched, false), "the invariant holds at the start");
	SCRAMBLE(&window);
	ASSUME(remembers(&window, watched, before));

	const struct ntru_session_window old = window;
	const bool accepted = ntru_window_accept(&window, counter);

	if (counter == watched) {
		CLAIM(!(before && accepted), "no counter is accepted twice");
		CLAIM(accepted || before || is_behind(&old, counter) || counter == UINT32_MAX,
		      "a new counter within reach is accepted");
		REACH(accepted && counter < old.next, "a late counter");
		REACH(before, "a replay");
	}
	CLAIM(remembers(&window, watched, before || (accepted && counter == watched)),
	      "the invariant is kept");
	CLAIM(accepted || (window.next == old.next && window.seen == old.seen),
	      "a refusal changes nothing");
}

static bool authentic;

int ntru_aead_decrypt(const uint8_t key[NTRU_AEAD_KEY_SIZE],
		      const uint8_t nonce[NTRU_AEAD_NONCE_SIZE], const uint8_t *associated,
		      size_t associated_len, const uint8_t *ciphertext, size_t len,
		      uint8_t *plaintext)
{
	const int status = any_status();

	READABLE(associated, associated_len);
	READABLE(ciphertext, len + NTRU_AEAD_TAG_SIZE);
	WRITABLE(plaintext, len);
	authentic = status == 0;
	return status;
}

void prove_record(void)
{
	const size_t len = any_length();
	const uint8_t *record = any_bytes(len);
	struct ntru_session session;

	SCRAMBLE(&session);
	if (!ntru_session_is_record(record, len) || !ntru_session_owns(&session, record)) {
		return;
	}

	const bool is_short = record_is_short(record);
	const size_t room = len - (is_short ? SHORT_OVERHEAD : NTRU_SESSION_OVERHEAD);
	const uint32_t counter = is_short ? ntru_session_counter(&session, record)
					  : get_be32(record + RECORD_COUNTER);
	struct ntru_session_window window = session.window;
	const int result = ntru_session_decrypt(&session, record, len, any_bytes(room));
	const bool due = authentic && ntru_window_accept(&window, counter);

	CLAIM(due ? result == (int)room : result < 0, "only a new, authentic record is delivered");
	CLAIM(window.next == session.window.next && window.seen == session.window.seen,
	      "only such a record moves the window");
	REACH(result == NTRU_LINK_PAYLOAD_MAX, "the longest record");
	REACH(result >= 0 && is_short, "a short header");
	REACH(authentic && result < 0, "a replay");
}
