# SPDX-License-Identifier: Apache-2.0
"""Other libraries, built from their registry packages and run in the same harness.

crates.py pins their versions. `cargo` 1.82 or later downloads them, and a run names any peer that
it could not get.

- libntru takes its longest message. It is not constant time, and its arrays are sized for its
  largest set. The model lets its misaligned loads pass for free, though a Cortex-M0 would fault.
- sntrup761, ML-KEM-512 and ML-KEM-768 are PQClean's portable C.
- mlkem-native is its portable C, with its key checks and wiping. It runs on PQClean's Keccak, since
  its crate has none. On RV32IMC it wipes a word at a time.
- wolfSSL has Thumb-2 assembly for ML-KEM, Keccak and constant-time X25519. Its ML-KEM works on a
  decoded key, which is not counted as RAM, and does not cache its matrix. Key generation includes
  encoding and hashing the public key. It is under the GPL, so only its own images link it.
- The other curves are Mbed TLS's, with its assembly multiplier. Encryption is a fresh key pair and
  an agreement, and decryption an agreement. Mbed TLS is measured on its second call, when its
  tables are ready.
- RSA is Mbed TLS's OAEP of 32 bytes, with SHA-256, CRT and blinding.
"""
