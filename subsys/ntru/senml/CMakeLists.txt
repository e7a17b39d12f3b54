# SPDX-License-Identifier: Apache-2.0

zephyr_library_sources(decimal.c encode.c items.c json.c)
