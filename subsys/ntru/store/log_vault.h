/* SPDX-License-Identifier: Apache-2.0 */

/* Secrets on flash that cannot overwrite. Each has a sector to itself, which is erased after it. */

#ifndef NTRU_STORE_LOG_VAULT_H_
#define NTRU_STORE_LOG_VAULT_H_

#include "store/log.h"

/* As ntru_log_load(). */
int ntru_vault_load(const struct ntru_log *log, unsigned int id, uint8_t *value, size_t size);

/* As ntru_log_save(). Returns 1 if the new secret is in use, and the old one is still there. */
int ntru_vault_save(struct ntru_log *log, unsigned int id, const struct ntru_log_part *secret);

/* Erases every secret that the log does not point to. */
void ntru_vault_sweep(const struct ntru_log *log);

#endif /* NTRU_STORE_LOG_VAULT_H_ */
