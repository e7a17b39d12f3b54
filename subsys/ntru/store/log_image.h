/* SPDX-License-Identifier: Apache-2.0 */

/* A node's image: its provisioning records inside one more, at the start of the partition. */

#ifndef NTRU_STORE_LOG_IMAGE_H_
#define NTRU_STORE_LOG_IMAGE_H_

#include "store/log.h"

/* Returns the length of a whole image, -ENOENT, -EBADMSG, -ENOTSUP or -EIO. */
int ntru_image_check(const struct ntru_log *log);

/* Starts a log in place of any other. Until the image is gone, each boot does so again. */
int ntru_image_import(struct ntru_log *log, uint32_t len);

#endif /* NTRU_STORE_LOG_IMAGE_H_ */
