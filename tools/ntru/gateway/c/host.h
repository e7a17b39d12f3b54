/* SPDX-License-Identifier: Apache-2.0 */

/* What the link asks of its platform, from Linux. */

#ifndef NTRU_GATEWAY_HOST_H_
#define NTRU_GATEWAY_HOST_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Milliseconds since the machine started. */
int64_t ntru_host_now(void);

/* Whether NTP or its like keeps the wall clock right. */
bool ntru_host_is_synced(void);

/* For ntru_ctx::random. */
int ntru_host_random(void *user, uint8_t *out, size_t len);

/* SplitMix64's finaliser: each bit of the result depends on all of `bits`. Not for secrets. */
static inline uint64_t ntru_host_mix(uint64_t bits)
{
	bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
	return bits ^ bits >> 31;
}

/* Bytes on the heap, which grow as needed. Start it at zero, and free `data`. */
struct ntru_host_bytes {
	uint8_t *data;
	size_t len;
	size_t size;
};

/* Returns where `len` more bytes fit, without counting them; or NULL if memory has run out. */
uint8_t *ntru_host_room(struct ntru_host_bytes *bytes, size_t len);

#endif /* NTRU_GATEWAY_HOST_H_ */
