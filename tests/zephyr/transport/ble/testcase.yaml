# SPDX-License-Identifier: Apache-2.0

tests:
  ntru.transport.ble:
    tags: ntru
    timeout: 300
    platform_allow: [native_sim]
