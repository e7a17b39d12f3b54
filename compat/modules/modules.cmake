# SPDX-License-Identifier: Apache-2.0

# Zephyr includes this file in every build that has the module, sysbuild's too, before it looks for
# the board or reads Kconfig. So nothing here may fail, or alter a build that does not use NTRU.

include(${CMAKE_CURRENT_LIST_DIR}/../boards.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/../kconfig.cmake)

function(ntru_adapt_to_release)
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH compat)
  cmake_path(GET compat PARENT_PATH module)

  # The work towards 4.1 calls itself 4.0.99, and so does an nRF Connect SDK that was cut from it.
  file(READ ${ZEPHYR_BASE}/VERSION text)
  string(REGEX MATCH "MAJOR *= *([0-9]+).*MINOR *= *([0-9]+).*PATCHLEVEL *= *([0-9]+)" _ "${text}")
  set(release ${CMAKE_MATCH_1}.${CMAKE_MATCH_2}.${CMAKE_MATCH_3})

  ntru_board_root(${module} ${release} root)
  ntru_write_kconfig(${module} ${release})
  set(BOARD_ROOT ${BOARD_ROOT} ${root} PARENT_SCOPE)
  set(DTS_ROOT ${DTS_ROOT} ${compat} PARENT_SCOPE)
endfunction()

ntru_adapt_to_release()
