/* SPDX-License-Identifier: Apache-2.0 */

/* <zephyr/device.h>, with DEVICE_API(), which came in Zephyr 4.1 and which 4.5 requires. */

#ifndef NTRU_COMPAT_DEVICE_H_
#define NTRU_COMPAT_DEVICE_H_

#include <zephyr/device.h>

#ifndef DEVICE_API
#define DEVICE_API(kind, name) const struct kind##_driver_api name
#endif

#endif /* NTRU_COMPAT_DEVICE_H_ */
