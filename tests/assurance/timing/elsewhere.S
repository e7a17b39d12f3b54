/* SPDX-License-Identifier: Apache-2.0 */

#include "base/arch/thumb.h"

/* call_on_stack(a, b, c, d, e, f, function, top) is function(a, b, c, d, e, f) on another stack. */
function call_on_stack
	push	{r4-r8, lr}
	mov	r8, sp
	add	r4, sp, #24
	ldm	r4, {r4-r7}
	mov	sp, r7
	push	{r4, r5}
	blx	r6
	mov	sp, r8
	pop	{r4-r8, pc}
end_function call_on_stack
