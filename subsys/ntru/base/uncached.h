/* SPDX-License-Identifier: Apache-2.0 */

/* Where Kconfig knows a chip's uncached SRAM, secrets index no memory outside it. */

#ifndef NTRU_BASE_UNCACHED_H_
#define NTRU_BASE_UNCACHED_H_

#include <errno.h>
#include <stdbool.h>

#include <ntru/ntru.h>

#include "base/compiler.h"

#ifdef CONFIG_NTRU_UNCACHED_SIZE

NTRU_INLINE bool is_uncached(const void *memory)
{
#ifdef CONFIG_NTRU_UNCACHED_CCM
	if ((uintptr_t)memory >> 16 == 0x1000) {
		return true;
	}
#endif
	return (uintptr_t)memory - CONFIG_NTRU_UNCACHED_START < CONFIG_NTRU_UNCACHED_SIZE;
}

/* 0, or -EFAULT if the workspace or the stack is elsewhere. Call it before either has a secret. */
NTRU_INLINE int uncached_check(const struct ntru_workspace *workspace)
{
	const void *stack;

	__asm__("mov %0, sp" : "=r"(stack));
	return is_uncached(workspace) && is_uncached(stack) ? 0 : -EFAULT;
}

#else

NTRU_INLINE int uncached_check(const struct ntru_workspace *workspace)
{
	(void)workspace;
	return 0;
}

#endif

#endif /* NTRU_BASE_UNCACHED_H_ */
