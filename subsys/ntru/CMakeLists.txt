# SPDX-License-Identifier: Apache-2.0

include(checks.cmake)

zephyr_library_named(ntru)
zephyr_library_include_directories(.)

# A file that is one of several alternatives tests Kconfig itself, so that every build of the core,
# with or without Zephyr, can take whole folders.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS
  base/*.[cS] ring/*.[cS] symmetric/*.[cS] sves/*.[cS] kem/*.[cS])
if(CONFIG_NTRU_NEEDS_SNTRUP)
  file(GLOB_RECURSE sntrup_sources CONFIGURE_DEPENDS sntrup/*.[cS])
  list(APPEND core_sources ${sntrup_sources})
endif()
if(NOT CONFIG_NTRU_ASM)
  list(FILTER core_sources EXCLUDE REGEX "\\.S$")
endif()
zephyr_library_sources(${core_sources})

zephyr_library_link_libraries_ifdef(CONFIG_MBEDTLS mbedTLS)

add_subdirectory(energy)
add_subdirectory_ifdef(CONFIG_NTRU_NEEDS_AEAD seal)
add_subdirectory(store)
add_subdirectory_ifdef(CONFIG_NTRU_LINK link)
add_subdirectory_ifdef(CONFIG_NTRU_SENML senml)
add_subdirectory(service)
add_subdirectory(os)
