# SPDX-License-Identifier: Apache-2.0

name: ntru-uart
append:
  EXTRA_CONF_FILE: uart.conf
