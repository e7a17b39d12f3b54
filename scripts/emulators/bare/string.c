/* SPDX-License-Identifier: Apache-2.0 */

/* A byte at a time, as the C libraries of small targets go. */

#include "string.h"

void *memcpy(void *out, const void *in, size_t len)
{
	for (size_t i = 0; i < len; i++) {
		((volatile char *)out)[i] = ((const char *)in)[i];
	}
	return out;
}

void *memset(void *out, int value, size_t len)
{
	for (size_t i = 0; i < len; i++) {
		((volatile char *)out)[i] = (char)value;
	}
	return out;
}

int memcmp(const void *a, const void *b, size_t len)
{
	int difference = 0;

	for (size_t i = 0; i < len && difference == 0; i++) {
		difference = ((const unsigned char *)a)[i] - ((const unsigned char *)b)[i];
	}
	return difference;
}
