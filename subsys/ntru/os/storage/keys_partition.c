/* SPDX-License-Identifier: Apache-2.0 */

#include <ntru/keys.h>

#include "os/storage/layout.h"

BUILD_ASSERT(NTRU_IS_MAPPED(ntru_keys_partition),
	     "ntru_keys_partition must be in memory-mapped flash: keys are used in place. A node "
	     "can have one "
	     "ntru_partition instead, in any flash.");

int ntru_key_store_open_default(struct ntru_key_store *store)
{
	return ntru_key_store_open(store, PARTITION_ID(ntru_keys_partition),
				   NTRU_MAPPED(ntru_keys_partition));
}
