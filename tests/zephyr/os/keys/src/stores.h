/* SPDX-License-Identifier: Apache-2.0 */

#ifndef TESTS_OS_KEYS_STORES_H_
#define TESTS_OS_KEYS_STORES_H_

#include <ntru/keys.h>
#include <ntru_compat/flash_map.h>

#include "flash.h"

#define CELLS(label)       (&flash.cells[PARTITION_OFFSET(label)])
#define OPEN(store, label) ntru_key_store_open(store, PARTITION_ID(label), CELLS(label))

#endif /* TESTS_OS_KEYS_STORES_H_ */
