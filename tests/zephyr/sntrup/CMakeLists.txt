# SPDX-License-Identifier: Apache-2.0

cmake_minimum_required(VERSION 3.20.0)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(ntru_sntrup_test C)

if(CONFIG_NTRU_SET_SNTRUP653)
  set(answers ${ZEPHYR_NTRU_MODULE_DIR}/tests/core/sntrup/known_answers/sntrup653.json)
else()
  set(answers ${ZEPHYR_NTRU_MODULE_DIR}/tests/core/sntrup/known_answers/sntrup761.json)
endif()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${answers})
file(READ ${answers} json)

# Each becomes the initialiser of an array in src/main.c.
function(add_answer name)
  string(JSON hex GET "${json}" keys 0 ${ARGN})
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${hex})
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "${bytes}\n")
endfunction()

add_answer(key_random random)
add_answer(public_key public_key)
add_answer(private_key private_key)
add_answer(case_random cases 0 random)
add_answer(case_ciphertext cases 0 ciphertext)
add_answer(case_secret cases 0 shared_secret)
add_answer(reject_ciphertext reject 0 ciphertext)
add_answer(reject_secret reject 0 shared_secret)

target_include_directories(app PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_sources(app PRIVATE src/main.c)
