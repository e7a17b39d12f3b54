/* SPDX-License-Identifier: Apache-2.0 */

/* The log in the partition labelled ntru_partition. */

#ifndef NTRU_OS_PARTITION_H_
#define NTRU_OS_PARTITION_H_

#include "store/log.h"

/* For one thread at a time. */
extern struct ntru_log ntru_partition_log;

/* Opens it, unless it is open. Fails like ntru_log_open(). */
int ntru_partition_open(void);

#endif /* NTRU_OS_PARTITION_H_ */
