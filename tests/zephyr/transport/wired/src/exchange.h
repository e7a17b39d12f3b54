/* SPDX-License-Identifier: Apache-2.0 */

#ifndef TESTS_TRANSPORT_EXCHANGE_H_
#define TESTS_TRANSPORT_EXCHANGE_H_

#include <zephyr/ztest.h>

#include "ends.h"

/* Lets both ends work, and a little time pass. A test may define its own. */
void exchange_step(void);

/* What every transport must carry: a handshake, queued readings, and a command in return. */
void assert_carries_a_session(struct ntru_transport *node, struct ntru_transport *gateway);

/* With nothing on its way, a transport waits as long as it is told to. */
void assert_times_out(struct ntru_transport *transport);

#endif /* TESTS_TRANSPORT_EXCHANGE_H_ */
