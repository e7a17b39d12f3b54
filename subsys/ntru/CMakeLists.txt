# SPDX-License-Identifier: Apache-2.0

# Kconfig would answer an unmet dependency by silently picking something else. So choices that
# cannot work are refused here and in each folder, with the reason.
if(NOT (CONFIG_NTRU_KEYGEN OR CONFIG_NTRU_ENCRYPT OR CONFIG_NTRU_DECRYPT))
  message(FATAL_ERROR
    "NTRU: no operation is linked. Set CONFIG_NTRU_KEYGEN, CONFIG_NTRU_ENCRYPT or "
    "CONFIG_NTRU_DECRYPT, or set CONFIG_NTRU=n.")
endif()

zephyr_library_named(ntru)
zephyr_library_include_directories(.)

# A file that is one of several alternatives tests Kconfig itself, so that every build of the core,
# with or without Zephyr, can take whole folders.
function(ntru_whole_folders)
  list(TRANSFORM ARGN APPEND "/*.[cS]" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  if(NOT CONFIG_NTRU_ASM)
    list(FILTER sources EXCLUDE REGEX "\\.S$")
  endif()
  zephyr_library_sources(${sources})
endfunction()

ntru_whole_folders(base ring kem)
add_subdirectory(symmetric)
add_subdirectory(sves)

# A scheme is a folder with a table of sets.
file(GLOB tables RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */sets.csv)
foreach(table ${tables})
  cmake_path(GET table PARENT_PATH scheme)
  string(TOUPPER ${scheme} name)
  add_subdirectory_ifdef(CONFIG_NTRU_NEEDS_${name} ${scheme})
endforeach()

zephyr_library_link_libraries_ifdef(CONFIG_MBEDTLS mbedTLS)

add_subdirectory(energy)
add_subdirectory_ifdef(CONFIG_NTRU_NEEDS_AEAD seal)
add_subdirectory(store)
add_subdirectory_ifdef(CONFIG_NTRU_LINK link)
add_subdirectory_ifdef(CONFIG_NTRU_SENML senml)
add_subdirectory(service)
add_subdirectory(os)
