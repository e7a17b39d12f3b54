# SPDX-License-Identifier: Apache-2.0

zephyr_library_amend()
zephyr_library_sources(dma_xlnx_axi.c)
zephyr_library_include_directories(../../compat/include)
