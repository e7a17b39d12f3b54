/* SPDX-License-Identifier: Apache-2.0 */

/* MCUboot's spare slot, for images that come through the link. */

#ifndef NTRU_OS_UPDATE_SLOT_H_
#define NTRU_OS_UPDATE_SLOT_H_

#include "service/control/control.h"

extern const struct ntru_image_slot ntru_update_slot;

/* The size of the largest image; 0 if the flash does not tell. */
uint32_t ntru_update_slot_room(void);

#endif /* NTRU_OS_UPDATE_SLOT_H_ */
