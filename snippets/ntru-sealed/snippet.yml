# SPDX-License-Identifier: Apache-2.0

name: ntru-sealed
append:
  EXTRA_CONF_FILE: sealed.conf
