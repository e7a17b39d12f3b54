/* SPDX-License-Identifier: Apache-2.0 */

/* The other end of the gateway's console. */

#ifndef TESTS_OS_KEYS_OPERATOR_H_
#define TESTS_OS_KEYS_OPERATOR_H_

#include <ntru/keys.h>

/* What the shell printed for the last line. */
extern const char *wire;

/* The last line that type() put on the wire. */
extern char sealed_line[];

void hold_button(bool down);
void keep_pressing_button(bool on);

/* Types a line as it is. What the shell prints must contain `answer`. */
void type_plainly(const char *command, const char *answer);

/* `how` is "button" or a key's id. Returns whether a welcome came that opens with `psk`. */
bool log_in(const struct ntru_ctx *ctx, const char *how, const uint8_t psk[32]);

/* Gives a command after the login. Returns its answer, which must contain `answer`. */
const char *type(const char *command, const char *answer);

#endif /* TESTS_OS_KEYS_OPERATOR_H_ */
