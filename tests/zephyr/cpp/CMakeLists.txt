# SPDX-License-Identifier: Apache-2.0

cmake_minimum_required(VERSION 3.20.0)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(ntru_cpp_test C CXX)

# One file for each header, so that each must stand alone. To declare a function again with C
# linkage is an error if its header left that out. One that returns an int can fail, and so must be
# NTRU_MUST_CHECK, which only GCC can be asked about.
set(surface ${ZEPHYR_NTRU_MODULE_DIR}/tests/assurance/compat/surface.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${surface})
file(GLOB headers CONFIGURE_DEPENDS ${ZEPHYR_NTRU_MODULE_DIR}/include/ntru/*.h)
foreach(path ${headers})
  cmake_path(GET path FILENAME header)
  file(STRINGS ${surface} functions REGEX "^function ${header} ")
  set(fallible ${functions})
  list(FILTER fallible INCLUDE REGEX ": int \\(")
  list(TRANSFORM fallible REPLACE "^function [^ ]+ ([^:]+):.*"
    "static_assert(__builtin_has_attribute(\\1, warn_unused_result), \"\\1\")@end@")
  list(TRANSFORM functions REPLACE "^function [^ ]+ ([^:]+):.*" "extern \"C\" decltype(\\1) \\1@end@")
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    list(APPEND functions ${fallible})
  endif()
  list(JOIN functions "\n" declarations)
  string(REPLACE "@end@" ";" declarations "${declarations}")
  file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <ntru/@header@>\n@declarations@\n" @ONLY)
  target_sources(app PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
endforeach()

target_sources(app PRIVATE src/main.cpp)
