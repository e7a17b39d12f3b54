/* SPDX-License-Identifier: Apache-2.0 */

/* The smallest scheme that the module takes. It keeps nothing secret, and is only for a test. */

#ifndef NTRU_TOY_SCHEME_H_
#define NTRU_TOY_SCHEME_H_

#include "scheme/scheme.h"

__typeof__(ntru_keygen) ntru_toy_keygen;
__typeof__(ntru_public_key_import) ntru_toy_public_key_import;
__typeof__(ntru_public_key_export) ntru_toy_public_key_export;
__typeof__(ntru_private_key_import) ntru_toy_private_key_import;
__typeof__(ntru_kem_encapsulate) ntru_toy_kem_encapsulate;
__typeof__(ntru_kem_decapsulate) ntru_toy_kem_decapsulate;

static const struct ntru_scheme toy_scheme = {
	.keygen = IF_KEYGEN(ntru_toy_keygen),
	.public_key_import = ntru_toy_public_key_import,
	.public_key_export = ntru_toy_public_key_export,
	.private_key_import = IF_DECRYPT(ntru_toy_private_key_import),
	.kem_encapsulate = IF_ENCRYPT(ntru_toy_kem_encapsulate),
	.kem_decapsulate = IF_DECRYPT(ntru_toy_kem_decapsulate),
};

#endif /* NTRU_TOY_SCHEME_H_ */
