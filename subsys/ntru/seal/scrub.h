/* SPDX-License-Identifier: Apache-2.0 */

#ifndef NTRU_LINK_SCRUB_H_
#define NTRU_LINK_SCRUB_H_

/*
 * ntru_wipe_stack(), but deeper: here the state of an HMAC or of the cipher lies between a public
 * function and the code that spills its registers. Call it last in a public function that handled a
 * secret.
 */
void ntru_link_scrub_stack(void);

#endif /* NTRU_LINK_SCRUB_H_ */
