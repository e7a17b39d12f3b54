/* SPDX-License-Identifier: Apache-2.0 */

#ifndef NTRU_LINK_STATS_H_
#define NTRU_LINK_STATS_H_

#include <ntru/link.h>

/* Counts a drop, if anyone is counting, and returns `error`. */
static inline int ntru_link_drop(struct ntru_link_stats *stats, enum ntru_link_drop cause,
				 int error)
{
	if (stats != NULL) {
		stats->dropped[cause]++;
	}
	return error;
}

#endif /* NTRU_LINK_STATS_H_ */
