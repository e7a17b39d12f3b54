# SPDX-License-Identifier: Apache-2.0

name: ntru-udp
append:
  EXTRA_CONF_FILE: udp.conf
