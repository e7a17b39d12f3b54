/* SPDX-License-Identifier: Apache-2.0 */

#include <ntru/zephyr.h>

#include "os/storage/layout.h"

BUILD_ASSERT(NTRU_IS_MAPPED(ntru_provision_partition),
	     "ntru_provision_partition must be in memory-mapped flash: keys are used in place. A "
	     "node can have one "
	     "ntru_partition instead, in any flash.");

const uint8_t *ntru_provision_partition(size_t *size)
{
	*size = PARTITION_SIZE(ntru_provision_partition);
	return NTRU_MAPPED(ntru_provision_partition);
}
