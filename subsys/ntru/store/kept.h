/* SPDX-License-Identifier: Apache-2.0 */

/* The values that a node keeps through a reset. The numbers are stored, and so never change. */

#ifndef NTRU_STORE_KEPT_H_
#define NTRU_STORE_KEPT_H_

enum ntru_kept {
	NTRU_KEPT_NAMES,           /* the first of 16 shapes of queued readings */
	NTRU_KEPT_RESUMPTION = 16, /* this and the seed are destroyed when they are replaced */
	NTRU_KEPT_LINK,
	NTRU_KEPT_COMMAND,
	NTRU_KEPT_CLOCK,
	NTRU_KEPT_UPDATE,
	NTRU_KEPT_INTERVAL,
	/* The rest are the store's own, and not for struct ntru_node_host. */
	NTRU_KEPT_UNRECORDED,
	NTRU_KEPT_COUNTERS,
	NTRU_KEPT_SEED,
	NTRU_KEPT_IDENTITY,
	NTRU_KEPT_KEY,
	NTRU_KEPT_COUNT,
};

/* The longest value but a shape or a key. */
#define NTRU_KEPT_SIZE_MAX 112

#endif /* NTRU_STORE_KEPT_H_ */
