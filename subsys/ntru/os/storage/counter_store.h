/* SPDX-License-Identifier: Apache-2.0 */

/* Named 32-bit counters in Zephyr's settings. */

#ifndef NTRU_OS_COUNTER_STORE_H_
#define NTRU_OS_COUNTER_STORE_H_

#include <stdint.h>

/* As settings_subsys_init(), but it gets over a power cut that NVS alone does not. */
int ntru_counter_mount(void);

/*
 * A counter that was never stored is 0. One that cannot be read is an error, never 0: -ENOTSUP if
 * it is of a later version, -EBADMSG if it is damaged, or -EIO if the store fails.
 */
int ntru_counter_load(const char *name, uint32_t *value);

/* Returns 0 once the value is in flash, or -EIO. `name` has at most 24 characters. */
int ntru_counter_store(const char *name, uint32_t value);

#define NTRU_COUNTER_BOOTS    "ntru/boots"
#define NTRU_COUNTER_RECEIVED "ntru/rx/"

/* The same, for a counter that belongs to an enrolment. `prefix` has 8 characters: "ntru/xx/". */
int ntru_counter_load_for(const char *prefix, const uint8_t *secret, uint32_t *value);
int ntru_counter_store_for(const char *prefix, const uint8_t *secret, uint32_t value);

#endif /* NTRU_OS_COUNTER_STORE_H_ */
