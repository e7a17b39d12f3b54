/* SPDX-License-Identifier: Apache-2.0 */

/* <zephyr/drivers/lora.h>. From Zephyr 4.1, a reception carries a pointer to its callback. */

#ifndef NTRU_COMPAT_LORA_H_
#define NTRU_COMPAT_LORA_H_

#include <zephyr/drivers/lora.h>

#include <ntru_compat/release.h>

/* Write it after the last parameter or argument that all releases have, with no comma. */
#if NTRU_ZEPHYR_FROM(4, 1)
#define NTRU_LORA_AND(user_data) , user_data
#else
#define NTRU_LORA_AND(user_data)
#endif

#endif /* NTRU_COMPAT_LORA_H_ */
