/* SPDX-License-Identifier: Apache-2.0 */

/* The sliding replay window: the highest counter so far, and the 63 below it. */

#ifndef NTRU_LINK_WINDOW_H_
#define NTRU_LINK_WINDOW_H_

#include <ntru/session.h>

#define WINDOW_SIZE 64

/* Returns true, once, for each counter below UINT32_MAX that is not behind the window. */
static inline bool ntru_window_accept(struct ntru_session_window *window, uint32_t counter)
{
	if (counter == UINT32_MAX) {
		return false;
	}
	if (counter >= window->next) {
		const uint32_t shift = counter - window->next + 1;

		window->seen = shift < WINDOW_SIZE ? window->seen << shift | 1 : 1;
		window->next = counter + 1;
		return true;
	}

	const uint32_t behind = window->next - 1 - counter;

	if (behind >= WINDOW_SIZE || (window->seen >> behind & 1) != 0) {
		return false;
	}
	window->seen |= (uint64_t)1 << behind;
	return true;
}

#endif /* NTRU_LINK_WINDOW_H_ */
