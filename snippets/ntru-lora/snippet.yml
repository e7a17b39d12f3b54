# SPDX-License-Identifier: Apache-2.0

name: ntru-lora
append:
  EXTRA_CONF_FILE: lora.conf
