/* SPDX-License-Identifier: Apache-2.0 */

/* What keyring_shell.c shares with keyring_login.c. */

#ifndef NTRU_OS_KEYRING_SHELL_H_
#define NTRU_OS_KEYRING_SHELL_H_

#include <zephyr/shell/shell.h>

#include <ntru/keys.h>

#define BASE64_SIZE(len) (4 * DIV_ROUND_UP(len, 3))

/* The longest command: one that holds a record. */
#define NTRU_SHELL_COMMAND_MAX (BASE64_SIZE(NTRU_KEYRING_RECORD_MAX) + 80)

/* The attached ring. If there is none, tells `sh` and returns NULL. */
struct ntru_keyring *ntru_shell_ring(const struct shell *sh);

/* Tells `sh` why, and returns `err`. */
int ntru_shell_refuse(const struct shell *sh, int err, const char *why);

/* Prints a line. Hold the ring's lock, so that no reading breaks into it. */
void ntru_shell_base64(const struct shell *sh, const char *prefix, const uint8_t *data, size_t len);

#endif /* NTRU_OS_KEYRING_SHELL_H_ */
