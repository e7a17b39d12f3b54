/* SPDX-License-Identifier: Apache-2.0 */

/* How to find one of the sets that Kconfig linked. */

#include <stdbool.h>
#include <string.h>

#include "scheme/set.h"

#if (SETS_LINKED(SNTRUP) > 0) != defined(CONFIG_NTRU_NEEDS_SNTRUP)
#error "NTRU: define CONFIG_NTRU_NEEDS_SNTRUP if and only if a CONFIG_NTRU_WITH_SNTRUP* is defined"
#endif

#define POINT_TO(set) &ntru_set_##set,

static const struct ntru_set *const linked[] = {NTRU_LINKED_SETS_(POINT_TO) NULL};

const struct ntru_set_info *ntru_set_info(const struct ntru_set *set)
{
	return &set->info;
}

const struct ntru_set *ntru_set_at(size_t index)
{
	return index < sizeof(linked) / sizeof(linked[0]) ? linked[index] : NULL;
}

static bool is_called(const struct ntru_set *set, const char *name)
{
	for (const char *ours = set->info.name; *ours != '\0'; ours++, name++) {
		if (*name != *ours && (*ours < 'a' || *name != *ours - 'a' + 'A')) {
			return false;
		}
	}
	return *name == '\0';
}

const struct ntru_set *ntru_set_by_name(const char *name)
{
	const struct ntru_set *const *set = linked;

	if (name == NULL) {
		return NULL;
	}
	while (*set != NULL && !is_called(*set, name)) {
		set++;
	}
	return *set;
}

const struct ntru_set *ntru_set_by_id(uint8_t id)
{
	const struct ntru_set *const *set = linked;

	while (*set != NULL && (*set)->info.id != id) {
		set++;
	}
	return *set;
}

const struct ntru_set *ntru_scheme_set_by_oid(const uint8_t *oid)
{
	const struct ntru_set *const *set = linked;

	while (*set != NULL && memcmp((*set)->oid, oid, BLOB_OID_SIZE) != 0) {
		set++;
	}
	return *set;
}
