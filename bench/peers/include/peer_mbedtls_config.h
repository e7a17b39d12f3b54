/* SPDX-License-Identifier: Apache-2.0 */

/* Mbed TLS with its assembly and default window sizes, and one algorithm. A flag adds the curve. */

#define MBEDTLS_HAVE_ASM
#define MBEDTLS_BIGNUM_C

#ifdef PEER_RSA_BITS
#define MBEDTLS_MD_C
#define MBEDTLS_OID_C
#define MBEDTLS_PKCS1_V21
#define MBEDTLS_RSA_C
#define MBEDTLS_SHA256_C
#else
#define MBEDTLS_ECDH_C
#define MBEDTLS_ECP_C
#define MBEDTLS_ECP_NIST_OPTIM
#define MBEDTLS_ECP_NO_INTERNAL_RNG
#endif
