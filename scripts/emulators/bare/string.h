/* SPDX-License-Identifier: Apache-2.0 */

#ifndef BENCH_BARE_STRING_H_
#define BENCH_BARE_STRING_H_

#include <stddef.h>

void *memcpy(void *out, const void *in, size_t len);
void *memset(void *out, int value, size_t len);
int memcmp(const void *a, const void *b, size_t len);

#endif /* BENCH_BARE_STRING_H_ */
