/* SPDX-License-Identifier: Apache-2.0 */

/* What a scheme is: one table of functions, which kem/dispatch.c calls. */

#ifndef NTRU_SCHEME_SCHEME_H_
#define NTRU_SCHEME_SCHEME_H_

#include "scheme/set.h"

/*
 * Each is the public function of the same name, for a set of this scheme. An import is given a blob
 * whose header names such a set. The others check their own arguments, and may get a NULL set.
 * A scheme that is a KEM alone leaves `encrypt` and `decrypt` NULL.
 *
 * A table is a static constant in its folder's scheme.h, and no set points to it. So the compiler
 * turns every use into a direct call, and the linker drops what a program never calls.
 */
struct ntru_scheme {
	__typeof__(ntru_keygen) *keygen;
	__typeof__(ntru_public_key_import) *public_key_import;
	__typeof__(ntru_public_key_export) *public_key_export;
	__typeof__(ntru_private_key_import) *private_key_import;
	__typeof__(ntru_encrypt) *encrypt;
	__typeof__(ntru_decrypt) *decrypt;
	__typeof__(ntru_kem_encapsulate) *kem_encapsulate;
	__typeof__(ntru_kem_decapsulate) *kem_decapsulate;
};

/* An operation that Kconfig left out has no function to name. */
#ifdef CONFIG_NTRU_KEYGEN
#define IF_KEYGEN(function) (function)
#else
#define IF_KEYGEN(function) NULL
#endif

#ifdef CONFIG_NTRU_ENCRYPT
#define IF_ENCRYPT(function) (function)
#else
#define IF_ENCRYPT(function) NULL
#endif

#ifdef CONFIG_NTRU_DECRYPT
#define IF_DECRYPT(function) (function)
#else
#define IF_DECRYPT(function) NULL
#endif

#endif /* NTRU_SCHEME_SCHEME_H_ */
