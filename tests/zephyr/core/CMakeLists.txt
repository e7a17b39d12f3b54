# SPDX-License-Identifier: Apache-2.0

cmake_minimum_required(VERSION 3.20.0)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(ntru_core_test C)

set(reference ${ZEPHYR_NTRU_MODULE_DIR}/../shared/vectors/sves)
set(own ${ZEPHYR_NTRU_MODULE_DIR}/tests/core/sves/known_answers)
file(GLOB vector_files CONFIGURE_DEPENDS ${reference}/*.json ${own}/*.json)
set(generator ${CMAKE_CURRENT_SOURCE_DIR}/make_table.py)
add_custom_command(
  OUTPUT table.c
  COMMAND ${PYTHON_EXECUTABLE} ${generator} table.c ${DOTCONFIG} ${reference} ${own}
  DEPENDS ${generator} ${DOTCONFIG} ${vector_files}
  VERBATIM)

target_include_directories(app PRIVATE src)
target_sources(app PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/table.c src/fixture.c src/keys.c)
target_sources_ifdef(CONFIG_NTRU_KEYGEN app PRIVATE src/keygen.c)
target_sources_ifdef(CONFIG_NTRU_ENCRYPT app PRIVATE src/encrypt.c)
target_sources_ifdef(CONFIG_NTRU_DECRYPT app PRIVATE src/decrypt.c)
target_sources_ifdef(CONFIG_NTRU_SEAL app PRIVATE src/seal.c)
if(CONFIG_NTRU_ENCRYPT AND CONFIG_NTRU_DECRYPT)
  target_sources(app PRIVATE src/kem.c)
  # Emulation is slow, and native_sim runs the same C.
  if(CONFIG_ARCH_POSIX OR
     (CONFIG_NTRU_ASM AND CONFIG_NTRU_VARIANT_CONSTANT_TIME AND NOT CONFIG_NTRU_ACCEL))
    target_sources(app PRIVATE src/long_runs.c)
  endif()
endif()
