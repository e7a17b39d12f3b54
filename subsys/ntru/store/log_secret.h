/* SPDX-License-Identifier: Apache-2.0 */

/* The values that would open recorded traffic once they are replaced, and so are destroyed. */

#ifndef NTRU_STORE_LOG_SECRET_H_
#define NTRU_STORE_LOG_SECRET_H_

#include "store/log_entry.h"

static inline bool ntru_is_secret(unsigned int id)
{
	return id == NTRU_KEPT_RESUMPTION || id == NTRU_KEPT_SEED;
}

/* As ntru_log_load() and ntru_log_save(), which call them. */
int ntru_secret_load(const struct ntru_log *log, unsigned int id, uint8_t *value, size_t size);
int ntru_secret_save(struct ntru_log *log, unsigned int id, const struct ntru_log_part *secret);

/* Overwrites the entry at `at`, which was in use until now, if it holds a secret. */
int ntru_secret_scrub(const struct ntru_log *log, unsigned int id, uint32_t at);

#endif /* NTRU_STORE_LOG_SECRET_H_ */
