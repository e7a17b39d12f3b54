# SPDX-License-Identifier: Apache-2.0

tests:
  ntru.transport.lora:
    tags: ntru full
    timeout: 300
    platform_allow: [native_sim]
