# SPDX-License-Identifier: Apache-2.0

if(CONFIG_NTRU)
  zephyr_include_directories(include compat/include)
  add_subdirectory(subsys/ntru)
  include(compat/checks.cmake)
endif()

add_subdirectory_ifdef(CONFIG_NTRU_ACCEL drivers/ntru_accel)
add_subdirectory_ifdef(CONFIG_DMA_NTRU_XLNX_AXI drivers/dma)
