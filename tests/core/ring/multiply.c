/* SPDX-License-Identifier: Apache-2.0 */

/* ntru_ring_product() for test_toeplitz.py, which knows no struct. */

#include <string.h>

#include "ring/ring.h"

void multiply(uint16_t *out, const uint8_t *a, const uint16_t *shape, const uint16_t *positions);

/* `shape` is n and the three weights. Writes the product, and then what is left of the operand. */
void multiply(uint16_t *out, const uint8_t *a, const uint16_t *shape, const uint16_t *positions)
{
	static struct ntru_workspace workspace;
	const struct ntru_ctx ctx = {.workspace = &workspace};
	const struct ntru_sparse b = {positions, shape[0], {shape[1], shape[2], shape[3]}};

	memset(&workspace, 0xff, sizeof(workspace));
	(void)ntru_ring_product(&ctx, a, &b);
	memcpy(out, workspace.product, b.n * sizeof(*out));
	memcpy(out + b.n, workspace.operand, b.n * sizeof(*out));
}
