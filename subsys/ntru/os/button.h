/* SPDX-License-Identifier: Apache-2.0 */

/* The button with the alias sw0, as proof that someone stands at the device. */

#ifndef NTRU_OS_BUTTON_H_
#define NTRU_OS_BUTTON_H_

#define NTRU_BUTTON_SECONDS 30

/*
 * Calls `pressed`, once and from the system's work queue, if the button goes down in the next
 * NTRU_BUTTON_SECONDS. One that is down already, or stuck, does not count.
 *
 * A press must grant only what its owner meant, so there is one request at a time: this returns
 * -EALREADY while the same one waits, and -EBUSY while another does. -ENODEV means no button.
 */
int ntru_button_watch(void (*pressed)(void));

#endif /* NTRU_OS_BUTTON_H_ */
