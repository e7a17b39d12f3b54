/* SPDX-License-Identifier: Apache-2.0 */

#include <ntru/zephyr.h>

#include "os/storage/mapped.h"

BUILD_ASSERT(NTRU_IS_MAPPED(ntru_provision_partition),
	     "ntru_provision_partition must be in memory-mapped flash: keys are used in place");

const uint8_t *ntru_provision_partition(size_t *size)
{
	*size = FIXED_PARTITION_SIZE(ntru_provision_partition);
	return NTRU_MAPPED(ntru_provision_partition);
}
