# SPDX-License-Identifier: Apache-2.0

zephyr_library_sources(access.c duty.c lora.c)
