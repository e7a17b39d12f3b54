# SPDX-License-Identifier: Apache-2.0

# Adds the SenML code to a sample, which needs CONFIG_ZCBOR=y.
target_include_directories(app PRIVATE ${CMAKE_CURRENT_LIST_DIR})
target_sources(app PRIVATE
  ${CMAKE_CURRENT_LIST_DIR}/decimal.c
  ${CMAKE_CURRENT_LIST_DIR}/senml_encode.c
  ${CMAKE_CURRENT_LIST_DIR}/senml_items.c
  ${CMAKE_CURRENT_LIST_DIR}/senml_json.c
)
