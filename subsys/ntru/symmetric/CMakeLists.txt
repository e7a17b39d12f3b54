# SPDX-License-Identifier: Apache-2.0

if(CONFIG_NTRU_HASH_TINYCRYPT AND CONFIG_NTRU_NEEDS_SHA1)
  message(FATAL_ERROR
    "NTRU: TinyCrypt has no SHA-1, which a linked parameter set needs. Choose "
    "CONFIG_NTRU_HASH_BUILTIN or CONFIG_NTRU_HASH_PSA, or link only SHA-256 sets. Each set's "
    "prompt in Kconfig names its hash.")
endif()

ntru_whole_folders(${CMAKE_CURRENT_SOURCE_DIR})
