/* SPDX-License-Identifier: Apache-2.0 */

/* Streamlined NTRU Prime's table of functions. It is a KEM alone: no encrypt, and no decrypt. */

#ifndef NTRU_SNTRUP_SCHEME_H_
#define NTRU_SNTRUP_SCHEME_H_

#include "scheme/scheme.h"

__typeof__(ntru_keygen) ntru_prime_keygen;
__typeof__(ntru_public_key_import) ntru_prime_public_key_import;
__typeof__(ntru_public_key_export) ntru_prime_public_key_export;
__typeof__(ntru_private_key_import) ntru_prime_private_key_import;
__typeof__(ntru_kem_encapsulate) ntru_prime_kem_encapsulate;
__typeof__(ntru_kem_decapsulate) ntru_prime_kem_decapsulate;

static const struct ntru_scheme sntrup_scheme = {
	.keygen = IF_KEYGEN(ntru_prime_keygen),
	.public_key_import = ntru_prime_public_key_import,
	.public_key_export = ntru_prime_public_key_export,
	.private_key_import = IF_DECRYPT(ntru_prime_private_key_import),
	.kem_encapsulate = IF_ENCRYPT(ntru_prime_kem_encapsulate),
	.kem_decapsulate = IF_DECRYPT(ntru_prime_kem_decapsulate),
};

#endif /* NTRU_SNTRUP_SCHEME_H_ */
