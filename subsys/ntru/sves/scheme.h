/* SPDX-License-Identifier: Apache-2.0 */

/* NTRUEncrypt's table of functions. */

#ifndef NTRU_SVES_SCHEME_H_
#define NTRU_SVES_SCHEME_H_

#include "scheme/scheme.h"

#ifdef SCHEME_DISPATCH

#define SVES_ENTRY(name) ntru_sves_##name

__typeof__(ntru_keygen) ntru_sves_keygen;
__typeof__(ntru_public_key_import) ntru_sves_public_key_import;
__typeof__(ntru_public_key_export) ntru_sves_public_key_export;
__typeof__(ntru_private_key_import) ntru_sves_private_key_import;
__typeof__(ntru_encrypt) ntru_sves_encrypt;
__typeof__(ntru_decrypt) ntru_sves_decrypt;
__typeof__(ntru_kem_encapsulate) ntru_sves_kem_encapsulate;
__typeof__(ntru_kem_decapsulate) ntru_sves_kem_decapsulate;

static const struct ntru_scheme sves_scheme = {
	.keygen = IF_KEYGEN(ntru_sves_keygen),
	.public_key_import = ntru_sves_public_key_import,
	.public_key_export = ntru_sves_public_key_export,
	.private_key_import = IF_DECRYPT(ntru_sves_private_key_import),
	.encrypt = IF_ENCRYPT(ntru_sves_encrypt),
	.decrypt = IF_DECRYPT(ntru_sves_decrypt),
	.kem_encapsulate = IF_ENCRYPT(ntru_sves_kem_encapsulate),
	.kem_decapsulate = IF_DECRYPT(ntru_sves_kem_decapsulate),
};

#else

#define SVES_ENTRY(name) ntru_##name

#endif

#endif /* NTRU_SVES_SCHEME_H_ */
