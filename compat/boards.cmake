# SPDX-License-Identifier: Apache-2.0

# Zephyr checks every board.yml that it can find, whichever board it builds for. 3.7 refuses one that
# has a full_name, and 4.4 one that has none. So module.yml names no board_root, and older releases
# get a copy of the boards without that line.
function(ntru_board_root module release result)
  if(release VERSION_GREATER_EQUAL 4.0)
    set(${result} ${module} PARENT_SCOPE)
    return()
  endif()

  set(root ${CMAKE_BINARY_DIR}/ntru_boards)
  file(GLOB_RECURSE files RELATIVE ${module} ${module}/boards/*)
  foreach(file ${files})
    if(file MATCHES "/board\\.yml$")
      file(READ ${module}/${file} text)
      string(REGEX REPLACE "\n *full_name:[^\n]*" "" text "${text}")
      file(CONFIGURE OUTPUT ${root}/${file} CONTENT "${text}" @ONLY)
    else()
      configure_file(${module}/${file} ${root}/${file} COPYONLY)
    endif()
  endforeach()
  set(${result} ${root} PARENT_SCOPE)
endfunction()
