# SPDX-License-Identifier: Apache-2.0

tests:
  ntru.os.generator:
    tags: ntru full
    platform_allow: [native_sim]
