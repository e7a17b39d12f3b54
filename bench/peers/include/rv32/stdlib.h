/* SPDX-License-Identifier: Apache-2.0 */

/* For a compiler with no C library. The linker drops the parts of PQClean that call these. */

#include <stddef.h>

void *malloc(size_t size);
void free(void *memory);
void exit(int status);
