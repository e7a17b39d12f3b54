# SPDX-License-Identifier: Apache-2.0

# What SB_CONFIG_NTRU_UPDATE does to the application and to MCUboot.

if(NOT SB_CONFIG_NTRU_UPDATE)
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/signing_key.cmake)

if(SB_CONFIG_BOOT_SIGNATURE_TYPE_NONE)
  message(FATAL_ERROR "NTRU: updates must be signed. Unset SB_CONFIG_BOOT_SIGNATURE_TYPE_NONE.")
elseif(NOT IS_ABSOLUTE "${SB_CONFIG_BOOT_SIGNATURE_KEY_FILE}")
  message(FATAL_ERROR
    "NTRU: SB_CONFIG_BOOT_SIGNATURE_KEY_FILE must be an absolute path, since MCUboot and the "
    "application would look for \"${SB_CONFIG_BOOT_SIGNATURE_KEY_FILE}\" in different folders.")
endif()
ntru_check_signing_key("${SB_CONFIG_BOOT_SIGNATURE_KEY_FILE}" "${SB_CONFIG_SIGNATURE_TYPE}"
                       "${SB_CONFIG_NTRU_UPDATE_TEST_KEY}")

set_config_bool(${DEFAULT_IMAGE} CONFIG_NTRU_UPDATE y)
set_config_bool(${DEFAULT_IMAGE} CONFIG_NTRU_UPDATE_TEST_KEY "${SB_CONFIG_NTRU_UPDATE_TEST_KEY}")
set_config_bool(mcuboot CONFIG_MCUBOOT_DOWNGRADE_PREVENTION y)
include(${CMAKE_CURRENT_LIST_DIR}/../compat/mcuboot.cmake)

# The application's overlay for this board may move the slots.
set(overlays)
zephyr_file(CONF_FILES ${APP_DIR}/boards DTS overlays)
if(overlays AND NOT DEFINED mcuboot_EXTRA_DTC_OVERLAY_FILE)
  set(mcuboot_EXTRA_DTC_OVERLAY_FILE "${overlays}" CACHE INTERNAL "The application's flash layout")
endif()

# A bootloader with other slots than the application's would swap over its keys.
function(${SYSBUILD_CURRENT_MODULE_NAME}_post_cmake)
  foreach(image mcuboot ${DEFAULT_IMAGE})
    file(READ ${CMAKE_BINARY_DIR}/${image}/zephyr/zephyr.dts tree)
    string(REPLACE ";" "" tree "${tree}")
    string(REGEX MATCHALL "slot[01]_partition:[^}]*" slots "${tree}")
    list(SORT slots)
    string(REGEX MATCHALL "reg = <[^>]*>" slots_of_${image} "${slots}")
  endforeach()
  if(NOT slots_of_mcuboot STREQUAL slots_of_${DEFAULT_IMAGE})
    message(FATAL_ERROR
      "NTRU: MCUboot's slots (${slots_of_mcuboot}) are not the application's "
      "(${slots_of_${DEFAULT_IMAGE}}). Give the overlay that moves them as "
      "mcuboot_EXTRA_DTC_OVERLAY_FILE too.")
  endif()
endfunction()
