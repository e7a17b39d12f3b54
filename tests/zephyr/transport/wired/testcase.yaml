# SPDX-License-Identifier: Apache-2.0

tests:
  ntru.transport:
    tags: ntru
    timeout: 180
    platform_allow: [native_sim]
