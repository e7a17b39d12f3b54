/* SPDX-License-Identifier: Apache-2.0 */

/* wolfSSL's ML-KEM-768 and X25519 in Thumb-2 assembly, with no heap and no system. */

#define WOLFSSL_ARMASM
#define WOLFSSL_ARMASM_THUMB2
#define WOLFSSL_ARMASM_NO_HW_CRYPTO
#define WOLFSSL_ARMASM_NO_NEON
#define WOLFSSL_ARM_ARCH 7

#define HAVE_CURVE25519
#define WOLFSSL_HAVE_MLKEM
#define WOLFSSL_NO_ML_KEM_512
#define WOLFSSL_NO_ML_KEM_1024
#define WOLFSSL_SHA3
#define WOLFSSL_SHAKE128
#define WOLFSSL_SHAKE256

#define NO_DH
#define NO_DSA
#define NO_FILESYSTEM
#define NO_RSA
#define SINGLE_THREADED
#define WC_NO_RNG
#define WOLFCRYPT_ONLY
#define WOLFSSL_NO_MALLOC
