# SPDX-License-Identifier: Apache-2.0

zephyr_library_sources_ifdef(CONFIG_NTRU_SHELL shell.c)
zephyr_library_sources_ifdef(CONFIG_NTRU_KEYRING_SHELL keyring_shell.c keyring_login.c)
