/* SPDX-License-Identifier: Apache-2.0 */

#include "link/common/stats.h"

#ifdef CONFIG_NTRU_LINK

static const char *const names[NTRU_DROP_CAUSES] = {
	[NTRU_DROP_NOISE] = "noise",
	[NTRU_DROP_TRUNCATED] = "truncated",
	[NTRU_DROP_OVERSIZE] = "oversize",
	[NTRU_DROP_CHECKSUM] = "checksum",
	[NTRU_DROP_MALFORMED] = "malformed",
	[NTRU_DROP_UNKNOWN_NODE] = "unknown_node",
	[NTRU_DROP_ALTERED] = "altered",
	[NTRU_DROP_REPLAYED] = "replayed",
	[NTRU_DROP_UNKNOWN_KEY] = "unknown_key",
	[NTRU_DROP_UNDECRYPTABLE] = "undecryptable",
	[NTRU_DROP_LOCAL_ERROR] = "local_error",
	[NTRU_DROP_NO_SESSION] = "no_session",
	[NTRU_DROP_REVOKED] = "revoked",
};

const char *ntru_link_drop_name(enum ntru_link_drop cause)
{
	return (unsigned int)cause < NTRU_DROP_CAUSES ? names[cause] : NULL;
}

#endif /* CONFIG_NTRU_LINK */
