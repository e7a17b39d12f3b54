# SPDX-License-Identifier: Apache-2.0

zephyr_library_sources(recovery.c)
