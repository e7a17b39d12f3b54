# SPDX-License-Identifier: Apache-2.0

zephyr_library_sources(update.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_UPDATE_LINK slot.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_UPDATE_MCUMGR mcumgr.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_UPDATE_LOCK lock.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_UPDATE_BLE ble.c)
zephyr_library_link_libraries(MCUBOOT_BOOTUTIL)

if(CONFIG_NTRU_UPDATE_LOCK
   AND NOT (CONFIG_NTRU_BUTTON OR CONFIG_NTRU_KEYRING_SHELL OR CONFIG_MCUMGR_TRANSPORT_BT))
  message(FATAL_ERROR
    "NTRU: nothing could unlock mcumgr, so this image could never be updated. Give a button the "
    "devicetree alias sw0, or set CONFIG_NTRU_UPDATE_BLE=y, or CONFIG_NTRU_UPDATE_LOCK=n.")
endif()

# MCUboot and the application can be built apart, so the check does not rest on sysbuild alone.
include(${ZEPHYR_CURRENT_MODULE_DIR}/sysbuild/signing_key.cmake)
if(CONFIG_MCUBOOT_GENERATE_UNSIGNED_IMAGE)
  message(FATAL_ERROR "NTRU: updates must be signed. Set CONFIG_MCUBOOT_SIGNATURE_KEY_FILE.")
elseif(NOT CONFIG_MCUBOOT_SIGNATURE_KEY_FILE STREQUAL "")
  cmake_path(ABSOLUTE_PATH CONFIG_MCUBOOT_SIGNATURE_KEY_FILE BASE_DIRECTORY "${WEST_TOPDIR}"
             OUTPUT_VARIABLE signing_key)
  ntru_check_signing_key("${signing_key}" "" "${CONFIG_NTRU_UPDATE_TEST_KEY}")
endif()
