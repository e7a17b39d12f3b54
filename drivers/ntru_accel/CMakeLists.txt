# SPDX-License-Identifier: Apache-2.0

if(NOT CONFIG_DT_HAS_NTRU_ACCEL_ENABLED)
  message(FATAL_ERROR
    "NTRU: CONFIG_NTRU_ACCEL needs an enabled devicetree node with compatible = \"ntru,accel\", and "
    "this board has none. Add one in an overlay (see docs/reference/accelerator-driver.md), or set "
    "CONFIG_NTRU_ACCEL=n.")
endif()

zephyr_library_named(ntru_accel)
zephyr_library_include_directories(../../subsys/ntru)
zephyr_library_sources(control.c device.c energy.c engine.c product.c units.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_ACCEL_ENGINE operation.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_ACCEL_DMA product_dma.c)
