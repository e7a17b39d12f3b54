# SPDX-License-Identifier: Apache-2.0

name: ntru-ble
append:
  EXTRA_CONF_FILE: ble.conf
