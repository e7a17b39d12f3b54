# SPDX-License-Identifier: Apache-2.0

if(CONFIG_NTRU_NEEDS_SNTRUP AND NOT CONFIG_NTRU_VARIANT_CONSTANT_TIME)
  message(FATAL_ERROR
    "NTRU: Streamlined NTRU Prime has only the constant-time variant. Choose "
    "CONFIG_NTRU_VARIANT_CONSTANT_TIME, or link only NTRUEncrypt's sets.")
endif()

ntru_whole_folders(${CMAKE_CURRENT_SOURCE_DIR})
